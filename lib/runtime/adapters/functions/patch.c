// SPDX-License-Identifier: MIT
/* Maps the stubs near an object, and writes the jumps to them into its code. */

#include <string.h>
#include <sys/auxv.h>
#include <sys/mman.h>
#include <sys/param.h>

#include "runtime/adapters/functions/hook.h"
#include "runtime/adapters/functions/patch.h"

#ifdef __x86_64__
#define JUMP_REACH (1LL << 31)
#define JUMP_OPCODE 0xe9
#else
#define JUMP_REACH (1LL << 27)
#endif
#define BRANCH_OPCODE 0x14000000U
#define BRANCH_DISTANCE_MASK 0x3ffffffU
/* The search for free memory tries this many places on each side of an object. */
#define NR_PLACES 1024

struct patching {
	const struct dl_phdr_info *object;
	const struct plan *plan;
	struct function_status *statuses;
	uint8_t *stubs;
	/* A hook has a body only if its stub is complete. */
	struct hook *hooks;
};

static bool is_code(const ElfW(Phdr) * segment)
{
	return segment->p_type == PT_LOAD && segment->p_flags & PF_X;
}

struct address_range patch_code_range(const struct dl_phdr_info *object)
{
	uintptr_t start = UINTPTR_MAX, end = 0;

	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];

		if (!is_code(segment))
			continue;
		start = MIN(start, segment->p_vaddr);
		end = MAX(end, segment->p_vaddr + segment->p_memsz);
	}
	return (struct address_range){ object->dlpi_addr + start, end > start ? end - start : 0 };
}

static bool is_in_reach(int64_t distance)
{
	return distance > -JUMP_REACH && distance < JUMP_REACH;
}

/* The kernel takes @hint if that is free, and otherwise another place, which may be near too. */
static void *try_place(uintptr_t hint, size_t size, struct address_range code)
{
	char *start = mmap((void *)hint, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	if (start == MAP_FAILED)
		return NULL;
	if (is_in_reach((int64_t)(code.start + code.size - (uintptr_t)start)) &&
	    is_in_reach((int64_t)((uintptr_t)start + size - code.start)))
		return start;
	munmap(start, size);
	return NULL;
}

/*
 * Maps memory from which a jump reaches all of @code. Above the code the search starts at the far
 * end, since a program's heap grows into the memory behind it.
 */
static void *map_near(struct address_range code, size_t size)
{
	const uintptr_t step = JUMP_REACH / NR_PLACES;
	void *start = NULL;

	for (uintptr_t i = 1; !start && i < NR_PLACES && size + i * step < code.start; i++)
		start = try_place(code.start - size - i * step, size, code);
	for (uintptr_t i = NR_PLACES - 1; !start && i; i--)
		start = try_place(code.start + i * step, size, code);
	return start;
}

/* Returns the bytes of @fixup at @place, or zero if @target is out of its reach. */
static size_t encode(uint64_t *value, const struct fixup *fixup, uintptr_t place, uintptr_t target)
{
	int64_t distance = (int64_t)(target - place);

	switch (fixup->kind) {
	case FIXUP_ADDRESS:
		*value = target;
		return sizeof(uint64_t);
	case FIXUP_DISTANCE:
		distance -= fixup->end - fixup->offset;
		*value = distance;
		break;
	default:
		*value = BRANCH_OPCODE | (distance / 4 & BRANCH_DISTANCE_MASK);
	}
	return is_in_reach(distance) ? sizeof(uint32_t) : 0;
}

static void build_stub(const struct patching *patching, size_t index)
{
	const struct plan_entry *entry = &patching->plan->entries[index];
	uint8_t *code = patching->stubs + index * STUB_SIZE;
	struct hook *hook = &patching->hooks[index];

	memcpy(code, entry->stub.code, STUB_SIZE);
	for (size_t i = 0; i < entry->stub.nr_fixups; i++) {
		const struct fixup *fixup = &entry->stub.fixups[i];
		uintptr_t target = fixup->is_hook ? (uintptr_t)hook :
						    patching->object->dlpi_addr + fixup->target;
		uint64_t value;
		size_t size = encode(&value, fixup, (uintptr_t)code + fixup->offset, target);

		if (!size)
			return;
		memcpy(code + fixup->offset, &value, size);
	}
	*hook = (struct hook){
		.target = hook_wrapper,
		.bypass = code + entry->stub.bypass,
		.body = code + entry->stub.body,
		.name = (const char *)patching->plan + entry->name,
		.status = &patching->statuses[entry->status],
		.actions = entry->actions,
	};
}

/* The bytes are written one by one, since the function being patched may be memcpy(). */
static void write_jump(uint8_t *site, const uint8_t *stub)
{
	uint64_t jump;

#ifdef __x86_64__
	jump = JUMP_OPCODE | (uint64_t)(stub - site - PLAN_JUMP_SIZE) << 8;
#else
	encode(&jump, &(struct fixup){ .kind = FIXUP_BRANCH }, (uintptr_t)site, (uintptr_t)stub);
#endif
	for (int i = 0; i < PLAN_JUMP_SIZE; i++)
		__atomic_store_n(&site[i], (uint8_t)(jump >> 8 * i), __ATOMIC_RELAXED);
	__builtin___clear_cache((char *)site, (char *)site + PLAN_JUMP_SIZE);
}

/* Gives the object's code its own protection, with @extra added. */
static bool protect_code(const struct patching *patching, int extra)
{
	const struct dl_phdr_info *object = patching->object;
	bool has_worked = true;

#ifdef PROT_BTI
	if (patching->plan->uses_bti && getauxval(AT_HWCAP2) & HWCAP2_BTI)
		extra |= PROT_BTI;
#endif
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		uintptr_t start = object->dlpi_addr + segment->p_vaddr;
		uintptr_t page = start & -getauxval(AT_PAGESZ);
		int own = PROT_READ | PROT_EXEC | (segment->p_flags & PF_W ? PROT_WRITE : 0);

		if (is_code(segment))
			has_worked &= !mprotect((void *)page, start - page + segment->p_memsz,
						own | extra);
	}
	return has_worked;
}

static enum function_event patch_function(const struct patching *patching, size_t index)
{
	const struct stub *stub = &patching->plan->entries[index].stub;
	struct address_range code = patch_code_range(patching->object);
	uint8_t *site = (uint8_t *)(patching->object->dlpi_addr + stub->site);

	/* The file may have been replaced, or a debugger may have set a breakpoint. */
	if ((uintptr_t)site - code.start > code.size - PLAN_JUMP_SIZE ||
	    memcmp(site, stub->original, PLAN_JUMP_SIZE) != 0)
		return FUNCTION_CODE_DIFFERS;
	if (!patching->hooks[index].body)
		return FUNCTION_NO_ROOM;

	write_jump(site, patching->stubs + index * STUB_SIZE);
	return FUNCTION_PATCHED;
}

struct mapping patch_object(const struct dl_phdr_info *object, const struct plan *plan,
			    struct function_status *statuses)
{
	size_t stubs_size = roundup((size_t)plan->nr_entries * STUB_SIZE, getauxval(AT_PAGESZ));
	struct mapping memory = { .size = stubs_size + plan->nr_entries * sizeof(struct hook) };
	struct patching patching = { object, plan, statuses };
	enum function_event failure = 0;

	memory.start = map_near(patch_code_range(object), memory.size);
	if (memory.start) {
		patching.stubs = memory.start;
		patching.hooks = (struct hook *)(patching.stubs + stubs_size);
		for (size_t i = 0; i < plan->nr_entries; i++)
			build_stub(&patching, i);
		__builtin___clear_cache(memory.start, (char *)patching.hooks);
	}

	/*
	 * The code stays executable while it is written, since mprotect() itself may be part of it.
	 */
	if (!memory.start)
		failure = FUNCTION_NO_ROOM;
	else if (mprotect(memory.start, stubs_size, PROT_READ | PROT_EXEC) ||
		 !protect_code(&patching, PROT_WRITE))
		failure = FUNCTION_READ_ONLY;
	for (size_t i = 0; i < plan->nr_entries; i++)
		function_status_add(&statuses[plan->entries[i].status],
				    failure ?: patch_function(&patching, i));
	protect_code(&patching, 0);
	return memory;
}
