/* SPDX-License-Identifier: MIT */
/*
 * The interface between the wrapper, which is written in assembly, and the code that times a call.
 *
 * The wrapper takes the return address off the stack and calls the function itself, so arguments on
 * the stack stay where they were. It keeps that address and the call's frame in two callee-saved
 * registers, whose old values it stores in the frame. Its unwind rules say so, which lets
 * exceptions, debuggers and profilers pass.
 *
 * A compiler may keep values in any register across a call of a function whose code it knows. The
 * wrapper therefore saves all integer registers. Saving the vector registers costs more than the
 * rest together, so hook.c is compiled not to use them, and reaches all other code through
 * hook_call_out().
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_HOOK_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_HOOK_H

#include "runtime/adapters/functions/plan.h"

struct frame;

/* The state of one patched function. */
struct hook {
	/* The stub jumps here: to the wrapper, or to @bypass once the function is not timed. */
	const void *target;
	const void *bypass, *body;
	const char *name;
	struct function_status *status;
	uint32_t actions;
	/* The two regions are registered at the first call, since most functions have none. */
	bool has_regions;
	int region, step_region;
};

/* The wrapper calls @body. If @frame is null, it jumps there and is not returned to. */
struct hook_decision {
	struct frame *frame;
	const void *body;
};

struct hook_decision hook_enter(struct hook *hook, uintptr_t stack, uintptr_t return_address);
void hook_leave(struct frame *frame);

/* These are places in the wrapper: its start, where calls return to, and where exceptions land. */
extern const char hook_wrapper[], hook_return[], hook_landing_pad[];

/* Calls @function with three integers or pointers, and preserves the vector registers and errno. */
uintptr_t hook_save_vectors(uintptr_t first, uintptr_t second, uintptr_t third, uintptr_t function);

#define hook_call_out(function, first, second, third)                                  \
	hook_save_vectors((uintptr_t)(first), (uintptr_t)(second), (uintptr_t)(third), \
			  (uintptr_t)(function))

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_HOOK_H */
