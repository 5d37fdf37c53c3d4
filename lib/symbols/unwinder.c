// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Gives libdw the mappings from /proc, and the registers and memory of one sample at a time.
 *
 * libdw takes some 3 us for each frame. But a program mostly has the same callers as in an earlier
 * sample, and then the same places on its stack hold the same return addresses. Such a chain of
 * callers is checked, and is not unwound again.
 */

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/auxv.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "symbols/unwinder.h"

#ifdef __aarch64__
/* perf and DWARF number the registers alike. */
#define NR_DWARF_REGISTERS 32
#define PLACE_OF(dwarf_number) (dwarf_number)
#define STACK_POINTER 31
#define PROGRAM_COUNTER 32
#else
static const uint8_t places[] = { 0, 3, 2, 1, 4, 5, 6, 7, 9, 10, 11, 12, 13, 14, 15, 16, 8 };
#define NR_DWARF_REGISTERS ARRAY_SIZE(places)
#define PLACE_OF(dwarf_number) places[dwarf_number]
#define STACK_POINTER 7
#define PROGRAM_COUNTER 8
#endif

#define VDSO_PREFIX "[vdso"
/* The chains from this many of a stack's innermost callers on are kept. */
#define MAX_NEW_CHAINS 4

/* The process may be in a container with other files, or may have ended. */
static int open_mapped_file(const struct unwinder *unwinder, const char *path)
{
	char rooted[PATH_MAX + 32];
	struct stat status;

	snprintf(rooted, sizeof(rooted), "/proc/%d/root%s", unwinder->pid, path);
	if (!stat(rooted, &status))
		path = rooted;
	if (*path != '/' || stat(path, &status) || !S_ISREG(status.st_mode))
		return -1;
	return open(path, O_RDONLY | O_CLOEXEC);
}

/* All processes have the same vDSO, so our own serves. Its section headers come last. */
static Elf *open_vdso(void)
{
	/* NOLINTNEXTLINE(performance-no-int-to-ptr): the kernel gives the address as a number. */
	Elf64_Ehdr *header = (Elf64_Ehdr *)getauxval(AT_SYSINFO_EHDR);

	return header ? elf_memory((char *)header, header->e_shoff + (size_t)header->e_shnum *
									     header->e_shentsize) :
			NULL;
}

/* A module's data is its unwinder until its object is needed. libdw has no other way in. */
static int find_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
		     char **path, Elf **elf)
{
	if (!text_after(name, VDSO_PREFIX))
		return open_mapped_file(*data, name);
	*elf = open_vdso();
	return -1;
}

/* The unwind tables are in the file itself, and reading debug information would take long. */
static int find_no_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			      const char *path, const char *link, GElf_Word checksum, char **found)
{
	return -1;
}

static pid_t next_thread(Dwfl *session, void *unwinder, void **thread_data)
{
	return 0;
}

static bool get_thread(Dwfl *session, pid_t tid, void *unwinder, void **thread_data)
{
	*thread_data = unwinder;
	return true;
}

static bool read_word(const struct stack_copy *copy, uint64_t place, uint64_t *word)
{
	uint64_t offset = place - copy->registers[STACK_POINTER];

	if (copy->size < sizeof(*word) || offset > copy->size - sizeof(*word))
		return false;
	memcpy(word, copy->bytes + offset, sizeof(*word));
	return true;
}

static bool read_memory(Dwfl *session, Dwarf_Addr place, Dwarf_Word *word, void *data)
{
	struct unwinder *unwinder = data;

	if (!read_word(&unwinder->copy, place, word))
		return false;
	unwinder->reads[unwinder->nr_reads++ % ARRAY_SIZE(unwinder->reads)] =
		(struct return_slot){ place, *word };
	return true;
}

static void forget_chains(struct unwinder *unwinder)
{
	for (size_t i = 0; i < UNWINDER_NR_CHAINS; i++)
		free(unwinder->chains[i]);
	memset(unwinder->chains, 0, sizeof(unwinder->chains));
}

static bool set_registers(Dwfl_Thread *thread, void *unwinder)
{
	const uint64_t *registers = ((struct unwinder *)unwinder)->copy.registers;
	Dwarf_Word values[NR_DWARF_REGISTERS];

	for (size_t i = 0; i < NR_DWARF_REGISTERS; i++)
		values[i] = registers[PLACE_OF(i)];
	dwfl_thread_state_register_pc(thread, registers[PROGRAM_COUNTER]);
	return dwfl_thread_state_registers(thread, 0, NR_DWARF_REGISTERS, values);
}

static int adopt_module(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr start,
			void *unwinder)
{
	*data = *data ?: unwinder;
	return DWARF_CB_OK;
}

static const Dwfl_Callbacks file_callbacks = { find_file, find_no_debug_file };
static const Dwfl_Thread_Callbacks thread_callbacks = { next_thread, get_thread, read_memory,
							set_registers };

/* The mappings of a process that has ended are kept, for its last samples. */
static bool read_mappings(struct unwinder *unwinder)
{
	char path[32], target;

	if (!unwinder->is_stale)
		return unwinder->is_attached;
	snprintf(path, sizeof(path), "/proc/%d/exe", unwinder->pid);
	if (readlink(path, &target, 1) < 0)
		return unwinder->is_attached;

	unwinder->is_stale = false;
	forget_chains(unwinder);
	unwinder->session = unwinder->session ?: dwfl_begin(&file_callbacks);
	if (!unwinder->session)
		return false;
	dwfl_report_begin(unwinder->session);
	dwfl_linux_proc_report(unwinder->session, unwinder->pid);
	dwfl_report_end(unwinder->session, NULL, NULL);
	dwfl_getmodules(unwinder->session, adopt_module, unwinder, 0);

	/* libdw learns the architecture from a file, which must last as long as the session. */
	if (!unwinder->is_attached) {
		unwinder->architecture = unwinder->architecture ?: open_vdso();
		unwinder->is_attached = dwfl_attach_state(unwinder->session, unwinder->architecture,
							  unwinder->pid, &thread_callbacks,
							  unwinder);
	}
	return unwinder->is_attached;
}

static struct code_object *object_of(struct unwinder *unwinder, Dwfl_Module *module, uint64_t *bias)
{
	char build_id[BUILD_ID_TEXT_SIZE] = "";
	const unsigned char *bits;
	GElf_Addr address;
	void **data;
	const char *path = dwfl_module_info(module, &data, NULL, NULL, NULL, NULL, NULL, NULL);
	int fd, length;

	*bias = 0;
	dwfl_module_getelf(module, bias);
	if (*data != unwinder)
		return *data;

	length = dwfl_module_build_id(module, &bits, &address);
	for (int i = 0; i < length && 2 * i + 2 < BUILD_ID_TEXT_SIZE; i++)
		sprintf(build_id + strlen(build_id), "%02x", bits[i]);
	fd = open_mapped_file(unwinder, path);
	*data = code_objects_get(unwinder->objects, text_after(path, VDSO_PREFIX) ? "[vdso]" : path,
				 build_id, fd);
	if (fd >= 0)
		close(fd);
	return *data;
}

struct unwinding {
	struct unwinder *unwinder;
	struct return_slot slots[UNWINDER_MAX_DEPTH];
	/* The frames so far, and those of them that libdw has unwound. */
	size_t count, nr_new;
	bool pauses;
};

/* Returns the place from which libdw has just read @address, or zero if that was in a register. */
static uint64_t place_of(struct unwinder *unwinder, uint64_t address)
{
	size_t count = MIN(unwinder->nr_reads, ARRAY_SIZE(unwinder->reads));

	unwinder->nr_reads = 0;
	for (size_t i = 0; i < count; i++)
		if (unwinder->reads[i].address == address)
			return unwinder->reads[i].place;
	return 0;
}

static struct caller_chain **chain_at(struct unwinder *unwinder, struct return_slot slot)
{
	return &unwinder->chains[((slot.place ^ slot.address << 17) * 0x9e3779b97f4a7c15ULL >> 40) %
				 UNWINDER_NR_CHAINS];
}

/* Adds the rest of the stack from @slot on, and returns true, if that is as it once was. */
static bool take_known_chain(struct unwinding *unwinding, struct return_slot slot)
{
	const struct caller_chain *chain = *chain_at(unwinding->unwinder, slot);
	uint64_t word;

	if (!chain || chain->slots->place != slot.place ||
	    unwinding->count + chain->count > UNWINDER_MAX_DEPTH)
		return false;
	for (size_t i = 0; i < chain->count; i++)
		if (!read_word(&unwinding->unwinder->copy, chain->slots[i].place, &word) ||
		    word != chain->slots[i].address)
			return false;
	memcpy(unwinding->slots + unwinding->count, chain->slots, chain->count * sizeof(slot));
	unwinding->count += chain->count;
	return true;
}

static void keep_chains(const struct unwinding *unwinding)
{
	for (size_t i = unwinding->count; i-- > 1 && unwinding->slots[i].place;) {
		size_t size = (unwinding->count - i) * sizeof(struct return_slot);
		struct caller_chain **chain = chain_at(unwinding->unwinder, unwinding->slots[i]);

		if (i >= MIN(unwinding->nr_new, MAX_NEW_CHAINS + 1))
			continue;
		free(*chain);
		*chain = malloc(sizeof(**chain) + size);
		if (!*chain)
			return;
		(*chain)->count = unwinding->count - i;
		memcpy((*chain)->slots, unwinding->slots + i, size);
	}
}

/* Code outside any file was made at run time. Past the first frame, it is rather a wrong guess. */
static struct code_function *function_at(struct unwinding *unwinding, uint64_t pc)
{
	struct unwinder *unwinder = unwinding->unwinder;
	Dwfl_Module *module = dwfl_addrmodule(unwinder->session, pc);
	struct code_object *object = NULL;
	uint64_t bias = 0;

	if (module)
		object = object_of(unwinder, module, &bias);
	else if (!unwinding->count)
		object = code_objects_get(unwinder->objects, "[generated code]", "", -1);
	if (!object)
		return NULL;
	if (!unwinding->count)
		unwinding->pauses = code_object_pauses_at(object, pc - bias);
	return code_objects_function_at(unwinder->objects, object, pc - bias);
}

static int take_frame(Dwfl_Frame *frame, void *data)
{
	struct unwinding *unwinding = data;
	struct return_slot slot;

	if (!dwfl_frame_pc(frame, &slot.address, NULL))
		return DWARF_CB_ABORT;
	slot.place = place_of(unwinding->unwinder, slot.address);
	if (unwinding->count && take_known_chain(unwinding, slot))
		return DWARF_CB_ABORT;

	/* A return address may lie just past the end of its function. */
	slot.function = function_at(unwinding, slot.address - (unwinding->count > 0));
	if (!slot.function)
		return DWARF_CB_ABORT;
	unwinding->slots[unwinding->count++] = slot;
	unwinding->nr_new = unwinding->count;
	return unwinding->count < UNWINDER_MAX_DEPTH ? DWARF_CB_OK : DWARF_CB_ABORT;
}

size_t unwinder_unwind(struct unwinder *unwinder, struct stack_copy copy,
		       struct code_function *functions[UNWINDER_MAX_DEPTH], bool *pauses)
{
	struct unwinding unwinding = { unwinder };

	unwinder->copy = copy;
	if (read_mappings(unwinder))
		dwfl_getthread_frames(unwinder->session, unwinder->pid, take_frame, &unwinding);
	keep_chains(&unwinding);
	for (size_t i = 0; i < unwinding.count; i++)
		functions[i] = unwinding.slots[i].function;
	*pauses = unwinding.pauses;
	return unwinding.count;
}

struct object_search {
	struct unwinder *unwinder;
	bool (*wants)(const char *path, const void *data);
	void (*visit)(struct code_object *object, uint64_t bias, void *data);
	void *data;
};

static int visit_module(Dwfl_Module *module, void **module_data, const char *name, Dwarf_Addr start,
			void *data)
{
	const struct object_search *search = data;
	struct code_object *object;
	uint64_t bias;

	if (!search->wants(name, search->data))
		return DWARF_CB_OK;
	object = object_of(search->unwinder, module, &bias);
	if (object && object->has_code)
		search->visit(object, bias, search->data);
	return DWARF_CB_OK;
}

void unwinder_for_each_object(struct unwinder *unwinder,
			      bool (*wants)(const char *path, const void *data),
			      void (*visit)(struct code_object *object, uint64_t bias, void *data),
			      void *data)
{
	struct object_search search = { unwinder, wants, visit, data };

	if (read_mappings(unwinder))
		dwfl_getmodules(unwinder->session, visit_module, &search, 0);
}

struct location {
	const struct code_function *function;
	uint64_t address;
};

static bool has_name(const char *path, const void *location)
{
	return !strcmp(basename(path), ((const struct location *)location)->function->object->name);
}

static void locate_in(struct code_object *object, uint64_t bias, void *data)
{
	struct location *location = data;

	if (object == location->function->object)
		location->address = bias + location->function->address;
}

uint64_t unwinder_locate(struct unwinder *unwinder, const struct code_function *function)
{
	struct location location = { function };

	unwinder_for_each_object(unwinder, has_name, locate_in, &location);
	return location.address;
}

void unwinder_close(struct unwinder *unwinder)
{
	forget_chains(unwinder);
	dwfl_end(unwinder->session);
	elf_end(unwinder->architecture);
}
