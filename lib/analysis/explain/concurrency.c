// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Counts the threads that lose time side by side, since such a loss costs the run only once. A
 * thread counts as present from the first to the last of the given calls that it makes.
 */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

struct span {
	uint64_t thread;
	double begin_ns, end_ns;
};

static int by_begin(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return (a->begin_ns > b->begin_ns) - (a->begin_ns < b->begin_ns);
}

static int by_thread(const void *left, const void *right)
{
	const struct span *a = left, *b = right;

	return (a->thread > b->thread) - (a->thread < b->thread);
}

/* Leaves one span for each thread, and returns their number. */
static size_t join_by_thread(struct span *spans, size_t count)
{
	size_t last = 0;

	qsort(spans, count, sizeof(*spans), by_thread);
	for (size_t i = 1; i < count; i++) {
		if (spans[i].thread != spans[last].thread)
			spans[++last] = spans[i];
		spans[last].begin_ns = fmin(spans[last].begin_ns, spans[i].begin_ns);
		spans[last].end_ns = fmax(spans[last].end_ns, spans[i].end_ns);
	}
	return last + 1;
}

double count_concurrent_threads(struct subset calls)
{
	struct span *spans = calloc(calls.count + 1, sizeof(*spans));
	double sum_ns = 0, covered_ns = 0, reached_ns = -INFINITY;
	size_t count = 0;

	if (!spans)
		return NAN;
	array_for_each(at, &calls)
		spans[count++] = (struct span){ (uint64_t)(*at)->rank << 32 | (*at)->tid,
						(*at)->begin_ns, (*at)->begin_ns + length_of(*at) };
	count = join_by_thread(spans, count);

	qsort(spans, count, sizeof(*spans), by_begin);
	for (size_t i = 0; i < count; i++) {
		sum_ns += spans[i].end_ns - spans[i].begin_ns;
		covered_ns += fmax(spans[i].end_ns - fmax(spans[i].begin_ns, reached_ns), 0);
		reached_ns = fmax(reached_ns, spans[i].end_ns);
	}
	free(spans);
	return covered_ns ? sum_ns / covered_ns : 1;
}
