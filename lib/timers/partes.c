// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "timers/partes.h"

#define SHORTEST_NS 8
#define BISECTIONS 3
/* A search takes fewer samples of long intervals. */
#define PROBE_BUDGET_NS 1e8
#define MIN_PROBE_SAMPLES 20

static int take_series(struct partes_series *series, struct gauge_timing *timing, double ns,
		       size_t count, struct error *error)
{
	const struct team_member *member = timing->member;
	int err = 0;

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

double partes_quantile(const struct sample *sorted, uint64_t index, uint64_t nr_quantiles)
{
	return sorted->values.items[index * (sorted->values.count - 1) / (nr_quantiles - 1)];
}

static uint64_t count_kept(const struct partes_settings *settings)
{
	/* 0.29 * 100 is just below 29. */
	return (uint64_t)(settings->kept_share * (double)settings->nr_quantiles + 1e-9);
}

double partes_distance(const struct partes_series series[2], const struct partes_settings *settings)
{
	double sum = 0;

	for (uint64_t i = 0; i < count_kept(settings); i++)
		sum += fabs(partes_quantile(&series[1].sorted, i, settings->nr_quantiles) -
			    partes_quantile(&series[0].sorted, i, settings->nr_quantiles));
	return sum / (double)settings->nr_quantiles;
}

static double midpoint_quantile(const struct sample *sorted, uint64_t index, uint64_t nr_quantiles)
{
	size_t count = MAX(sorted->values.count - 1, 1);

	return sorted->values.items[(2 * index + 1) * count / (2 * nr_quantiles)];
}

/* Of @sorted from @other moved by @gap_ns, or from @gap_ns itself if @other is null. */
static double robust_distance(const struct sample *sorted, const struct sample *other,
			      double gap_ns, const struct partes_settings *settings)
{
	uint64_t nr_kept = MAX(count_kept(settings), 1);
	double sum = 0;

	for (uint64_t i = 0; i < nr_kept; i++)
		sum += fabs(midpoint_quantile(sorted, i, settings->nr_quantiles) - gap_ns -
			    (other ? midpoint_quantile(other, i, settings->nr_quantiles) : 0));
	return sum / (double)nr_kept;
}

double partes_error(const struct partes_series series[2], const struct partes_settings *settings)
{
	return robust_distance(&series[1].sorted, &series[0].sorted,
			       settings->sides[1].ns - settings->sides[0].ns, settings);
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
		error_ns = robust_distance(&state->series.sorted, NULL, ns, state->settings);
		entry = array_push(&state->search->probes);
		if (entry)
			*entry = (struct partes_probe){ ns, error_ns };
	}
	return member->operations->any(member, error_ns <= state->tolerance * ns);
}

/* At one length, a timer's cost may just cancel what it misses; so twice that must hold too. */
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

int partes_search(struct partes_search *search, const struct team_member *member,
		  const struct partes_settings *settings, double tolerance, struct error *error)
{
	struct search_state state = { search, settings, tolerance, .error = error };

	state.err = prepare(&state.series, &state.timing, member, settings, 0, error);
	if (!state.err)
		search->shortest_ns = find_shortest(&state);
	gauge_timing_close(&state.timing);
	partes_free(&state.series);
	return state.err;
}
