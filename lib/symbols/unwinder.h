/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Unwinds copies of the stacks of another process, without stopping it and with no frame pointers.
 */
#ifndef PERFVAR_SYMBOLS_UNWINDER_H
#define PERFVAR_SYMBOLS_UNWINDER_H

#include <sys/types.h>

#include "symbols/code_objects.h"

/* These are the registers that a stack_copy has, as a mask for perf's sample_regs_user. */
#ifdef __aarch64__
#define UNWINDER_REGISTERS 0x1ffffffffULL
#else
#define UNWINDER_REGISTERS 0xff01ffULL
#endif

struct stack_copy {
	const uint64_t *registers;
	/* The memory from the stack pointer upwards. */
	const char *bytes;
	size_t size;
};

#define UNWINDER_MAX_DEPTH 128
#define UNWINDER_NR_CHAINS 512

/* A return address, the place on the stack that holds it, and the function that it leads to. */
struct return_slot {
	uint64_t place, address;
	struct code_function *function;
};

/* The callers on a stack that has been unwound before, from the innermost on. */
struct caller_chain {
	size_t count;
	struct return_slot slots[];
};

struct unwinder {
	struct code_objects *objects;
	pid_t pid;
	/* The process may have mapped other code since its mappings were read. */
	bool is_stale;
	Dwfl *session;
	Elf *architecture;
	bool is_attached;
	struct stack_copy copy;
	/* The last few words that libdw has read from that copy, as a ring. */
	struct return_slot reads[32];
	size_t nr_reads;
	struct caller_chain *chains[UNWINDER_NR_CHAINS];
};

static inline struct unwinder unwinder_new(struct code_objects *objects, pid_t pid)
{
	return (struct unwinder){ objects, pid, true };
}

/*
 * Puts the stack's functions into @functions, with the innermost first, and returns their number.
 * Sets *@pauses if the thread is in a spinning wait. The unwinder must not move after its first
 * use.
 */
size_t unwinder_unwind(struct unwinder *unwinder, struct stack_copy copy,
		       struct code_function *functions[UNWINDER_MAX_DEPTH], bool *pauses);

/* Calls @visit for each object that the process has mapped, whose file name @wants. */
void unwinder_for_each_object(struct unwinder *unwinder,
			      bool (*wants)(const char *path, const void *data),
			      void (*visit)(struct code_object *object, uint64_t bias, void *data),
			      void *data);

/* Returns the address at which the process has @function, or zero. */
uint64_t unwinder_locate(struct unwinder *unwinder, const struct code_function *function);

void unwinder_close(struct unwinder *unwinder);

#endif /* PERFVAR_SYMBOLS_UNWINDER_H */
