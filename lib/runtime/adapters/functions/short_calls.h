/* SPDX-License-Identifier: MIT */
/* Decides which functions are so short, and called so often, that timing them distorts the run. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_SHORT_CALLS_H
#define PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_SHORT_CALLS_H

#include <stdbool.h>
#include <stdint.h>

/* Each thread takes the length of one in this many calls of a function. */
#define SHORT_CALLS_PERIOD 64
/* A function is judged after this many samples, which stand for at least 10,000 calls. */
#define SHORT_CALLS_SAMPLES 160

/* The samples of one region since it was last judged. */
struct short_calls {
	uint64_t nr_samples, cycles;
	uint64_t since_cycles, since_ns;
	bool are_too_short;
};

/* This array is indexed by region. */
extern struct short_calls short_calls[];

/* Starts to collect samples anew. */
void short_calls_start(struct short_calls *calls);

/* Sets @are_too_short if they are, and starts anew. */
void short_calls_judge(struct short_calls *calls);

#endif /* PERFVAR_RUNTIME_ADAPTERS_FUNCTIONS_SHORT_CALLS_H */
