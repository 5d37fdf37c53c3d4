/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Reads the functions, the code and the line numbers of a program or a library. A separate debug
 * file is found by build ID or by .gnu_debuglink. All addresses are those of the file, before the
 * loader has moved it.
 */
#ifndef PERFVAR_SYMBOLS_OBJECT_FILE_H
#define PERFVAR_SYMBOLS_OBJECT_FILE_H

#include <elfutils/libdwfl.h>
#include <stdbool.h>
#include <stdint.h>

#include "base/error.h"

struct object_file {
	Dwfl *session;
	Dwfl_Module *module;
	Elf *elf;
};

struct function_symbol {
	/* The name as the file has it, which is valid until the file is closed. */
	const char *name;
	uint64_t address, size;
	bool is_global;
	/* The symbol is an IFUNC, whose code only chooses the real function. */
	bool is_indirect;
};

/*
 * Keeps libdw from downloading debug files, which could hold up a program for minutes. This changes
 * the environment, so call it after the command has been forked and before any thread is started.
 */
void object_file_stay_offline(void);

/* Reads the file @fd, which stays the caller's. @path tells where to look for a debug file. */
int object_file_open(struct object_file *file, int fd, const char *path, struct error *error);
void object_file_close(struct object_file *file);

/* Returns whether only exported functions have symbols. */
bool object_file_is_stripped(const struct object_file *file);

/* Returns false if no symbol contains @word. This is much quicker than reading each symbol. */
bool object_file_may_have_word(const struct object_file *file, const char *word);

/* Returns the number of symbols of all kinds. */
size_t object_file_nr_symbols(const struct object_file *file);

/*
 * Returns whether the symbol @index is a function that the file defines, and if so fills @symbol.
 */
bool object_file_function(const struct object_file *file, size_t index,
			  struct function_symbol *symbol);

/* Returns whether the file uses the runtime of a Fortran compiler. */
bool object_file_has_fortran(const struct object_file *file);

/* Returns the symbol of the function that holds @address, or null if none is known to. */
const char *object_file_function_at(const struct object_file *file, uint64_t address);

/* Returns the path of the source file that @address comes from and sets *@line, or returns null. */
const char *object_file_line_at(const struct object_file *file, uint64_t address, int *line);

#endif /* PERFVAR_SYMBOLS_OBJECT_FILE_H */
