// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Draws a bounded sample of each region's calls. A call's chance grows with its time above the
 * median, so that sums of that time are close to exact, and large outliers are not missed.
 */

#include <math.h>
#include <stdlib.h>

#include "analysis/explain/explain.h"

/* These budgets are for the uniform subsample. A region gets as many again for its slow calls. */
#define RUN_BUDGET 400000
#define MIN_REGION_BUDGET 200
#define MAX_REGION_BUDGET 30000
#define MIN_RANK_BUDGET 30
/* If the samples of a run would take more memory than this, they all shrink in proportion. */
#define MAX_SAMPLE_BYTES 70e6
/* Sorting and explaining the sample of one region takes this much more for each of its calls. */
#define SCRATCH_BYTES 72
#define MAX_COUNTS 2000000

struct sampling_rates {
	/* A call's chance is @uniform, plus @per_ns for each nanosecond above @typical_ns. */
	double uniform, per_ns, typical_ns;
	/* A call that is longer than this is always taken. */
	uint64_t outlier_ns;
};

struct call_sampler {
	struct accumulator accumulator;
	struct summary *summary;
	struct diagnosis *diagnosis;
	/* The rates by region. */
	struct sampling_rates *rates;
	/* The calls so far of each region, for each thread of @rank, and those threads' indices. */
	const struct run_rank *rank;
	DECLARE_ARRAY(uint32_t, counts);
	struct map threads;
	/* The index in run.region_events for FIELD_CYCLES and each field after it, or -1. */
	int events[NR_FIELDS - FIELD_CYCLES];
	uint64_t random;
};

static float noise_count(const struct call_details *details, size_t kind)
{
	return details_count_noise(details, kind) ? (float)details->noise[kind].count : NAN;
}

static void set_values(const struct call_sampler *sampler, float *values,
		       const struct call_details *details)
{
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
		values[kind] = (float)details->noise[kind].ns;
	values[FIELD_FAULTS] = noise_count(details, PERFVAR_NOISE_PAGE_FAULT);
	values[FIELD_MIGRATIONS] = noise_count(details, PERFVAR_NOISE_MIGRATION);
	values[FIELD_FREQUENCY_CHANGES] = noise_count(details, PERFVAR_NOISE_FREQUENCY);
	for (size_t i = 0; i < ARRAY_SIZE(sampler->events); i++) {
		struct count count = { 0 };

		if (sampler->events[i] >= 0)
			count = details_event_count(details, sampler->events[i]);
		/* A count that is scaled up follows the time, and so would seem to explain it. */
		values[FIELD_CYCLES + i] = count.known && count.coverage_ppm == PPM ?
						   (float)count.value :
						   NAN;
	}
}

static int keep_call(const struct call_sampler *sampler, const struct item *item,
		     const struct call *call, uint32_t number, double chance, bool is_uniform)
{
	struct sampled_call *kept = array_push(&sampler->diagnosis->regions[call->region].calls);
	const struct run *run = &sampler->summary->run;
	struct call_details details;

	if (!kept)
		return -ENOMEM;
	*kept = (struct sampled_call){
		.begin_ns = (double)run_time_ns(run, item->rank, call->begin_ns),
		.values[FIELD_LENGTH] = (float)call->length_ns,
		.span_ns = (float)(call->end_ns - call->begin_ns),
		.number = number,
		.weight = (float)(1 / fmin(chance, 1)),
		.rank = run_rank_index(run, item->rank),
		.host = sampler->diagnosis->hosts[run_rank_index(run, item->rank)],
		.tid = item->tid,
		.cpu = call->begin_cpu,
		.thread = TIMELINE_NO_THREAD,
		.partner = TIMELINE_NO_THREAD,
		.waited_in = RUN_UNKNOWN,
		.partner_cause = CAUSE_UNEXPLAINED,
		.cause = CAUSE_UNEXPLAINED,
		.is_uniform = is_uniform,
	};
	details_of_call(&details, item, call);
	set_values(sampler, kept->values, &details);
	return 0;
}

/* Returns the thread's counts of calls by region, or null without memory. */
static uint32_t *counts_of(struct call_sampler *sampler, const struct item *item)
{
	size_t nr_regions = sampler->summary->regions.count;
	uint64_t key = (uint64_t)item->pid << 32 | item->tid;
	ssize_t first;

	/* A job that keeps starting threads starts its counts afresh, which bounds their memory. */
	if (item->rank != sampler->rank || sampler->counts.count > MAX_COUNTS) {
		sampler->rank = item->rank;
		sampler->counts.count = 0;
		map_free(&sampler->threads);
	}
	first = map_get_number(&sampler->threads, key);
	if (first != MAP_ABSENT)
		return sampler->counts.items + first;
	if (map_put_number(&sampler->threads, key, sampler->counts.count))
		return NULL;
	return array_extend(&sampler->counts, nr_regions);
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct call_sampler *sampler = container_of(accumulator, struct call_sampler, accumulator);
	uint32_t *counts = counts_of(sampler, item);
	uint64_t random = sampler->random;

	if (!counts)
		return -ENOMEM;
	array_for_each(call, &item->calls) {
		const struct sampling_rates *rates = &sampler->rates[call->region];
		double above_ns = (double)(int64_t)call->length_ns - rates->typical_ns;
		/* Half of the calls are above the median, so a branch on that would be slow. */
		double chance = rates->uniform + (above_ns + fabs(above_ns)) / 2 * rates->per_ns;
		uint32_t number = counts[call->region]++;
		double draw;

		/* The seed is fixed, so that a run always gets the same report. */
		random = random * 6364136223846793005ULL + 1442695040888963407ULL;
		draw = (double)(int64_t)(random >> 11) * 0x1p-53;
		if (call->length_ns > rates->outlier_ns)
			chance = 1;
		if (draw < chance &&
		    keep_call(sampler, item, call, number, chance, draw < rates->uniform))
			return -ENOMEM;
	}
	sampler->random = random;
	return 0;
}

/* Returns the run's event with the first of @names that it has, other than in kernel mode only. */
static int find_event(const struct run *run, const char *const *names)
{
	for (; *names; names++)
		for (size_t i = 0; i < run->nr_region_events; i++)
			if (!strncasecmp(run->region_events[i].name, *names, strlen(*names)) &&
			    strcspn(run->region_events[i].name, ":") == strlen(*names) &&
			    !strstr(run->region_events[i].name, ":k"))
				return (int)i;
	return -1;
}

static void find_events(struct call_sampler *sampler)
{
	static const char *const names[][7] = {
		{ "cycles", "cpu-cycles", "PAPI_TOT_CYC" },
		{ "instructions", "PAPI_TOT_INS" },
		{ "llc-misses", "LLC-load-misses", "PAPI_L3_TCM", "cache-misses", "PAPI_L2_TCM",
		  "L1-dcache-load-misses" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		sampler->events[i] = find_event(&sampler->summary->run, names[i]);
}

static int number_hosts(struct call_sampler *sampler)
{
	const struct run *run = &sampler->summary->run;
	struct map firsts = { 0 };
	int err = 0;

	for (size_t i = 0; !err && i < run->ranks.count; i++) {
		const char *host = run->ranks.items[i].host;

		if (map_get(&firsts, host) == MAP_ABSENT)
			err = map_put(&firsts, host, i);
		sampler->diagnosis->hosts[i] = map_get(&firsts, host);
	}
	map_free(&firsts);
	return err;
}

/* Returns the least budget that gives each rank enough calls to show that it is slow. */
static double ranks_budget(const struct summary *summary)
{
	return MIN_RANK_BUDGET * (double)summary->run.ranks.count;
}

static double region_budget(const struct summary *summary)
{
	return fmax(fmin(MAX_REGION_BUDGET, (double)RUN_BUDGET / (double)summary->regions.count),
		    fmax(MIN_REGION_BUDGET, ranks_budget(summary)));
}

static uint64_t outlier_ns_of(const struct distribution *shape)
{
	return (uint64_t)fmin(fmin(2 * shape->p99, (shape->p99 + (double)shape->max) / 2), 0x1p63);
}

/* The count may be too high by the calls of one bin, which does no harm here. */
static double count_outliers(struct region_summary *region)
{
	double bound_ns = (double)outlier_ns_of(&region->distribution) + 1;

	return fmin((double)(region_recorded(region) - lengths_below(&region->lengths, bound_ns)),
		    0.01 * (double)region_recorded(region));
}

/* Returns the factor by which the samples must shrink to stay within their limit together. */
static double find_scale(struct summary *summary)
{
	double budget = region_budget(summary), total = 0, largest = 0;

	array_for_each(region, &summary->regions) {
		double count = (double)region_recorded(region);

		if (count)
			count = fmin(count, budget + fmin(budget, MAX_REGION_BUDGET) +
						    count_outliers(region));
		total += count;
		largest = fmax(largest, count);
	}
	return fmin(MAX_SAMPLE_BYTES /
			    (total * sizeof(struct sampled_call) + largest * SCRATCH_BYTES + 1),
		    1);
}

static struct sampling_rates rates_of(const struct summary *summary, struct region_summary *region,
				      double scale)
{
	const struct distribution *shape = &region->distribution;
	double budget = region_budget(summary), nr_calls = (double)region_recorded(region);
	struct sampling_rates rates = {
		.uniform = fmax(scale * budget, ranks_budget(summary)) / fmax(nr_calls, 1),
		.per_ns = scale * fmin(budget, MAX_REGION_BUDGET) /
			  fmax((double)shape->excess_ns, 1),
		.typical_ns = shape->median,
		.outlier_ns = outlier_ns_of(shape),
	};

	/*
	 * Only the longest outliers are then certain, and the others are drawn as any slow call is.
	 */
	if (scale < 1 && nr_calls)
		rates.outlier_ns = lengths_bound_top(&region->lengths,
						     (uint64_t)(scale * count_outliers(region)));
	return rates;
}

static int by_time(const void *left, const void *right)
{
	const struct sampled_call *a = left, *b = right;

	return (a->begin_ns > b->begin_ns) - (a->begin_ns < b->begin_ns);
}

static int draw_samples(struct call_sampler *sampler)
{
	struct summary *summary = sampler->summary;
	struct explanation *explanations = sampler->diagnosis->regions;
	double scale = find_scale(summary);
	int err;

	for (size_t i = 0; i < summary->regions.count; i++) {
		struct region_summary *region = &summary->regions.items[i];

		sampler->rates[i] = rates_of(summary, region, scale);
		explanations[i].typical_ns = region->distribution.median;
		explanations[i].excess_ns = (double)region->distribution.excess_ns;
	}
	find_events(sampler);
	err = number_hosts(sampler) ?: run_rescan(&summary->run, NULL, &sampler->accumulator);

	for (size_t i = 0; !err && i < summary->regions.count; i++)
		if (explanations[i].calls.count)
			qsort(explanations[i].calls.items, explanations[i].calls.count,
			      sizeof(struct sampled_call), by_time);
	return err;
}

int diagnosis_sample(struct diagnosis *diagnosis, struct summary *summary)
{
	struct call_sampler sampler = { { ITEM_CALLS, take }, summary, diagnosis };
	size_t count = summary->regions.count;
	int err = -ENOMEM;

	*diagnosis = (struct diagnosis){ 0 };
	if (!count)
		return 0;

	diagnosis->regions = calloc(count, sizeof(*diagnosis->regions));
	sampler.rates = calloc(count, sizeof(*sampler.rates));
	diagnosis->hosts = calloc(summary->run.ranks.count, sizeof(*diagnosis->hosts));
	if (diagnosis->regions && sampler.rates && diagnosis->hosts) {
		diagnosis->nr_regions = count;
		err = draw_samples(&sampler);
	}
	free(sampler.rates);
	free(sampler.counts.items);
	map_free(&sampler.threads);
	return err;
}
