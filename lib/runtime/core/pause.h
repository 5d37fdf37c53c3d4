/* SPDX-License-Identifier: MIT */
/*
 * The library sometimes has work of its own to do while calls are open: it grows the ring, wakes
 * the recorder, or times a gauge. The time, noise and counts of that work are not the program's,
 * so they are taken out of those calls.
 */
#ifndef PERFVAR_RUNTIME_CORE_PAUSE_H
#define PERFVAR_RUNTIME_CORE_PAUSE_H

#include "writer.h"

struct perfvar_pause {
	struct perfvar_call_start totals;
	uint64_t start_ns;
};

/*
 * Pauses may nest. perfvar_pause_end() returns the length in nanoseconds of an outermost pause, and
 * zero for an inner one.
 */
void perfvar_pause_begin(struct perfvar_writer *writer, struct perfvar_pause *pause);
uint64_t perfvar_pause_end(struct perfvar_writer *writer, const struct perfvar_pause *pause);

#endif /* PERFVAR_RUNTIME_CORE_PAUSE_H */
