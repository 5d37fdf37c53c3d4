// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Draws a bounded sample of each region's calls. A call's chance grows with its time above the
 * typical, so sums of that time are close to exact, and no large outlier is missed.
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/explain/explain.h"
#include "analysis/visit.h"
#include "base/json.h"

/* Of the even sightings; the slow ones are as many again at most. */
#define RUN_BUDGET 400000
#define MIN_REGION_BUDGET 200
#define MAX_REGION_BUDGET 30000
#define MIN_RANK_BUDGET 30

struct odds {
	double even, per_ns, typical_ns;
	/* A call above this is always taken. */
	uint64_t sure_ns;
};

struct drawer {
	struct call_visitor visitor;
	struct run *run;
	struct diagnosis *diagnosis;
	struct odds *odds;
	/* By writer, the first that is on its host. */
	uint32_t *hosts;
	/* The run's region events that give FIELD_CYCLES and the fields after it, or -1. */
	int events[NR_FIELDS - FIELD_CYCLES];
	uint64_t random;
	/* Of the call that was last wanted. */
	double chance;
	bool is_even;
};

static bool wants(struct call_visitor *visitor, size_t region, uint64_t length_ns)
{
	struct drawer *drawer = container_of(visitor, struct drawer, visitor);
	const struct odds *odds = &drawer->odds[region];
	double excess_ns = (double)(int64_t)length_ns - odds->typical_ns, draw;

	drawer->random = drawer->random * 6364136223846793005ULL + 1442695040888963407ULL;
	draw = (double)(int64_t)(drawer->random >> 11) * 0x1p-53;
	drawer->chance = odds->even + (excess_ns + fabs(excess_ns)) / 2 * odds->per_ns;
	if (length_ns > odds->sure_ns)
		drawer->chance = 1;
	drawer->is_even = draw < odds->even;
	return draw < drawer->chance;
}

static float noise_count(const struct run_region *details, size_t kind)
{
	return run_region_knows(details, kind) ? (float)details->noise[kind].count : NAN;
}

static int take(struct call_visitor *visitor, const struct call *call)
{
	struct drawer *drawer = container_of(visitor, struct drawer, visitor);
	struct sighting *sighting = array_push(&drawer->diagnosis->regions[call->region].sightings);
	size_t writer = call->writer - drawer->run->writers.items;
	const struct run_region *details = call->details;

	if (!sighting)
		return -ENOMEM;
	*sighting = (struct sighting){
		.begin_ns = (double)call->begin_ns,
		.values = { [FIELD_LENGTH] = (float)call->length_ns,
			    [FIELD_FAULTS] = noise_count(details, PERFVAR_NOISE_PAGE_FAULT),
			    [FIELD_MIGRATIONS] = noise_count(details, PERFVAR_NOISE_MIGRATION),
			    [FIELD_FREQUENCY_CHANGES] = noise_count(details,
								    PERFVAR_NOISE_FREQUENCY) },
		.weight = (float)(1 / fmin(drawer->chance, 1)),
		.writer = writer,
		.host = drawer->hosts[writer],
		.tid = call->tid,
		.cpu = call->begin_cpu,
		.cause = CAUSE_UNEXPLAINED,
		.is_even = drawer->is_even,
	};
	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++)
		sighting->values[kind] = (float)details->noise[kind].ns;
	for (size_t i = 0; i < ARRAY_SIZE(drawer->events); i++) {
		struct count count = { 0 };

		if (drawer->events[i] >= 0)
			count = run_region_count(details, drawer->events[i]);
		/* A scaled count follows the time, and so would seem to explain it. */
		sighting->values[FIELD_CYCLES + i] = count.known && count.coverage_ppm == PPM ?
							     (float)count.value :
							     NAN;
	}
	return 0;
}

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

static void find_events(struct drawer *drawer)
{
	static const char *const names[][7] = {
		{ "cycles", "cpu-cycles", "PAPI_TOT_CYC" },
		{ "instructions", "PAPI_TOT_INS" },
		{ "llc-misses", "LLC-load-misses", "PAPI_L3_TCM", "cache-misses", "PAPI_L2_TCM",
		  "L1-dcache-load-misses" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(names); i++)
		drawer->events[i] = find_event(drawer->run, names[i]);
}

static void number_hosts(struct drawer *drawer)
{
	json_t *firsts = json_object();

	for (size_t i = 0; i < drawer->run->writers.count; i++) {
		const char *host = drawer->run->writers.items[i].host;

		if (!json_object_get(firsts, host))
			json_object_set_new_nocheck(firsts, host, json_u64(i));
		drawer->hosts[i] = json_integer_value(json_object_get(firsts, host));
	}
	json_decref(firsts);
}

static struct odds odds_of(const struct run *run, const struct run_region *region,
			   struct explanation *explanation)
{
	double budget =
		fmax(fmin(MAX_REGION_BUDGET, (double)RUN_BUDGET / (double)run->regions.count),
		     fmax(MIN_REGION_BUDGET, MIN_RANK_BUDGET * (double)run->writers.count));
	uint64_t typical_ns = (uint64_t)region->distribution.median, excess_ns = 0;

	array_for_each(length_ns, &region->lengths_ns)
		excess_ns += MAX(*length_ns, typical_ns) - typical_ns;
	explanation->typical_ns = region->distribution.median;
	explanation->excess_ns = (double)excess_ns;
	return (struct odds){ .even = budget / fmax((double)region->lengths_ns.count, 1),
			      .per_ns = fmin(budget, MAX_REGION_BUDGET) /
					fmax((double)excess_ns, 1),
			      .typical_ns = region->distribution.median,
			      .sure_ns = (uint64_t)fmin(2 * region->distribution.p99,
							(region->distribution.p99 +
							 (double)region->distribution.max) /
								2) };
}

static int by_time(const void *left, const void *right)
{
	const struct sighting *a = left, *b = right;

	return (a->begin_ns > b->begin_ns) - (a->begin_ns < b->begin_ns);
}

int diagnosis_sample(struct diagnosis *diagnosis, struct run *run)
{
	struct drawer drawer = {
		.visitor = { wants, take },
		.run = run,
		.diagnosis = diagnosis,
		.odds = calloc(run->regions.count + 1, sizeof(*drawer.odds)),
		.hosts = calloc(run->writers.count + 1, sizeof(*drawer.hosts)),
	};
	int err = -ENOMEM;

	*diagnosis = (struct diagnosis){ .regions = calloc(run->regions.count + 1,
							   sizeof(*diagnosis->regions)) };
	if (diagnosis->regions && drawer.odds && drawer.hosts) {
		diagnosis->nr_regions = run->regions.count;
		for (size_t i = 0; i < run->regions.count; i++)
			drawer.odds[i] = odds_of(run, &run->regions.items[i],
						 &diagnosis->regions[i]);
		number_hosts(&drawer);
		find_events(&drawer);
		err = run->regions.count ? run_visit_calls(run, NULL, &drawer.visitor) : 0;
	}
	for (size_t i = 0; !err && i < run->regions.count; i++)
		if (diagnosis->regions[i].sightings.count)
			qsort(diagnosis->regions[i].sightings.items,
			      diagnosis->regions[i].sightings.count, sizeof(struct sighting),
			      by_time);
	free(drawer.odds);
	free(drawer.hosts);
	return err;
}
