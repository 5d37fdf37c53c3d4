// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "timers/partes.h"

#define SHORTEST_NS 8
#define BISECTIONS 3
/* A search takes fewer samples of long intervals. */
#define PROBE_NS 1e8
#define FEWEST_TESTS 20

static int take_series(struct partes_series *series, struct stopwatch *watch, double ns,
		       size_t count, struct error *error)
{
	const struct member *member = watch->member;
	int err = 0;

	stopwatch_measure(watch, ns);
	for (size_t i = 0; i < count; i++)
		series->measured[i] = round(stopwatch_measure(watch, ns));
	stopwatch_pool(member, series->measured, count);

	series->sorted.values.count = 0;
	for (size_t i = 0; !err && !member->rank && i < count * member->size; i++)
		err = sample_add(&series->sorted, series->measured[i]);
	if (!err && !member->rank)
		err = sample_sort(&series->sorted);
	return member->operations->any(member, err) ? error_no_memory(error) : 0;
}

static int prepare(struct partes_series *series, struct stopwatch *watch,
		   const struct member *member, const struct partes_settings *settings, int side,
		   struct error *error)
{
	int err = stopwatch_open(watch, member, settings->gauge, settings->sides[side].front,
				 settings->sides[side].rear, error);

	if (!err)
		err = stopwatch_use_timer(watch, settings->timer, error);
	if (!err)
		err = stopwatch_allocate(member, &series->rates, 1, error);
	if (err)
		return err;

	*series->rates = 1 / watch->gauge.ns_per_step;
	stopwatch_pool(member, series->rates, 1);
	return stopwatch_allocate(member, &series->measured, settings->nr_tests, error);
}

int partes_measure(struct partes_series *series, const struct member *member,
		   const struct partes_settings *settings, int side, struct error *error)
{
	struct stopwatch watch;
	int err = prepare(series, &watch, member, settings, side, error);

	if (!err)
		err = take_series(series, &watch, settings->sides[side].ns, settings->nr_tests,
				  error);
	stopwatch_close(&watch);
	return err;
}

void partes_free(struct partes_series *series)
{
	free(series->measured);
	free(series->sorted.values.items);
	free(series->rates);
}

double partes_tile(const struct sample *sorted, uint64_t index, uint64_t nr_tiles)
{
	return sorted->values.items[index * (sorted->values.count - 1) / (nr_tiles - 1)];
}

static uint64_t kept_tiles(const struct partes_settings *settings)
{
	/* 0.29 * 100 is just below 29. */
	return (uint64_t)(settings->kept * (double)settings->nr_tiles + 1e-9);
}

double partes_distance(const struct partes_series series[2], const struct partes_settings *settings)
{
	double sum = 0;

	for (uint64_t i = 0; i < kept_tiles(settings); i++)
		sum += fabs(partes_tile(&series[1].sorted, i, settings->nr_tiles) -
			    partes_tile(&series[0].sorted, i, settings->nr_tiles));
	return sum / (double)settings->nr_tiles;
}

static double robust_tile(const struct sample *sorted, uint64_t index, uint64_t nr_tiles)
{
	size_t count = MAX(sorted->values.count - 1, 1);

	return sorted->values.items[(2 * index + 1) * count / (2 * nr_tiles)];
}

/* Of @sorted from @other moved by @gap_ns, or from @gap_ns itself if @other is null. */
static double robust_distance(const struct sample *sorted, const struct sample *other,
			      double gap_ns, const struct partes_settings *settings)
{
	uint64_t tiles = MAX(kept_tiles(settings), 1);
	double sum = 0;

	for (uint64_t i = 0; i < tiles; i++)
		sum += fabs(robust_tile(sorted, i, settings->nr_tiles) - gap_ns -
			    (other ? robust_tile(other, i, settings->nr_tiles) : 0));
	return sum / (double)tiles;
}

double partes_error(const struct partes_series series[2], const struct partes_settings *settings)
{
	return robust_distance(&series[1].sorted, &series[0].sorted,
			       settings->sides[1].ns - settings->sides[0].ns, settings);
}

struct searcher {
	struct partes_search *search;
	const struct partes_settings *settings;
	double tolerance;
	struct stopwatch watch;
	struct partes_series series;
	struct error *error;
	int err;
};

static bool probe(struct searcher *searcher, double ns)
{
	const struct member *member = searcher->watch.member;
	size_t count = MIN(searcher->settings->nr_tests,
			   MAX((size_t)(PROBE_NS / ns), FEWEST_TESTS));
	double error_ns = INFINITY;
	struct partes_probe *entry;

	if (!searcher->err)
		searcher->err = take_series(&searcher->series, &searcher->watch, ns, count,
					    searcher->error);
	if (searcher->err)
		return false;

	if (!member->rank) {
		error_ns = robust_distance(&searcher->series.sorted, NULL, ns, searcher->settings);
		entry = array_push(&searcher->search->probes);
		if (entry)
			*entry = (struct partes_probe){ ns, error_ns };
	}
	return member->operations->any(member, error_ns <= searcher->tolerance * ns);
}

/* At one length, a timer's cost may just cancel what it misses; so twice that must hold too. */
static double find_shortest(struct searcher *searcher)
{
	double low_ns, high_ns = SHORTEST_NS;
	bool held = probe(searcher, high_ns);

	for (;; high_ns *= 2) {
		bool holds;

		if (searcher->err || 2 * high_ns > PARTES_LONGEST_NS)
			return 0;
		holds = probe(searcher, 2 * high_ns);
		if (held && holds)
			break;
		held = holds;
	}

	low_ns = high_ns / 2;
	for (int i = 0; i < BISECTIONS; i++) {
		double ns = round(sqrt(low_ns * high_ns));

		*(probe(searcher, ns) ? &high_ns : &low_ns) = ns;
	}
	return high_ns;
}

int partes_search(struct partes_search *search, const struct member *member,
		  const struct partes_settings *settings, double tolerance, struct error *error)
{
	struct searcher searcher = { search, settings, tolerance, .error = error };

	searcher.err = prepare(&searcher.series, &searcher.watch, member, settings, 0, error);
	if (!searcher.err)
		search->shortest_ns = find_shortest(&searcher);
	stopwatch_close(&searcher.watch);
	partes_free(&searcher.series);
	return searcher.err;
}
