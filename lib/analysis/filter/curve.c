// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Makes curves from samples, looks up their quantiles and probabilities, and reduces them to fewer
 * knots.
 */

#include <gsl/gsl_cdf.h>
#include <math.h>
#include <string.h>
#include <sys/param.h>

#include "analysis/filter/curve.h"

/* A piece skips at most one in this many of all values. */
#define BULK_PIECES 3000
/* In the tails, a piece skips at most one in this many of the values that lie beyond it. */
#define TAIL_DIVISOR 8
/* A repeated value is spread over at least this width, since a curve cannot be vertical. */
#define MIN_WIDTH_NS 0.01
#define MAX_GAPS 4096
/* With a smaller share of repeats, a sample shows no step. */
#define MIN_REPEATS 0.01
/*
 * The step is this quantile of the gaps. The median would not do: a step that is no whole number of
 * nanoseconds gives readings that are rounded both ways, which makes every other gap tiny.
 */
#define STEP_QUANTILE 0.7
/* A piece is split only if it misses the fine curve by this many standard deviations. */
#define MIN_BEND 1.2
#define DISTANCE_QUANTILES 1000

void curve_add(struct curve *curve, double x, double p)
{
	struct knot *last = curve->count ? &curve->knots[curve->count - 1] : NULL;

	if (!last || (x > last->x && curve->count < CURVE_MAX_KNOTS - CURVE_MAX_COARSE_KNOTS))
		curve->knots[curve->count++] = (struct knot){ x, last ? fmax(p, last->p) : 0 };
	else if (curve->count > 1)
		last->p = fmax(p, last->p);
}

static size_t end_of_ties(const double *sorted, size_t count, size_t rank)
{
	double value = sorted[rank];

	while (rank < count && sorted[rank] == value)
		rank++;
	return rank;
}

double curve_find_step(const struct sample *sample)
{
	const double *sorted = sample->values.items;
	size_t count = sample->values.count;
	struct {
		double width, weight;
	} gaps[MAX_GAPS];
	size_t nr_gaps = 0, before = 0;
	double total = 0, step = 0;

	/* A gap counts if the values on both of its sides repeat, and the rarer one weighs it. */
	for (size_t rank = 0, end; rank < count && nr_gaps < MAX_GAPS; rank = end) {
		end = end_of_ties(sorted, count, rank);
		if (MIN(before, end - rank) > 1) {
			gaps[nr_gaps].width = sorted[rank] - sorted[rank - 1];
			gaps[nr_gaps].weight = (double)MIN(before, end - rank) - 1;
			total += gaps[nr_gaps++].weight;
		}
		before = end - rank;
	}
	if (total < MIN_REPEATS * (double)MIN(count, MAX_GAPS))
		return 0;

	/*
	 * This finds the weighted quantile of the gaps. There are few different widths, so it
	 * passes them from the smallest up, and needs no sorting.
	 */
	for (double passed = 0; passed < STEP_QUANTILE * total;) {
		double next = INFINITY;

		for (size_t i = 0; i < nr_gaps; i++)
			if (gaps[i].width > step && gaps[i].width < next)
				next = gaps[i].width;
		step = next;
		for (size_t i = 0; i < nr_gaps; i++)
			passed += gaps[i].width == step ? gaps[i].weight : 0;
	}
	return step;
}

/*
 * Adds the value at @rank, with all that equal it, and returns the rank after the last of them.
 * With no @step, a value that occurs once is a single knot in the middle of its rank. Other values,
 * and those at the two ends, are a ramp of the width @step.
 */
static size_t add_value(struct curve *curve, const struct sample *sample, double step, size_t rank)
{
	const double *sorted = sample->values.items;
	size_t first = rank, end = end_of_ties(sorted, sample->values.count, rank);
	double x = sorted[rank], count = (double)sample->values.count;
	double below = fmax(step, MIN_WIDTH_NS + fabs(x) * 1e-14), above = below;

	while (first && sorted[first - 1] == x)
		first--;
	if (step == 0 && first + 1 == end && first && end < sample->values.count) {
		curve_add(curve, x, ((double)first + 0.5) / count);
		return end;
	}

	/* The ramps of neighbours meet, also if rounding has moved the two a little apart. */
	if (first && x - sorted[first - 1] < 1.5 * below)
		below = x - sorted[first - 1];
	if (end < sample->values.count && sorted[end] - x < 1.5 * above)
		above = sorted[end] - x;
	curve_add(curve, (x + (x - below)) / 2, (double)first / count);
	curve_add(curve, (x + (x + above)) / 2, (double)end / count);
	return end;
}

/*
 * Looks for a gap between neighbours that spans over half the way from the value at @first - 1 to
 * that at @last. Returns the rank after that gap, or @last if there is none.
 */
static size_t find_gap(const double *sorted, size_t first, size_t last)
{
	double half = (sorted[last] - sorted[first - 1]) / 2;

	while (first < last && sorted[first] - sorted[first - 1] <= half)
		first++;
	return first;
}

void curve_from_sample(struct curve *curve, const struct sample *sample, double step)
{
	const double *sorted = sample->values.items;
	size_t count = sample->values.count, done;

	curve->count = 0;
	for (done = add_value(curve, sample, step, 0); done < count;) {
		size_t skip = MIN(MIN(done, count - 1 - done) / TAIL_DIVISOR, count / BULK_PIECES);
		size_t next = done + skip, gap = find_gap(sorted, done, next);

		/* A piece must not fill a gap with probability, so both sides of one get knots. */
		if (gap > done && sorted[gap] - sorted[gap - 1] > (sorted[next] - sorted[done]) / 2)
			add_value(curve, sample, step, gap - 1);
		if (gap < next && sorted[gap] < sorted[next])
			add_value(curve, sample, step, gap);
		done = add_value(curve, sample, step, next);
	}
}

/*
 * Returns the knot that ends the piece in which @value lies: the first, after the curve's start,
 * whose @p (with @by_share) or @x is at least @value, or else the last.
 */
static const struct knot *find_knot(const struct curve *curve, bool by_share, double value)
{
	size_t low = 1, high = curve->count - 1;

	while (low < high) {
		const struct knot *middle = &curve->knots[(low + high) / 2];

		if ((by_share ? middle->p : middle->x) < value)
			low = (low + high) / 2 + 1;
		else
			high = (low + high) / 2;
	}
	return &curve->knots[low];
}

static double x_between(const struct knot *a, const struct knot *b, double p)
{
	return b->p > a->p ? a->x + (b->x - a->x) * (p - a->p) / (b->p - a->p) : a->x;
}

static double p_between(const struct knot *a, const struct knot *b, double x)
{
	return a->p + (b->p - a->p) * (x - a->x) / (b->x - a->x);
}

double curve_quantile(const struct curve *curve, double p)
{
	const struct knot *knot = find_knot(curve, true, p);

	return x_between(knot - 1, knot, fmin(fmax(p, 0), 1));
}

double curve_share_below(const struct curve *curve, double x)
{
	const struct knot *knot = find_knot(curve, false, x);

	return fmin(fmax(p_between(knot - 1, knot, x), 0), 1);
}

double curve_next_knot(const struct curve *curve, double x)
{
	return find_knot(curve, false, nextafter(x, INFINITY))->x;
}

struct bend {
	double size;
	const struct knot *at;
};

/*
 * Finds the knot of @fine that is furthest in probability from the straight piece that starts at
 * @from. The bend's size is that distance as a count of samples, over the standard deviation of the
 * piece's count, which is about the count's square root.
 */
static struct bend find_bend(const struct curve *fine, const struct knot *from, double sample_size)
{
	const struct knot *to = from + 1, *knot = find_knot(fine, false, from->x);
	struct bend bend = { 0 };

	for (; knot->x < to->x; knot++) {
		double distance = fabs(knot->p - p_between(from, to, knot->x));

		if (knot->x > from->x && distance > bend.size)
			bend = (struct bend){ distance, knot };
	}
	bend.size *= sample_size / sqrt(1 + sample_size * (to->p - from->p));
	return bend;
}

/* Splits the piece with the largest bend, again and again, while such bends are significant. */
static void split_bends(struct curve *coarse, const struct curve *fine,
			struct coarsening coarsening)
{
	struct bend bends[CURVE_MAX_COARSE_KNOTS] = { { 0 } };
	struct knot *knots = coarse->knots;

	for (size_t i = 0; i + 1 < coarse->count; i++)
		bends[i] = find_bend(fine, &knots[i], coarsening.sample_size);

	while (coarsening.extra--) {
		size_t worst = 0, after;

		for (size_t i = 1; i + 1 < coarse->count; i++)
			if (bends[i].size > bends[worst].size)
				worst = i;
		if (bends[worst].size < MIN_BEND || !bends[worst].at)
			return;

		after = coarse->count++ - worst - 1;
		memmove(&knots[worst + 2], &knots[worst + 1], after * sizeof(*knots));
		memmove(&bends[worst + 2], &bends[worst + 1], (after - 1) * sizeof(*bends));
		knots[worst + 1] = *bends[worst].at;
		bends[worst] = find_bend(fine, &knots[worst], coarsening.sample_size);
		bends[worst + 1] = find_bend(fine, &knots[worst + 1], coarsening.sample_size);
	}
}

void curve_coarsen(struct curve *coarse, const struct curve *fine, struct coarsening coarsening)
{
	double max_z = -gsl_cdf_ugaussian_Pinv(fmin(coarsening.tail, 0.25));
	const struct knot *last = &fine->knots[fine->count - 1];

	coarse->count = 0;
	curve_add(coarse, fine->knots->x, 0);
	for (size_t i = 0; i + 1 < coarsening.even; i++) {
		double z = max_z * (2 * (double)i / (double)(coarsening.even - 2) - 1);
		struct knot knot = { .p = gsl_cdf_ugaussian_P(z) };

		if (coarsening.uses_only_knots)
			knot = *find_knot(fine, true, knot.p);
		else
			knot.x = curve_quantile(fine, knot.p);
		if (knot.x < last->x &&
		    knot.p - coarse->knots[coarse->count - 1].p >= coarsening.tail * 0.99)
			curve_add(coarse, knot.x, knot.p);
	}
	curve_add(coarse, last->x, 1);
	split_bends(coarse, fine, coarsening);
}

static bool is_straight(const struct knot *from, const struct knot *to, double tolerance)
{
	for (const struct knot *knot = from + 1; knot < to; knot++)
		if (fabs(knot->x - x_between(from, to, knot->p)) > tolerance)
			return false;
	return true;
}

void curve_thin(struct curve *curve, double tolerance)
{
	/* Testing a piece takes time for each knot that it replaces, so their number is limited. */
	const size_t longest = 64;
	size_t kept = 1;

	for (size_t from = 0, to; from + 1 < curve->count; from = to) {
		to = from + 1;
		while (to + 1 < curve->count && to - from < longest &&
		       is_straight(&curve->knots[from], &curve->knots[to + 1], tolerance))
			to++;
		curve->knots[kept++] = curve->knots[to];
	}
	curve->count = kept;
}

double curve_distance(const struct curve *a, const struct curve *b, double from, double to)
{
	double sum = 0;

	for (int i = 0; i < DISTANCE_QUANTILES; i++) {
		double p = from + (to - from) * (i + 0.5) / DISTANCE_QUANTILES;

		sum += fabs(curve_quantile(a, p) - curve_quantile(b, p));
	}
	return sum / DISTANCE_QUANTILES;
}
