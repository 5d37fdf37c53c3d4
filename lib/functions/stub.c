// SPDX-License-Identifier: GPL-2.0-or-later
/* The parts of making and checking stubs that are the same on every architecture. */

#include <assert.h>
#include <stdlib.h>
#include <sys/param.h>

#include "functions/instructions.h"
#include "functions/refusals.h"

/* The shortest jumps of x86 reach this far. */
#define NEAR_BYTES 144
/* arm64's patch replaces one whole instruction, so no jump can land in the middle of it. */
#define HAS_MIDDLE (sizeof(uint32_t) != PLAN_JUMP_SIZE)

struct jump_check {
	const struct object_code *code;
	/* The functions that still have stubs, in the order of their addresses. */
	DECLARE_ARRAY(struct function *, functions);
	/* The slots of the imported functions that need to see their real caller. */
	DECLARE_ARRAY(uint64_t, slots);
	/* The function whose own jumps are being checked. */
	struct function *current;
	bool lacks_memory;
};

struct variant_search {
	const struct object_code *code;
	uint64_t *variants;
	size_t count, limit;
};

void stub_append(struct stub_writer *writer, const void *bytes, size_t size)
{
	assert(writer->length + size <= STUB_HOOK);
	memcpy(writer->stub->code + writer->length, bytes, size);
	writer->length += size;
}

void stub_add_fixup(struct stub_writer *writer, struct fixup fixup)
{
	assert(writer->stub->nr_fixups < STUB_MAX_FIXUPS);
	writer->stub->fixups[writer->stub->nr_fixups++] = fixup;
}

void stub_set_constant(struct stub_writer *writer, uint64_t address)
{
	stub_add_fixup(writer, (struct fixup){ address, FIXUP_ADDRESS, .offset = STUB_CONSTANT });
}

static struct code_span span_of(const struct object_code *code, uint64_t address, uint64_t size)
{
	struct code_span span = object_code_from(code, address);

	span.size = MIN(span.size, size);
	return span;
}

const char *stub_make(const struct object_code *code, struct function *function)
{
	struct code_span span = span_of(code, function->address, function->size), site;
	struct stub_writer writer = { &function->stub };
	const char *refusal;

	if (!span.size || !object_code_may_be_called(code, function->address))
		return "it is not called like a function";

	stub_add_fixup(&writer, (struct fixup){ 0, FIXUP_ADDRESS, true, STUB_HOOK });
	refusal = instructions_write_stub(code, span, &writer);
	if (refusal)
		return refusal;

	site = object_code_from(code, function->stub.site);
	if (site.size < PLAN_JUMP_SIZE ||
	    object_code_start_after(code, function->address) < site.address + PLAN_JUMP_SIZE)
		return REFUSAL_TOO_SHORT;
	memcpy(function->stub.original, site.bytes, PLAN_JUMP_SIZE);
	return NULL;
}

/* Returns the last function that starts at or before @address, or the first if there is none. */
static struct function *function_near(const struct jump_check *check, uint64_t address)
{
	size_t low = 0, high = check->functions.count;

	while (high - low > 1) {
		size_t middle = (low + high) / 2;

		if (check->functions.items[middle]->address <= address)
			low = middle;
		else
			high = middle;
	}
	return check->functions.items[low];
}

/* A jump from anywhere must not land among the bytes that the patch overwrites. */
static void check_target(struct jump jump, void *data)
{
	const struct jump_check *check = data;
	struct function *function = function_near(check, jump.to);

	if (!jump.is_indirect && jump.to > function->stub.site &&
	    jump.to < function->stub.site + PLAN_JUMP_SIZE && !function->refusal &&
	    instructions_may_start_at(check->code, jump.from))
		function->refusal =
			"it has a jump that lands in the bytes that perfvar would overwrite";
}

static void check_own_jump(struct jump jump, void *data)
{
	const struct jump_check *check = data;
	struct function *function = check->current;
	uint64_t slot = jump.to;

	if (!jump.is_indirect && jump.to >= function->address && jump.to <= function->stub.site &&
	    instructions_may_start_at(check->code, jump.from))
		function->refusal =
			"it loops back to its first instruction, so each round would count as a call";

	if (!jump.is_indirect && check->slots.count &&
	    jump.to - function->address >= function->size)
		slot = instructions_slot_of(check->code, jump.to);
	array_for_each(known, &check->slots)
		if (slot == *known)
			function->refusal =
				"it ends by jumping to a function such as dlopen(), which must see the real caller";
}

static void add_slot(uint64_t slot, void *data)
{
	struct jump_check *check = data;
	uint64_t *added = array_push(&check->slots);

	if (added)
		*added = slot;
	check->lacks_memory |= !added;
}

/* One function may be another's second entry, whose patch must then not overlap the first one's. */
static void list_functions(struct jump_check *check, struct selection *selection)
{
	struct function *last = NULL;

	array_for_each(function, &selection->functions) {
		if (function->refusal || function->is_alias)
			continue;
		if (last && last->stub.site + PLAN_JUMP_SIZE > function->address)
			last->refusal = REFUSAL_TOO_SHORT;
		last = function;
		if (array_push(&check->functions))
			check->functions.items[check->functions.count - 1] = function;
		else
			check->lacks_memory = true;
	}
}

static void check_function(struct jump_check *check, struct function *function)
{
	uint64_t start = function->address - NEAR_BYTES;

	check->current = function;
	instructions_find_jumps(span_of(check->code, function->address, function->size), true,
				check_own_jump, check);
	if (!HAS_MIDDLE)
		return;

	while (!object_code_from(check->code, start).size)
		start++;
	instructions_find_jumps(span_of(check->code, start, 2ULL * NEAR_BYTES), true, check_target,
				check);
}

int stub_check_jumps(const struct object_code *code, struct selection *selection)
{
	struct jump_check check = { .code = code };

	list_functions(&check, selection);
	if (check.functions.count)
		object_code_for_each_import(code, refusal_needs_real_caller, add_slot, &check);
	array_for_each(function, &check.functions)
		check_function(&check, *function);

	if (check.functions.count && HAS_MIDDLE)
		array_for_each(segment, &code->segments)
			instructions_find_jumps(*segment, false, check_target, &check);

	free(check.slots.items);
	free(check.functions.items);
	return check.lacks_memory ? -ENOMEM : 0;
}

static void add_variant(uint64_t address, void *data)
{
	struct variant_search *search = data;

	if (search->count < search->limit &&
	    object_code_start_before(search->code, address) == address)
		search->variants[search->count++] = address;
}

size_t stub_find_variants(const struct object_code *code, uint64_t address, uint64_t size,
			  uint64_t *variants, size_t limit)
{
	struct variant_search search = { code, variants, 0, limit };

	instructions_find_addresses(span_of(code, address, size), add_variant, &search);
	return search.count;
}
