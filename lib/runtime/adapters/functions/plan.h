/* SPDX-License-Identifier: MIT */
/*
 * What the recorder and libperfvar-functions.so share. The recorder reads the symbols and decodes
 * the instructions, so that none of the libraries for that is loaded into the program.
 *
 * The adapter sends an ADAPTER_PLAN message for each object that is loaded. Its subject is the name
 * by which the object was asked for, and its address is that of the loader's breakpoint function if
 * the object is the loader. The reply has a struct plan attached if there is something to patch. A
 * message with no file asks for the table of statuses, in which all processes say what happened.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_PLAN_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_PLAN_H

#include <stdbool.h>
#include <stdint.h>

#ifdef __x86_64__
#define PLAN_JUMP_SIZE 5
#else
#define PLAN_JUMP_SIZE 4
#endif

#define STUB_SIZE 96
#define STUB_MAX_FIXUPS 8
#define PLAN_MAX_FUNCTIONS (1U << 20)
/* A thread times at most this many calls at once, which leaves room for other regions. */
#define PLAN_MAX_DEPTH 900
#define PLAN_STEP_PREFIX "step of "

enum fixup_kind {
	/* 64 bits get the target. */
	FIXUP_ADDRESS,
	/* 32 bits get the target's distance from the end of an x86 instruction. */
	FIXUP_DISTANCE,
	/* An arm64 instruction becomes a branch to the target. */
	FIXUP_BRANCH,
};

/* A place in a stub that depends on where things are loaded. */
struct fixup {
	uint64_t target;
	uint8_t kind;
	/* The target is the stub's hook, whose first member points to where the stub jumps. */
	bool is_hook;
	/* The place in the stub, and for FIXUP_DISTANCE the end of its instruction. */
	uint8_t offset, end;
};

/*
 * A jump at @site, near the start of a function, leads to the stub's @code. That code passes its
 * hook to the wrapper, or to its own part at @bypass if the function is not being timed. The part
 * at @body runs the instructions that the jump has displaced, and goes on in the function.
 */
struct stub {
	uint64_t site;
	uint8_t original[PLAN_JUMP_SIZE];
	uint8_t bypass, body, nr_fixups;
	uint8_t code[STUB_SIZE];
	struct fixup fixups[STUB_MAX_FIXUPS];
};

enum plan_action {
	PLAN_TIME_CALLS = 1 << 0,
	PLAN_TIME_STEPS = 1 << 1,
	PLAN_NEVER_GIVE_UP = 1 << 2,
	/* The function is the one that the loader calls whenever its list of objects changes. */
	PLAN_FOLLOW_LOADER = 1 << 3,
};

struct plan_entry {
	struct stub stub;
	uint32_t actions;
	/* The offset of the function's name in the plan, and the index of its status. */
	uint32_t name, status;
};

struct plan {
	uint32_t nr_entries;
	/* The object's code is mapped with arm64's branch target identification. */
	uint32_t uses_bti;
	struct plan_entry entries[];
};

enum function_event {
	FUNCTION_PATCHED = 1 << 0,
	FUNCTION_CALLED = 1 << 1,
	FUNCTION_GIVEN_UP = 1 << 2,
	/* Some calls were not timed, because too many were open. */
	FUNCTION_TOO_DEEP = 1 << 3,
	/* The process had no region left for the function. */
	FUNCTION_NO_REGION = 1 << 4,
	/* The remaining three say why a process could not patch the function. */
	FUNCTION_CODE_DIFFERS = 1 << 5,
	FUNCTION_NO_ROOM = 1 << 6,
	FUNCTION_READ_ONLY = 1 << 7,
};

/* All functions of one name share a status. The first status is that of the loader's function. */
struct function_status {
	uint32_t events;
	/* The calls that began and had no end in their thread. */
	uint32_t nr_unfinished;
};

static inline void function_status_add(struct function_status *status, uint32_t event)
{
	if (!(__atomic_load_n(&status->events, __ATOMIC_RELAXED) & event))
		__atomic_fetch_or(&status->events, event, __ATOMIC_RELAXED);
}

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_PLAN_H */
