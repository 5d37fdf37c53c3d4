/* SPDX-License-Identifier: MIT */
/*
 * Follows the objects that are loaded into the program, and has each patched as the recorder says.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_OBJECTS_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_OBJECTS_H

#include <stdbool.h>
#include <stdint.h>

struct address_range {
	uintptr_t start, size;
};

extern struct address_range objects_libperfvar;

/* Patches the objects that are there from the start. @program is the name that it was run by. */
void objects_start(const char *program);

/* Patches new objects and forgets unloaded ones. The loader's lock keeps other threads out. */
void objects_update(void);

/* libperfvar is not reentrant, so the calls that it makes for marked regions must not be timed. */
static inline bool objects_is_in_libperfvar(uintptr_t address)
{
	return address - objects_libperfvar.start < objects_libperfvar.size;
}

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_OBJECTS_H */
