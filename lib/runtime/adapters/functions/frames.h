/* SPDX-License-Identifier: MIT */
/*
 * Each open call of a patched function has a frame, in which the wrapper keeps two of the caller's
 * registers. Reusing the frame of a call that later returns would therefore corrupt the program.
 *
 * A call that longjmp has left never returns, but it looks just like one whose coroutine is
 * suspended. Such frames are left alone until the thread has too many. Those that seem dead are
 * then retired: their calls are no longer timed, but their memory is not reused for a long time,
 * and not at all once a retired call has been seen to return.
 *
 * hook.c handles the usual case itself, and reaches these functions through hook_call_out().
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_FRAMES_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_FRAMES_H

#include <perfvar.h>

#include "runtime/adapters/functions/plan.h"

struct frame {
	/* The wrapper's unwind rules expect this member first. */
	uint64_t registers[2];
	struct frame *next;
	/* The frames that this one is open in, or null once it has been retired. */
	struct thread_frames *owner;
	struct function_status *status;
	/* The stack pointer at the function's entry. A tail call has the same one as its caller. */
	uintptr_t stack;
	/*
	 * The cycle count at the entry if the call is sampled for its length, and otherwise zero.
	 */
	uint64_t sampled_at;
	int region;
	bool is_tail_call;
	/*
	 * The call has returned after its retirement or in another thread, so its frame is unused.
	 */
	bool has_returned;
};

struct thread_frames {
	struct frame *free;
	unsigned int nr_open;
	/*
	 * No open frame seemed dead when they were last examined, and none has been opened since.
	 */
	bool are_all_live;
	struct frame *open[PLAN_MAX_DEPTH];
	/*
	 * Counts this thread's calls of each region. It wraps around, since it only picks samples.
	 */
	uint8_t calls[PERFVAR_MAX_REGIONS];
	bool is_in_step[PERFVAR_MAX_REGIONS];

	/* The retired frames are a queue. */
	struct frame *first_retired, *last_retired;
	unsigned int nr_retired, nr_allocated;
	struct thread_frames *next_idle;
};

struct thread_state {
	struct thread_frames *frames;
	/* The thread is in our own code, or has ended, and its calls pass without being timed. */
	bool is_busy;
};

extern __thread struct thread_state this_thread __attribute__((tls_model("initial-exec")));

/* Call this once, before anything is patched. */
void frames_init(void);

/* Gives this thread a free frame, and before that its frames, as far as memory allows. */
void frames_refill(void);

/* Retires the frames that seem dead, given a call that is about to begin at @stack. */
void frames_retire_dead(uintptr_t stack, uintptr_t is_tail_call);

/* Makes the open @frame the latest, and its call the latest of its region. */
void frames_raise(struct frame *frame);

/* Takes note that @frame has returned although it is not open in this thread. */
void frames_take_stray(struct frame *frame);

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_FRAMES_H */
