// SPDX-License-Identifier: GPL-2.0-or-later
/* Tests the timers, the schedule of calibration, teams of threads and the distances of ParTES. */

#include "base/cpu_set.h"
#include "common.h"
#include "runtime/core/calibration_schedule.h"
#include "timers/partes_distance.h"

#ifdef __x86_64__
#define FOREIGN "cntvct_el0"
#define NR_NATIVE 10
#else
#define FOREIGN "rdtsc"
#define NR_NATIVE 9
#endif

TEST(each_agrees_with_the_system_clock)
{
	const struct perfvar_timer *timer;
	int nr_open = 0;

	for (unsigned int id = 0; perfvar_timer_name(id); id++) {
		uint64_t outer_ns, inner_ns, begin, ticks;
		int err = perfvar_timer_open(&timer, perfvar_timer_name(id));

		/* The arm64 guest has no OpenMP and no MPI. */
		nr_open += !err || (err == -ELIBACC && NR_NATIVE == 9);
		if (err)
			continue;

		outer_ns = perfvar_system_ns();
		begin = timer->begin();
		inner_ns = perfvar_system_ns();
		usleep(20000);
		inner_ns = perfvar_system_ns() - inner_ns;
		ticks = timer->end() - begin;
		outer_ns = perfvar_system_ns() - outer_ns;

		EXPECT_STREQ(perfvar_timer_name(id), timer->name);
		EXPECT_NEAR((outer_ns + inner_ns) / 2.0, ticks * timer->ns_per_tick,
			    (outer_ns - inner_ns) / 2.0 + 0.005 * outer_ns);
	}
	EXPECT_EQ(NR_NATIVE, nr_open);
	EXPECT_EQ(-EOPNOTSUPP, perfvar_timer_open(&timer, FOREIGN));
	EXPECT_EQ(-EINVAL, perfvar_timer_open(&timer, "sundial"));
	EXPECT_EQ(NULL, timer);
}

/*
 * Simulates calls that follow each other, and returns the gauges' share of the time. Returns NAN if
 * the schedule's typical length of the first region is off by 10% or more.
 */
static double share_of_gauges(const uint64_t *lengths_ns, size_t nr_regions, int *nr_gauges)
{
	static struct perfvar_ring_region regions[3];
	struct perfvar_calibration_schedule schedule = { 0 };
	uint64_t now_ns = 1, refreshed_ns = 0, random = 1;

	memset(regions, 0, sizeof(regions));
	for (int call = 0; call < 300000; call++) {
		size_t region = call % nr_regions;
		/*
		 * The first calls are 30 times slower than the others, and so is one in 50 after
		 * them.
		 */
		uint64_t ns = lengths_ns[region] *
			      (call < 3 || random_next(&random) % 50 == 0 ? 30 : 1);

		now_ns += ns;
		if (!perfvar_calibration_is_due(&schedule, &regions[region], ns, now_ns))
			continue;
		nr_gauges[region]++;
		ns = regions[region].typical_ns + 300;
		if (now_ns - refreshed_ns > 4 * NS_PER_MS) {
			ns += PERFVAR_GAUGE_REFRESH_NS;
			refreshed_ns = now_ns;
		}
		schedule.spent_ns += ns;
		now_ns += ns;
	}
	return fabs(1 - (double)regions->typical_ns / (double)*lengths_ns) < 0.1 ?
		       (double)schedule.spent_ns / (double)now_ns :
		       NAN;
}

TEST(gauges_take_at_most_two_percent_and_every_region_gets_some)
{
	static const uint64_t lengths_ns[][3] = { { 100 }, { 5000000 }, { 200, 3000, 40000 } };

	for (size_t i = 0; i < ARRAY_SIZE(lengths_ns); i++) {
		size_t nr_regions = lengths_ns[i][1] ? 3 : 1;
		int nr_gauges[3] = { 0 };

		EXPECT_NEAR(0.0125, share_of_gauges(lengths_ns[i], nr_regions, nr_gauges), 0.0075);
		for (size_t region = 0; region < nr_regions; region++)
			EXPECT_GT(nr_gauges[region], 50);
	}
}

/* Stores the member's CPU in the list at @data, or -1 if it is not bound to a single CPU. */
static int note_cpu(const struct team_member *member, void *data)
{
	struct cpu_set own;
	int *cpus = data;

	cpu_set_get_affinity(&own, 0);
	cpus[member->rank] = cpu_set_count(&own) == 1 ? cpu_set_next(&own, 0) : -1;
	return 0;
}

TEST(threads_take_the_callers_cpus_in_turn_and_then_start_again)
{
	static int cpus[TEAM_MAX_THREADS];
	struct cpu_set allowed;
	int count, rank = 0;

	ASSERT_EQ(0, cpu_set_get_affinity(&allowed, 0));
	count = cpu_set_count(&allowed);
	if (2 * count > TEAM_MAX_THREADS)
		SKIP(return, "a team cannot have two threads for each CPU");

	ASSERT_EQ(0, team_run_threads(2 * count, note_cpu, cpus));
	cpu_set_for_each(cpu, &allowed) {
		EXPECT_EQ(cpu, cpus[rank]);
		EXPECT_EQ(cpu, cpus[count + rank]);
		rank++;
	}
}

TEST(one_outlier_spoils_only_the_original_distance)
{
	struct partes_settings settings = { { { 1000 }, { 2000 } },
					    .nr_quantiles = 100,
					    .kept_share = 1 };

	for (int count = 10; count <= 1000; count *= 10) {
		struct partes_series series[2] = { 0 };

		for (int i = 1; i <= count; i++) {
			sample_add(&series[0].sorted, 1030);
			sample_add(&series[1].sorted, i < count ? 2037 : 902037);
		}
		EXPECT_NEAR(10007, partes_distance(series, &settings), 1e-9);
		EXPECT_NEAR(7, partes_error(series, &settings), 1e-9);
		EXPECT_NEAR(0.29 * 1007,
			    partes_distance(series,
					    &(struct partes_settings){ .nr_quantiles = 100,
								       .kept_share = 0.29 }),
			    1e-9);
	}
}

TEST_HARNESS_MAIN
