// SPDX-License-Identifier: GPL-2.0-or-later
/* Takes ParTES's series of samples, and searches with them for the shortest measurable interval. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "timers/partes.h"
#include "timers/partes_distance.h"

#define SHORTEST_NS 8
/* Three bisections narrow a factor of 2 to one of 1.09. */
#define BISECTIONS 3
/* The search takes fewer samples of long intervals, so that each probe lasts about this long. */
#define PROBE_BUDGET_NS 1e8
#define MIN_PROBE_SAMPLES 20

/* Times @count gauges of @ns on each member, and pools and sorts the samples in the root. */
static int take_series(struct partes_series *series, struct gauge_timing *timing, double ns,
		       size_t count, struct error *error)
{
	const struct team_member *member = timing->member;
	int err = 0;

	/* The first sample only warms the caches. */
	gauge_timing_measure(timing, ns);
	for (size_t i = 0; i < count; i++)
		series->measured[i] = round(gauge_timing_measure(timing, ns));
	team_pool(member, series->measured, count);

	series->sorted.values.count = 0;
	for (size_t i = 0; !err && !member->rank && i < count * member->size; i++)
		err = sample_add(&series->sorted, series->measured[i]);
	if (!err && !member->rank)
		err = sample_sort(&series->sorted);
	return member->operations->any(member, err) ? error_no_memory(error) : 0;
}

static int prepare(struct partes_series *series, struct gauge_timing *timing,
		   const struct team_member *member, const struct partes_settings *settings,
		   int side, struct error *error)
{
	int err = gauge_timing_open(timing, member, settings->gauge, settings->sides[side].front,
				    settings->sides[side].rear, error);

	if (!err)
		err = gauge_timing_use_timer(timing, settings->timer, error);
	if (!err)
		err = team_allocate(member, &series->rates, 1, error);
	if (err)
		return err;

	*series->rates = 1 / timing->gauge.ns_per_step;
	team_pool(member, series->rates, 1);
	return team_allocate(member, &series->measured, settings->nr_tests, error);
}

int partes_measure(struct partes_series *series, const struct team_member *member,
		   const struct partes_settings *settings, int side, struct error *error)
{
	struct gauge_timing timing;
	int err = prepare(series, &timing, member, settings, side, error);

	if (!err)
		err = take_series(series, &timing, settings->sides[side].ns, settings->nr_tests,
				  error);
	gauge_timing_close(&timing);
	return err;
}

void partes_free(struct partes_series *series)
{
	free(series->measured);
	free(series->sorted.values.items);
	free(series->rates);
}

struct search_state {
	struct partes_search *search;
	const struct partes_settings *settings;
	double tolerance;
	struct gauge_timing timing;
	struct partes_series series;
	struct error *error;
	int err;
};

/* Measures gauges of @ns, and tells all members whether the error is within the tolerance. */
static bool probe(struct search_state *state, double ns)
{
	const struct team_member *member = state->timing.member;
	size_t count = MIN(state->settings->nr_tests,
			   MAX((size_t)(PROBE_BUDGET_NS / ns), MIN_PROBE_SAMPLES));
	double error_ns = INFINITY;
	struct partes_probe *entry;

	if (!state->err)
		state->err = take_series(&state->series, &state->timing, ns, count, state->error);
	if (state->err)
		return false;

	if (!member->rank) {
		error_ns = partes_mean_error(&state->series.sorted, NULL, ns, state->settings);
		entry = array_push(&state->search->probes);
		if (entry)
			*entry = (struct partes_probe){ ns, error_ns };
	}
	return member->operations->any(member, error_ns <= state->tolerance * ns);
}

/*
 * Doubles the interval until it is within the tolerance, and then bisects on a logarithmic scale.
 * At one length, a timer's cost may happen to cancel the time that it misses, so twice the interval
 * must be within the tolerance too. Returns zero if none is.
 */
static double find_shortest(struct search_state *state)
{
	double low_ns, high_ns = SHORTEST_NS;
	bool held = probe(state, high_ns);

	for (;; high_ns *= 2) {
		bool holds;

		if (state->err || 2 * high_ns > PARTES_LONGEST_NS)
			return 0;
		holds = probe(state, 2 * high_ns);
		if (held && holds)
			break;
		held = holds;
	}

	low_ns = high_ns / 2;
	for (int i = 0; i < BISECTIONS; i++) {
		double ns = round(sqrt(low_ns * high_ns));

		*(probe(state, ns) ? &high_ns : &low_ns) = ns;
	}
	return high_ns;
}

static int shortest_first(const void *left, const void *right)
{
	const struct partes_probe *a = left, *b = right;

	return a->ns < b->ns ? -1 : a->ns > b->ns;
}

int partes_search(struct partes_search *search, const struct team_member *member,
		  const struct partes_settings *settings, double tolerance, struct error *error)
{
	struct search_state state = { search, settings, tolerance, .error = error };

	state.err = prepare(&state.series, &state.timing, member, settings, 0, error);
	if (!state.err)
		search->shortest_ns = find_shortest(&state);
	if (search->probes.count)
		qsort(search->probes.items, search->probes.count, sizeof(*search->probes.items),
		      shortest_first);
	gauge_timing_close(&state.timing);
	partes_free(&state.series);
	return state.err;
}
