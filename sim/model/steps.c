// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Keeps the measured steps as an empirical distribution, and finds the maximum of N draws from it.
 */

#include <gsl/gsl_randist.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "sim/model/steps.h"

/* Steps of similar length are merged into groups, so that the work has a bound. */
#define MAX_GROUPS 4096
/* The longest steps decide how slow a large job is, so about this many are not merged. */
#define NR_UNGROUPED 1024
/* For a job with more steps than this, their sum is drawn at once from a gamma distribution. */
#define MAX_DRAWN_SINGLY 32
#define CACHE_SIZE 4093
#define NEGLIGIBLE 1e-17

struct group {
	double length_s, count;
	/* The probability that a step is no longer than this group's, and its logarithm. */
	double at_most, log_at_most;
};

/* The mean and the variance of the longest of @nr_tasks steps. */
struct longest {
	uint32_t nr_tasks;
	double mean_s, variance;
};

struct steps {
	size_t count;
	double mean_s;
	struct group groups[MAX_GROUPS];
	struct longest cache[CACHE_SIZE];
};

struct steps *steps_new(const double *sorted_s, size_t count)
{
	struct steps *steps = calloc(1, sizeof(*steps));
	/* Each group takes this share of the remaining steps, so later groups are smaller. */
	double share = log(fmax((double)count / NR_UNGROUPED, 1)) / (MAX_GROUPS - NR_UNGROUPED - 1);

	if (!steps)
		return NULL;
	for (size_t next = 0; next < count;) {
		struct group *group = &steps->groups[steps->count++];
		size_t left = count - next, size = 1;

		if (left > MAX_GROUPS - steps->count + 1)
			size = (size_t)ceil(share * (double)left);
		for (size_t end = next + size; next < end; next++)
			group->length_s += sorted_s[next] / (double)size;
		group->count = (double)size;
	}
	steps_resample(steps, NULL);
	return steps;
}

void steps_free(struct steps *steps)
{
	free(steps);
}

/*
 * This is the Bayesian bootstrap. Each step gets an exponentially distributed weight, so the weight
 * of a group of n steps is a gamma variate of shape n.
 */
void steps_resample(struct steps *steps, gsl_rng *random)
{
	struct group *end = steps->groups + steps->count;
	double sum = 0, sum_s = 0;

	for (struct group *group = steps->groups; group < end; group++) {
		double weight = random ? gsl_ran_gamma(random, group->count, 1) : group->count;

		sum += weight;
		sum_s += weight * group->length_s;
		group->at_most = sum;
	}
	for (struct group *group = steps->groups; group < end; group++) {
		group->at_most /= sum;
		group->log_at_most = log(group->at_most);
	}
	steps->mean_s = sum_s / sum;
	memset(steps->cache, 0, sizeof(steps->cache));
}

double steps_mean_s(const struct steps *steps)
{
	return steps->mean_s;
}

/* If one step is at most x with the probability F(x), then the longest of N is with F(x)^N. */
static const struct longest *longest_of(struct steps *steps, uint32_t nr_tasks)
{
	struct longest *longest = &steps->cache[nr_tasks % CACHE_SIZE];
	double at_most = 1, sum = 0, squares = 0;

	if (longest->nr_tasks == nr_tasks)
		return longest;
	for (size_t i = steps->count; i-- && at_most > NEGLIGIBLE;) {
		double shorter = i ? exp(nr_tasks * steps->groups[i - 1].log_at_most) : 0;
		double length_s = steps->groups[i].length_s;

		sum += (at_most - shorter) * length_s;
		squares += (at_most - shorter) * length_s * length_s;
		at_most = shorter;
	}
	*longest = (struct longest){ nr_tasks, sum, squares - sum * sum };
	return longest;
}

double steps_slowdown(struct steps *steps, uint32_t nr_tasks)
{
	return longest_of(steps, nr_tasks)->mean_s / steps->mean_s;
}

/* Draws from F(x)^N by inversion, with a binary search for the group. */
static double draw_longest_s(const struct steps *steps, gsl_rng *random, uint32_t nr_tasks)
{
	double log_chance = log(gsl_rng_uniform_pos(random)) / nr_tasks;
	size_t low = 0, high = steps->count - 1;

	while (low < high) {
		size_t middle = (low + high) / 2;

		if (steps->groups[middle].log_at_most < log_chance)
			low = middle + 1;
		else
			high = middle;
	}
	return steps->groups[low].length_s;
}

double steps_draw_slowdown(struct steps *steps, gsl_rng *random, uint32_t nr_tasks, double run_s)
{
	double nr_steps = fmax(rint(run_s / steps->mean_s), 1), sum_s = 0;
	const struct longest *longest;

	if (nr_steps <= MAX_DRAWN_SINGLY) {
		for (int i = 0; i < (int)nr_steps; i++)
			sum_s += draw_longest_s(steps, random, nr_tasks);
		return sum_s / nr_steps / steps->mean_s;
	}

	longest = longest_of(steps, nr_tasks);
	if (longest->variance <= 1e-12 * longest->mean_s * longest->mean_s)
		return longest->mean_s / steps->mean_s;
	sum_s = gsl_ran_gamma(random,
			      nr_steps * longest->mean_s * longest->mean_s / longest->variance,
			      longest->variance / longest->mean_s);
	return sum_s / nr_steps / steps->mean_s;
}
