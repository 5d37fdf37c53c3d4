/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The machine code of an object file, and what its headers and unwind tables say about that code.
 * The unwind tables tell where functions start even in a stripped file.
 */
#ifndef PERFVAR_SYMBOLS_OBJECT_CODE_H
#define PERFVAR_SYMBOLS_OBJECT_CODE_H

#include "base/array.h"
#include "symbols/object_file.h"

#define CODE_NO_ADDRESS UINT64_MAX

struct code_span {
	uint64_t address, size;
	const uint8_t *bytes;
};

struct object_code {
	Elf *elf;
	int machine;
	DECLARE_ARRAY(struct code_span, segments);
	/* The address of the file's first byte, which is zero unless the file cannot be moved. */
	uint64_t base;
	bool has_text_relocations, uses_bti;

	/*
	 * The sorted table of .eh_frame_hdr, with two offsets from @table_base for each function.
	 */
	const uint8_t *table;
	uint64_t table_base, nr_starts;
	Dwarf_CFI *unwind_rules;
};

/* @file must stay open for as long as @code is used. Fails with -ENOMEM or -ENOEXEC. */
int object_code_open(struct object_code *code, const struct object_file *file);
void object_code_close(struct object_code *code);

/* Returns the code from @address to the end of its segment, which is empty if it is in none. */
struct code_span object_code_from(const struct object_code *code, uint64_t address);

/*
 * These give the nearest start of a function at or before @address, and after it, or
 * CODE_NO_ADDRESS.
 */
uint64_t object_code_start_before(const struct object_code *code, uint64_t address);
uint64_t object_code_start_after(const struct object_code *code, uint64_t address);

/* Returns false if the unwind rules show that the stack at @address is not as a call leaves it. */
bool object_code_may_be_called(const struct object_code *code, uint64_t address);

bool object_code_has_section(const struct object_code *code, const char *name);

/* Calls @visit for each slot into which the loader puts the address of a function that @wants. */
void object_code_for_each_import(const struct object_code *code, bool (*wants)(const char *name),
				 void (*visit)(uint64_t slot, void *data), void *data);

#endif /* PERFVAR_SYMBOLS_OBJECT_CODE_H */
