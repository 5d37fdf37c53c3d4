/* SPDX-License-Identifier: MIT */
/* The parts of the wrapper that are written in C. Only the assembly uses most of them. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_WRAPPER_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_WRAPPER_H

#include <stdbool.h>
#include <stdint.h>
#include <unwind.h>

/* Call this once, before anything is patched. */
void wrapper_init(void);

/* What hook_save_vectors() needs to know about this processor. */
extern bool vectors_have_xsave, vectors_have_xsavec, vectors_have_sve;
extern uint64_t vectors_size;

/* Calls @function, and preserves errno. */
uintptr_t vectors_call(uintptr_t first, uintptr_t second, uintptr_t third,
		       uintptr_t (*function)(uintptr_t, uintptr_t, uintptr_t));

_Unwind_Reason_Code hook_personality(int version, _Unwind_Action actions,
				     _Unwind_Exception_Class class,
				     struct _Unwind_Exception *exception,
				     struct _Unwind_Context *context);

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_WRAPPER_H */
