/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Moves a function's first instructions into a stub, and checks that doing so is safe. */
#ifndef PERFVAR_FUNCTIONS_STUB_H
#define PERFVAR_FUNCTIONS_STUB_H

#include "functions/selection.h"
#include "symbols/object_code.h"

/* Fills the stub of @function. Returns null, or the reason why it cannot be patched. */
const char *stub_make(const struct object_code *code, struct function *function);

/* Refuses the functions of @selection that a jump makes unsafe to patch. Fails with -ENOMEM. */
int stub_check_jumps(const struct object_code *code, struct selection *selection);

/* Finds up to @limit functions whose addresses are in the code of @size bytes at @address. */
size_t stub_find_variants(const struct object_code *code, uint64_t address, uint64_t size,
			  uint64_t *variants, size_t limit);

#endif /* PERFVAR_FUNCTIONS_STUB_H */
