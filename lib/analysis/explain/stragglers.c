// SPDX-License-Identifier: GPL-2.0-or-later
/* A node, rank, thread or CPU whose calls are slower than the others' at the same time. */

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MIN_FACTOR 1.25
#define MIN_LOSS 0.002
#define FALSE_ALARMS 1e-3

static uint64_t place_of(const struct sighting *sighting, enum pattern level)
{
	if (level == PATTERN_SLOW_NODE)
		return sighting->host;
	if (level == PATTERN_SLOW_RANK)
		return sighting->writer;
	if (level == PATTERN_SLOW_THREAD)
		return (uint64_t)sighting->writer << 32 | sighting->tid;
	return (uint64_t)sighting->host << 32 | (uint32_t)sighting->cpu;
}

/* Sightings lie in order of time, which each place's then keep. */
static int by_place(const void *left, const void *right, void *level)
{
	const struct sighting *a = *(struct sighting *const *)left,
			      *b = *(struct sighting *const *)right;
	uint64_t here = place_of(a, *(enum pattern *)level),
		 there = place_of(b, *(enum pattern *)level);

	return here != there ? (here > there) - (here < there) : (a > b) - (a < b);
}

/* Moves @place to the next one of those that are @sorted. */
static bool next_place(struct subset *place, struct subset sorted, enum pattern level)
{
	struct sighting **first = place->items ? place->items + place->count : sorted.items;
	struct sighting **end = first;

	while (end < sorted.items + sorted.count &&
	       place_of(*end, level) == place_of(*first, level))
		end++;
	*place = (struct subset){ first, end - first };
	return place->count;
}

static bool is_one_place(struct subset subset, enum pattern level)
{
	array_for_each(at, &subset)
		if (place_of(*at, level) != place_of(*subset.items, level))
			return false;
	return true;
}

static struct subset others_meanwhile(struct inquiry *inquiry, struct subset place,
				      enum pattern level)
{
	const struct sighting *first = *place.items, *last = place.items[place.count - 1];
	struct subset others = { inquiry->spare[1], 0 };

	array_for_each(at, &inquiry->even)
		if (place_of(*at, level) != place_of(first, level) &&
		    (*at)->begin_ns + length_of(*at) >= first->begin_ns &&
		    (*at)->begin_ns <= last->begin_ns + length_of(last))
			others.items[others.count++] = *at;
	return others;
}

static bool stands_out(struct inquiry *inquiry, struct subset place, double usual_ns,
		       size_t nr_places)
{
	size_t nr_slower = 0;

	array_for_each(at, &place)
		nr_slower += length_of(*at) > sqrt(MIN_FACTOR) * usual_ns;
	return 5 * nr_slower >= 4 * place.count &&
	       subset_median_ns(inquiry, place) >= MIN_FACTOR * usual_ns &&
	       gsl_cdf_binomial_Q(nr_slower - 1, 0.5, place.count) <
		       FALSE_ALARMS / (double)nr_places;
}

static void name_place(const struct inquiry *inquiry, struct subset place, struct finding *finding)
{
	const struct sighting *first = *place.items;
	const struct run_writer *writer = &inquiry->run->writers.items[first->writer];

	if (inquiry->run->writers.count > 1)
		finding->host = writer->host;
	if (inquiry->run->writers.count > 1 && is_one_place(place, PATTERN_SLOW_RANK))
		finding->rank = writer->rank;
	if (finding->pattern == PATTERN_SLOW_THREAD)
		finding->tid = first->tid;
	if (is_one_place(place, PATTERN_SLOW_CPU))
		finding->cpu = first->cpu;
}

static void claim(struct inquiry *inquiry, const struct sighting *member, enum pattern level)
{
	array_for_each(at, &inquiry->all)
		(*at)->is_claimed |= place_of(*at, level) == place_of(member, level);
}

static bool find_at(struct inquiry *inquiry, enum pattern level)
{
	struct subset sorted = { inquiry->spare[0], inquiry->even.count }, slowest = { 0 }, others;
	struct subset place = { 0 };
	struct finding finding;
	double most_ns = 0;
	size_t nr_places = 0;

	if (is_one_place(inquiry->even, level))
		return false;
	memcpy(sorted.items, inquiry->even.items, sorted.count * sizeof(void *));
	qsort_r(sorted.items, sorted.count, sizeof(void *), by_place, &level);
	for (; next_place(&place, sorted, level); nr_places++) {
		double ns = place.count >= EXPLAIN_MIN_CALLS ? subset_median_ns(inquiry, place) : 0;

		if (ns > most_ns)
			slowest = place;
		most_ns = fmax(most_ns, ns);
	}
	/* A node with one rank is told of as that rank. */
	if (!slowest.count ||
	    (level == PATTERN_SLOW_NODE && is_one_place(slowest, PATTERN_SLOW_RANK)))
		return false;
	others = others_meanwhile(inquiry, slowest, level);
	if (others.count < EXPLAIN_MIN_CALLS)
		return false;
	finding = finding_of_contrast(inquiry, level, slowest, others);
	if (!stands_out(inquiry, slowest, finding.usual_ns, nr_places))
		return false;

	name_place(inquiry, slowest, &finding);
	for (place = (struct subset){ 0 }; next_place(&place, sorted, level);) {
		if (!stands_out(inquiry, place, finding.usual_ns, nr_places))
			continue;
		finding.nr_others += place.items != slowest.items;
		claim(inquiry, *place.items, level);
	}
	/* One of many is a small part of the sum, though all may wait for it. */
	finding_keep(inquiry, &finding, slowest, MIN_LOSS / (double)nr_places);
	return true;
}

void find_slow_places(struct inquiry *inquiry)
{
	for (int level = PATTERN_SLOW_NODE; level <= PATTERN_SLOW_CPU; level++)
		if (find_at(inquiry, level))
			return;
}
