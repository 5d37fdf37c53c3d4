// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decodes the few arm64 instructions that depend on their address, and writes the stubs. Only one
 * instruction is displaced. A stub starts with
 *
 *		ldr	x16, hook
 *		ldr	x17, [x16]
 *		br	x17
 *	bypass:
 *	body:
 */

#include "base/macros.h"
#include "functions/instructions.h"

#define X16 16
#define X17 17
#define LINK_REGISTER 30
#define NR_REGISTERS 32
#define REGISTER_MASK 0x1fU
#define BASE_SHIFT 5
#define PAGE_BITS 12

#define BTI_MASK 0xffffff3fU
#define BTI 0xd503241fU
#define PACIASP 0xd503233fU
#define PACIBSP 0xd503237fU
/* Adding this to either of those gives the instruction that undoes it. */
#define PAC_TO_AUT 0x80U
#define LOAD_LITERAL 0x58000000U
#define LOAD_X17_FROM_X16 0xf9400211U
#define BRANCH_TO_X17 0xd61f0220U
#define LINK_BIT (1U << 31)
#define PAGE_BIT (1U << 31)
#define VECTOR_BIT (1U << 26)

/* The kinds of instruction that hold a distance in words, and the field that has it. */
struct relative_form {
	uint32_t mask, value;
	unsigned int shift, bits;
};

static const struct relative_form branch = { 0x7c000000, 0x14000000, 0, 26 };
static const struct relative_form literal_load = { 0x3b000000, 0x18000000, 5, 19 };
static const struct relative_form conditions[] = {
	{ 0xff000000, 0x54000000, 5, 19 }, /* b.cond */
	{ 0x7e000000, 0x34000000, 5, 19 }, /* cbz and cbnz */
	{ 0x7e000000, 0x36000000, 5, 14 }, /* tbz and tbnz */
};

static uint32_t word_at(struct code_span span, size_t offset)
{
	uint32_t word = 0;

	if (offset + sizeof(word) <= span.size)
		memcpy(&word, span.bytes + offset, sizeof(word));
	return word;
}

static int64_t signed_field(uint32_t word, unsigned int shift, unsigned int bits)
{
	return (int32_t)(word << (32 - shift - bits)) >> (32 - bits);
}

static bool has_form(uint32_t word, const struct relative_form *form)
{
	return (word & form->mask) == form->value;
}

static uint64_t target_of(uint32_t word, uint64_t address, const struct relative_form *form)
{
	return address + signed_field(word, form->shift, form->bits) * 4;
}

static const struct relative_form *find_condition(uint32_t word)
{
	for (size_t i = 0; i < ARRAY_SIZE(conditions); i++)
		if (has_form(word, &conditions[i]))
			return &conditions[i];
	return NULL;
}

/* These are adr and adrp. */
static bool is_address(uint32_t word)
{
	return (word & 0x1f000000) == 0x10000000;
}

static uint64_t address_of(uint32_t word, uint64_t address)
{
	uint64_t distance = signed_field(word, 5, 19) * 4 + (word >> 29 & 3);

	return word & PAGE_BIT ? ((address >> PAGE_BITS) + distance) << PAGE_BITS :
				 address + distance;
}

/* These are blr, and its forms that authenticate the pointer. */
static bool is_indirect_call(uint32_t word)
{
	return (word & 0xfeff0000) == 0xd63f0000;
}

static uint32_t unsigned_immediate(uint32_t word)
{
	return word >> 10 & 0xfff;
}

static void append(struct stub_writer *writer, uint32_t word)
{
	stub_append(writer, &word, sizeof(word));
}

static void append_branch(struct stub_writer *writer, uint64_t target)
{
	stub_add_fixup(writer, (struct fixup){ target, FIXUP_BRANCH, .offset = writer->length });
	append(writer, 0);
}

/* Loads the 64 bits at @offset in the stub. */
static void append_load(struct stub_writer *writer, unsigned int destination, unsigned int offset)
{
	append(writer,
	       LOAD_LITERAL | (offset - writer->length) / 4 << literal_load.shift | destination);
}

static void append_constant(struct stub_writer *writer, unsigned int destination, uint64_t address)
{
	stub_set_constant(writer, address);
	append_load(writer, destination, STUB_CONSTANT);
}

static void append_literal_load(struct stub_writer *writer, uint32_t word, uint64_t address)
{
	/* The loads from a register of w, x, a signed word and a prefetch, and of s, d and q. */
	static const uint32_t loads[2][4] = { { 0xb9400000, 0xf9400000, 0xb9800000, 0xf9800000 },
					      { 0xbd400000, 0xfd400000, 0x3dc00000 } };

	append_constant(writer, X17, target_of(word, address, &literal_load));
	append(writer, loads[!!(word & VECTOR_BIT)][word >> 30] | X17 << BASE_SHIFT |
			       (word & REGISTER_MASK));
}

static void append_moved(struct stub_writer *writer, uint32_t word, uint64_t address)
{
	const struct relative_form *condition = find_condition(word);
	uint64_t next = address + sizeof(word);

	if (has_form(word, &branch)) {
		if (word & LINK_BIT)
			append_constant(writer, LINK_REGISTER, next);
		next = target_of(word, address, &branch);
	} else if (condition) {
		uint32_t field = ((1U << condition->bits) - 1) << condition->shift;

		/* If the condition holds, the branch back to the function is skipped. */
		append(writer, (word & ~field) | 2U << condition->shift);
		append_branch(writer, next);
		next = target_of(word, address, condition);
	} else if (is_address(word)) {
		append_constant(writer, word & REGISTER_MASK, address_of(word, address));
	} else if (has_form(word, &literal_load)) {
		append_literal_load(writer, word, address);
	} else {
		append(writer, word);
	}
	append_branch(writer, next);
}

const char *instructions_write_stub(const struct object_code *code, struct code_span function,
				    struct stub_writer *writer)
{
	uint32_t first = word_at(function, 0);
	bool is_signed = first == PACIASP || first == PACIBSP;
	/* An indirect call may only land on one of these, so it stays. */
	size_t offset = is_signed || (first & BTI_MASK) == BTI ? sizeof(first) : 0;
	struct stub *stub = writer->stub;

	stub->site = function.address + offset;
	if (function.size < offset + PLAN_JUMP_SIZE)
		return REFUSAL_TOO_SHORT;
	if (is_indirect_call(word_at(function, offset)))
		return REFUSAL_IMMOVABLE;

	/* The wrapper needs the plain return address, and the function a signed one. */
	if (is_signed)
		append(writer, first + PAC_TO_AUT);
	append_load(writer, X16, STUB_HOOK);
	append(writer, LOAD_X17_FROM_X16);
	append(writer, BRANCH_TO_X17);
	stub->bypass = writer->length;
	stub->body = writer->length;
	if (is_signed)
		append(writer, first);
	append_moved(writer, word_at(function, offset), stub->site);
	return NULL;
}

/* Returns the slot that an adrp at @offset and the load after it refer to, or CODE_NO_ADDRESS. */
static uint64_t slot_at(struct code_span span, size_t offset)
{
	uint32_t page = word_at(span, offset), load = word_at(span, offset + sizeof(page));

	if (!is_address(page) || (load & 0xffc00000) != 0xf9400000)
		return CODE_NO_ADDRESS;
	return address_of(page, span.address + offset) +
	       unsigned_immediate(load) * sizeof(uint64_t);
}

void instructions_find_jumps(struct code_span span, bool is_near,
			     void (*visit)(struct jump jump, void *data), void *data)
{
	for (size_t at = 0; at < span.size; at += sizeof(uint32_t)) {
		uint32_t word = word_at(span, at);
		const struct relative_form *form = has_form(word, &branch) && !(word & LINK_BIT) ?
							   &branch :
							   find_condition(word);

		if (form)
			visit((struct jump){ span.address + at,
					     target_of(word, span.address + at, form) },
			      data);
	}
}

bool instructions_may_start_at(const struct object_code *code, uint64_t address)
{
	return true;
}

uint64_t instructions_slot_of(const struct object_code *code, uint64_t address)
{
	struct code_span span = object_code_from(code, address);

	return slot_at(span, (word_at(span, 0) & BTI_MASK) == BTI ? sizeof(uint32_t) : 0);
}

void instructions_find_addresses(struct code_span span, void (*visit)(uint64_t address, void *data),
				 void *data)
{
	uint64_t pages[NR_REGISTERS] = { 0 };

	for (size_t at = 0; at < span.size; at += sizeof(uint32_t)) {
		uint32_t word = word_at(span, at);
		bool is_addition = (word & 0xffc00000) == 0x91000000;

		if (is_address(word) && word & PAGE_BIT)
			pages[word & REGISTER_MASK] = address_of(word, span.address + at);
		else if (is_address(word))
			visit(address_of(word, span.address + at), data);
		else if (is_addition)
			visit(pages[word >> BASE_SHIFT & REGISTER_MASK] + unsigned_immediate(word),
			      data);
	}
}
