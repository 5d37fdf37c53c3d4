/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The state of the source that samples call stacks and observes steps, and the parts that share it.
 * The samples go to stacks.csv. They also show the search which functions to try as the step, and
 * the timer then times that function's calls with a hardware breakpoint.
 */
#ifndef PERFVAR_RECORD_SOURCES_STACKS_STACKS_H
#define PERFVAR_RECORD_SOURCES_STACKS_STACKS_H

#include "platform/perf_ring.h"
#include "record/sources/thread_set.h"
#include "runfile/stacks.h"
#include "symbols/unwinder.h"

/* The search looks at this many of a thread's last samples. */
#define STACKS_RECENT 64
/* x86 and most arm64 processors have at least this many breakpoints for each thread. */
#define STEPS_NR_BREAKPOINTS 4
/* A function that is tried as the step gets this many hits, and then costs nothing more. */
#define STEPS_TRIAL_HITS 32
/* The step may be timed at two functions, since a program may have several phases. */
#define STEPS_MAX_TIMED 2

enum {
	FILE_FRAMES,
	FILE_STACKS,
	FILE_STEPS
};

/* A function as called from one stack. Frames are numbered from one, and zero is no frame. */
struct frame {
	struct code_function *function;
	uint32_t caller;
};

/* What is known of a function as a step. */
struct step_candidate {
	/* The search tries the function for @patience_ns, and not before @next_try_ns. */
	uint64_t patience_ns, next_try_ns;
	/* The usual time between two calls, or zero if that is not known. */
	uint64_t interval_ns;
	/* The steps that have been timed, their sum, and the time between the bursts of them. */
	uint64_t nr_steps, timed_ns, untimed_ns;
	/* This is like the sum of those two times, but a very long step counts for less. */
	uint64_t covered_ns;
	/* A better step has been found while this one was still called. */
	bool was_replaced;
};

struct step_hit {
	uint64_t time_ns, faults;
	uint32_t cpu;
};

struct breakpoint {
	/* This is null if the breakpoint is free. */
	struct code_function *function;
	uint64_t address, opened_ns;
	int fd, faults_fd;
	/* The kernel turns the breakpoint off when @nr_hits reaches @limit. */
	uint64_t nr_hits, limit;
	/* The limit before it was last raised, the time of that, and the hits that may be added. */
	uint64_t old_limit, raised_ns;
	double allowance;
	uint64_t allowed_ns;

	/* A timed breakpoint writes a row at each hit. Any other keeps its hits in @trial. */
	bool is_timed;
	struct step_hit trial[STEPS_TRIAL_HITS], last;
	/* Calls may have been missed since the last hit. */
	bool has_gap;
};

struct sampled_process {
	struct unwinder unwinder;
	size_t nr_threads;
};

struct sampled_thread {
	struct job_thread id;
	struct sampled_process *process;
	struct perf_ring samples, hits;
	uint64_t period_ns;
	/* The thread's time on a CPU when it was last checked for being worth a ring. */
	uint64_t running_ns;
	/* The frames of the last samples in which the thread did not wait. */
	uint32_t recent[STACKS_RECENT];
	uint64_t nr_recent;
	/* The number of such samples, in which older ones count for less. */
	double activity;
	struct breakpoint breakpoints[STEPS_NR_BREAKPOINTS];
	/* The value of the stacks' @choice_serial that the breakpoints were last set for. */
	uint64_t choice_serial;
};

struct step_choice {
	/* This rank has published its choice, or takes that of another. */
	bool leads, follows;
	char text[512];
	uint64_t changed_ns, next_read_ns;
};

struct stacks {
	struct source *source;
	struct thread_set threads;
	struct code_objects objects;
	DECLARE_ARRAY(struct frame, frames);
	/* Maps a caller's frame and a function's number to the frame. */
	struct map frame_numbers;
	/* These have the functions' numbers as their index. */
	DECLARE_ARRAY(uint8_t, roles);
	DECLARE_ARRAY(struct step_candidate, candidates);

	size_t nr_cpus, nr_rings, next_checked;
	uint64_t start_ns, period_ns, nr_samples, nr_lost;
	/*
	 * The time that unwinding has taken, and the samples that it was for, since the last check.
	 */
	uint64_t unwinding_ns, nr_unwound;
	/* The first failure to sample a thread, and the first to set a breakpoint. */
	int sample_error, breakpoint_error;
	bool has_set_breakpoint;

	/* The functions at which the step is timed, of which the first is the latest choice. */
	struct code_function *timed[STEPS_MAX_TIMED];
	uint64_t choice_serial;
	/* The user has named that function, so there is no search. */
	bool is_named;
	struct step_choice choice;
	/* The thread in which functions are tried, or zero. */
	pid_t search_tid;
	uint64_t searched_ns, chosen_ns;
};

static inline const struct frame *stacks_frame(const struct stacks *stacks, uint32_t number)
{
	return &stacks->frames.items[number - 1];
}

/* sampling.c */
void stacks_add_thread(void *stacks, void *thread);
void stacks_drop_thread(void *stacks, void *thread);

/* Unwinds and writes the samples that have come. Returns how long the rings can take more. */
uint64_t stacks_read_samples(struct stacks *stacks, uint64_t now_ns);

/* Returns whether @function is the program's own, as opposed to one of libc, MPI or OpenMP. */
bool stacks_is_own(struct stacks *stacks, const struct code_function *function);

/* step_timer.c */

/* Returns what is known of @function, or null without memory. The result may move. */
struct step_candidate *steps_candidate(struct stacks *stacks, const struct code_function *function);

/* Returns the thread's breakpoint at @function, or with a null @function a free one, or null. */
struct breakpoint *steps_find(struct sampled_thread *thread, const struct code_function *function);

/* Sets a breakpoint for a trial, and returns it, or null if it cannot be set. */
struct breakpoint *steps_try(struct stacks *stacks, struct sampled_thread *thread,
			     struct code_function *function, uint64_t now_ns);
void steps_clear(struct breakpoint *breakpoint);

/* Reads the thread's hits, writes its steps, and moves its breakpoints to the chosen functions. */
void steps_read(struct stacks *stacks, struct sampled_thread *thread, uint64_t now_ns);

/* Returns the function whose steps cover most of the run, or null if none has enough of them. */
const struct code_function *steps_best(const struct stacks *stacks);

/* step_search.c: goes on with the search, and returns how soon it should go on again. */
uint64_t steps_search(struct stacks *stacks, uint64_t now_ns);

/* step_choice.c */

/* Has the step timed at @first, and also at @second unless that is null. */
void steps_choose(struct stacks *stacks, struct code_function *first, struct code_function *second);

/* Takes over the choice of another rank, if there is one. Returns whether this rank follows one. */
bool steps_follow_leader(struct stacks *stacks, uint64_t now_ns);

/* Chooses the one function of the target's first process that @pattern names. */
int steps_choose_named(struct stacks *stacks, const struct pattern *pattern, struct error *error);

/* Removes this rank's published choice. */
void steps_withdraw_choice(const struct stacks *stacks);

#endif /* PERFVAR_RECORD_SOURCES_STACKS_STACKS_H */
