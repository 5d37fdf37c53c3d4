/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What each architecture provides to stub.c, and the means with which it writes a stub. */
#ifndef PERFVAR_FUNCTIONS_INSTRUCTIONS_H
#define PERFVAR_FUNCTIONS_INSTRUCTIONS_H

#include "functions/stub.h"

/* The last 16 bytes of a stub are two addresses: that of its hook, and one for other uses. */
#define STUB_HOOK (STUB_SIZE - 16)
#define STUB_CONSTANT (STUB_SIZE - 8)

#define REFUSAL_TOO_SHORT "it is too short to hold a jump"
#define REFUSAL_IMMOVABLE "it starts with an instruction that cannot be moved"

struct stub_writer {
	struct stub *stub;
	uint8_t length;
};

void stub_append(struct stub_writer *writer, const void *bytes, size_t size);
void stub_add_fixup(struct stub_writer *writer, struct fixup fixup);

/* Makes the stub's constant the loaded form of @address. */
void stub_set_constant(struct stub_writer *writer, uint64_t address);

/*
 * Writes the code of the stub for the @function of this span, and sets its site. Returns a refusal
 * or null.
 */
const char *instructions_write_stub(const struct object_code *code, struct code_span function,
				    struct stub_writer *writer);

struct jump {
	uint64_t from, to;
	/* The jump goes through a pointer, and @to is the address of that. */
	bool is_indirect;
};

/*
 * Calls @visit for everything in @span that looks like a jump. On x86 most of those are parts of
 * other instructions. Jumps of the shortest form are left out unless @is_near is set.
 */
void instructions_find_jumps(struct code_span span, bool is_near,
			     void (*visit)(struct jump jump, void *data), void *data);

/* Returns false if @address is known to lie inside an instruction. */
bool instructions_may_start_at(const struct object_code *code, uint64_t address);

/* Returns the slot through which the PLT entry at @address jumps, or CODE_NO_ADDRESS. */
uint64_t instructions_slot_of(const struct object_code *code, uint64_t address);

/* Calls @visit for each address that the code of @span loads into a register. */
void instructions_find_addresses(struct code_span span, void (*visit)(uint64_t address, void *data),
				 void *data);

#endif /* PERFVAR_FUNCTIONS_INSTRUCTIONS_H */
