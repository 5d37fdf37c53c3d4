// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Decodes x86-64 code with Zydis, and writes its stubs. A stub starts with
 *
 *		push	hook(%rip)
 *		jmp	*hook's target(%rip)
 *	bypass:	lea	8(%rsp), %rsp
 *	body:
 */

#include <emmintrin.h>

#include <Zydis/Zydis.h>

#include "functions/instructions.h"

#define OPCODE_JUMP 0xe9
#define OPCODE_SHORT_JUMP 0xeb
#define OPCODE_SHORT_IF 0x70
#define OPCODE_ESCAPE 0x0f
#define OPCODE_IF 0x80
#define CONDITION_MASK 0x0f
#define OPCODE_INDIRECT 0xff
#define MODRM_JUMP_BY_RIP 0x25
/* The bits of ModRM that differ between an indirect call and an indirect jump. */
#define MODRM_CALL_TO_JUMP 0x30
/* An instruction is not searched for from further back than this. */
#define MAX_DECODED_BYTES (1 << 20)

struct instruction {
	struct code_span span;
	ZydisDecodedInstruction decoded;
	ZydisDecodedOperand operands[ZYDIS_MAX_OPERAND_COUNT];
};

/* Decodes the first instruction of *@rest, and takes it off. Returns false if there is none. */
static bool take(struct code_span *rest, struct instruction *instruction)
{
	ZydisDecoder decoder;
	uint8_t length;

	ZydisDecoderInit(&decoder, ZYDIS_MACHINE_MODE_LONG_64, ZYDIS_STACK_WIDTH_64);
	if (!rest->size ||
	    ZYAN_FAILED(ZydisDecoderDecodeFull(&decoder, rest->bytes, rest->size,
					       &instruction->decoded, instruction->operands)))
		return false;

	length = instruction->decoded.length;
	instruction->span = (struct code_span){ rest->address, length, rest->bytes };
	*rest = (struct code_span){ rest->address + length, rest->size - length,
				    rest->bytes + length };
	return true;
}

static uint64_t end_of(const struct instruction *instruction)
{
	return instruction->span.address + instruction->span.size;
}

static bool is_relative_branch(const struct instruction *instruction)
{
	return instruction->decoded.raw.imm[0].is_relative;
}

static bool has_relative_operand(const struct instruction *instruction)
{
	return instruction->decoded.attributes & ZYDIS_ATTRIB_IS_RELATIVE &&
	       !is_relative_branch(instruction);
}

static uint64_t target_of(const struct instruction *instruction)
{
	return end_of(instruction) + (is_relative_branch(instruction) ?
					      instruction->decoded.raw.imm[0].value.s :
					      instruction->decoded.raw.disp.value);
}

/* Appends @size bytes of @opcode, and 32 bits of distance that @fixup fills in. */
static void append_branch(struct stub_writer *writer, const uint8_t *opcode, size_t size,
			  struct fixup fixup)
{
	stub_append(writer, opcode, size);
	fixup.kind = FIXUP_DISTANCE;
	fixup.offset = writer->length;
	stub_append(writer, &(int32_t){ 0 }, sizeof(int32_t));
	fixup.end = writer->length;
	stub_add_fixup(writer, fixup);
}

static void append_jump(struct stub_writer *writer, uint64_t target)
{
	append_branch(writer, (uint8_t[]){ OPCODE_JUMP }, 1, (struct fixup){ target });
}

/* Pushes the 64 bits at @offset in the stub. */
static void append_push(struct stub_writer *writer, int32_t offset)
{
	static const uint8_t push_by_rip[] = { OPCODE_INDIRECT, 0x35 };

	stub_append(writer, push_by_rip, sizeof(push_by_rip));
	offset -= writer->length + (int32_t)sizeof(offset);
	stub_append(writer, &offset, sizeof(offset));
}

static void append_copy(struct stub_writer *writer, const struct instruction *instruction)
{
	uint8_t start = writer->length;

	stub_append(writer, instruction->span.bytes, instruction->span.size);
	if (has_relative_operand(instruction))
		stub_add_fixup(writer,
			       (struct fixup){ target_of(instruction), FIXUP_DISTANCE, false,
					       start + instruction->decoded.raw.disp.offset,
					       writer->length });
}

/* A call becomes a push and a jump, so that the callee returns to code that has unwind rules. */
static bool append_call(struct stub_writer *writer, const struct instruction *call)
{
	const ZydisDecodedOperand *operand = &call->operands[0];
	uint8_t start;

	if (end_of(call) < writer->stub->site + PLAN_JUMP_SIZE ||
	    call->decoded.meta.branch_type == ZYDIS_BRANCH_TYPE_FAR ||
	    (operand->type == ZYDIS_OPERAND_TYPE_MEMORY && operand->mem.base == ZYDIS_REGISTER_RSP))
		return false;

	stub_set_constant(writer, end_of(call));
	append_push(writer, STUB_CONSTANT);
	if (is_relative_branch(call)) {
		append_jump(writer, target_of(call));
		return true;
	}
	start = writer->length;
	append_copy(writer, call);
	writer->stub->code[start + call->decoded.raw.modrm.offset] ^= MODRM_CALL_TO_JUMP;
	return true;
}

/* Returns false if @instruction cannot be moved. */
static bool append_moved(struct stub_writer *writer, const struct instruction *instruction)
{
	const ZydisDecodedInstruction *decoded = &instruction->decoded;
	bool is_escaped = decoded->opcode_map == ZYDIS_OPCODE_MAP_0F;

	if (decoded->mnemonic == ZYDIS_MNEMONIC_CALL)
		return append_call(writer, instruction);
	if (!is_relative_branch(instruction))
		append_copy(writer, instruction);
	else if (decoded->mnemonic == ZYDIS_MNEMONIC_JMP)
		append_jump(writer, target_of(instruction));
	else if ((decoded->opcode & ~CONDITION_MASK) == (is_escaped ? OPCODE_IF : OPCODE_SHORT_IF))
		append_branch(writer,
			      (uint8_t[]){ OPCODE_ESCAPE,
					   OPCODE_IF | (decoded->opcode & CONDITION_MASK) },
			      2, (struct fixup){ target_of(instruction) });
	else
		return false;
	return true;
}

static bool is_last(const struct instruction *instruction)
{
	ZydisMnemonic mnemonic = instruction->decoded.mnemonic;

	return mnemonic == ZYDIS_MNEMONIC_RET || mnemonic == ZYDIS_MNEMONIC_JMP ||
	       mnemonic == ZYDIS_MNEMONIC_UD2;
}

/* Returns whether nothing but padding lies between @start and the end of the patch at @site. */
static bool is_padding(const struct object_code *code, uint64_t start, uint64_t site)
{
	struct code_span rest = object_code_from(code, start);
	struct instruction instruction;

	while (rest.address < site + PLAN_JUMP_SIZE)
		if (!take(&rest, &instruction) ||
		    (instruction.decoded.mnemonic != ZYDIS_MNEMONIC_NOP &&
		     instruction.decoded.mnemonic != ZYDIS_MNEMONIC_INT3))
			return false;
	return true;
}

const char *instructions_write_stub(const struct object_code *code, struct code_span function,
				    struct stub_writer *writer)
{
	static const uint8_t jump_by_rip[] = { OPCODE_INDIRECT, MODRM_JUMP_BY_RIP };
	static const uint8_t drop_hook[] = { 0x48, 0x8d, 0x64, 0x24, 0x08 };
	struct stub *stub = writer->stub;
	struct code_span rest = function;
	struct instruction instruction;

	/* An indirect call may only land on endbr64, so that stays. */
	if (!take(&rest, &instruction) || instruction.decoded.mnemonic != ZYDIS_MNEMONIC_ENDBR64)
		rest = function;
	stub->site = rest.address;

	append_push(writer, STUB_HOOK);
	append_branch(writer, jump_by_rip, sizeof(jump_by_rip), (struct fixup){ .is_hook = true });
	stub->bypass = writer->length;
	stub_append(writer, drop_hook, sizeof(drop_hook));
	stub->body = writer->length;

	while (rest.address < stub->site + PLAN_JUMP_SIZE) {
		if (!rest.size)
			return REFUSAL_TOO_SHORT;
		if (!take(&rest, &instruction) || !append_moved(writer, &instruction))
			return REFUSAL_IMMOVABLE;
		if (is_last(&instruction))
			return is_padding(code, rest.address, stub->site) ? NULL :
									    REFUSAL_TOO_SHORT;
	}
	append_jump(writer, rest.address);
	return NULL;
}

/* Visits the jump whose 32 bits of distance start at @at + @opcode_size in @span. */
static inline void visit_far(struct code_span span, size_t at, size_t opcode_size, bool is_indirect,
			     void (*visit)(struct jump jump, void *data), void *data)
{
	size_t end = at + opcode_size + sizeof(int32_t);
	int32_t distance;

	if (end > span.size)
		return;
	memcpy(&distance, span.bytes + at + opcode_size, sizeof(distance));
	visit((struct jump){ span.address + at, span.address + end + distance, is_indirect }, data);
}

static void try_jump(struct code_span span, size_t at, bool is_near,
		     void (*visit)(struct jump jump, void *data), void *data)
{
	uint8_t first = span.bytes[at], second = span.bytes[at + 1];

	if (first == OPCODE_JUMP)
		visit_far(span, at, 1, false, visit, data);
	else if (first == OPCODE_ESCAPE && (second & ~CONDITION_MASK) == OPCODE_IF)
		visit_far(span, at, 2, false, visit, data);
	else if (!is_near)
		return;
	else if (first == OPCODE_INDIRECT && second == MODRM_JUMP_BY_RIP)
		visit_far(span, at, 2, true, visit, data);
	else if (first == OPCODE_SHORT_JUMP || (first & ~CONDITION_MASK) == OPCODE_SHORT_IF)
		visit((struct jump){ span.address + at, span.address + at + 2 + (int8_t)second },
		      data);
}

/* Returns a bit for each of the first 16 @bytes at which a far jump may start. It reads 17. */
static unsigned int find_far_opcodes(const uint8_t *bytes)
{
	__v16qu first, second;

	memcpy(&first, bytes, sizeof(first));
	memcpy(&second, bytes + 1, sizeof(second));
	second &= (uint8_t)~CONDITION_MASK;
	return _mm_movemask_epi8((__m128i)((first == OPCODE_JUMP) |
					   ((first == OPCODE_ESCAPE) & (second == OPCODE_IF))));
}

/* Decoding a large library would take a hundred times as long as looking at its bytes. */
void instructions_find_jumps(struct code_span span, bool is_near,
			     void (*visit)(struct jump jump, void *data), void *data)
{
	size_t at = 0;

	for (; !is_near && at + sizeof(__m128i) < span.size; at += sizeof(__m128i)) {
		for (unsigned int bits = find_far_opcodes(span.bytes + at); bits;
		     bits &= bits - 1) {
			size_t start = at + __builtin_ctz(bits);

			visit_far(span, start, 1 + (span.bytes[start] == OPCODE_ESCAPE), false,
				  visit, data);
		}
	}
	for (; at + 1 < span.size; at++)
		try_jump(span, at, is_near, visit, data);
}

bool instructions_may_start_at(const struct object_code *code, uint64_t address)
{
	struct code_span rest = object_code_from(code, object_code_start_before(code, address));
	struct instruction instruction;

	if (address - rest.address > MAX_DECODED_BYTES)
		return true;
	do
		if (!take(&rest, &instruction))
			return true;
	while (rest.address <= address);

	/* The jump's opcode may follow a prefix. */
	return instruction.span.address + instruction.decoded.raw.prefix_count == address;
}

uint64_t instructions_slot_of(const struct object_code *code, uint64_t address)
{
	struct code_span rest = object_code_from(code, address);
	struct instruction instruction;

	do
		if (!take(&rest, &instruction))
			return CODE_NO_ADDRESS;
	while (instruction.decoded.mnemonic == ZYDIS_MNEMONIC_ENDBR64);

	return instruction.decoded.mnemonic == ZYDIS_MNEMONIC_JMP &&
			       has_relative_operand(&instruction) ?
		       target_of(&instruction) :
		       CODE_NO_ADDRESS;
}

void instructions_find_addresses(struct code_span span, void (*visit)(uint64_t address, void *data),
				 void *data)
{
	struct instruction instruction;

	while (take(&span, &instruction)) {
		ZydisMnemonic mnemonic = instruction.decoded.mnemonic;

		if (mnemonic == ZYDIS_MNEMONIC_LEA && has_relative_operand(&instruction))
			visit(target_of(&instruction), data);
		else if (mnemonic == ZYDIS_MNEMONIC_MOV &&
			 instruction.decoded.raw.imm[0].size >= 32)
			visit(instruction.decoded.raw.imm[0].value.u, data);
	}
}
