// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar_counters_*(), with software events, which every machine has. */

#include <perfvar.h>

#include "common.h"
#include "disturb.h"
#include "platform/machine.h"
#include "platform/perf.h"
#include "runtime/core/core_types.h"

/* A sanitizer touches pages of its own for each of the program's. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define SHADOW_FAULTS 2000
#else
#define SHADOW_FAULTS 0
#endif

FIXTURE(backend)
{
	struct perfvar_counters *counters;
	struct perfvar_reading before[2], after[2];
};

FIXTURE_VARIANT(backend)
{
	const char *name;
	const char *source;
};

FIXTURE_VARIANT_ADD(backend, by_default){ NULL, "perf" };
FIXTURE_VARIANT_ADD(backend, perf_event_open){ "perf_event_open", "perf" };
FIXTURE_VARIANT_ADD(backend, papi_read){ "papi_read", "papi" };

FIXTURE_SETUP(backend)
{
	int level;

	if (machine_perf_paranoid(&level) || level > 2 || perf_probe_access(false))
		SKIP(return, "perf refuses this user");
	errno = EDOM;
	ASSERT_EQ(2,
		  perfvar_counters_open(&self->counters, "Faults:u, task-clock:u", variant->name));
	EXPECT_EQ(EDOM, errno);
}

FIXTURE_TEARDOWN(backend)
{
	perfvar_counters_close(self->counters);
}

TEST_F(backend, counts_its_thread)
{
	struct perfvar_reading faults;

	if (!self->counters)
		return;
	EXPECT_STREQ(variant->source, perfvar_counters_source(self->counters));
	ASSERT_EQ(0, perfvar_counters_read(self->counters, self->before));
	touch_new_pages(1000);
	ASSERT_EQ(0, perfvar_counters_read(self->counters, self->after));

	faults = perfvar_reading_between(self->before[0], self->after[0]);
	EXPECT_NEAR(1005 + SHADOW_FAULTS, perfvar_reading_scaled(faults), 5 + SHADOW_FAULTS);
	EXPECT_NEAR(1, perfvar_reading_coverage(faults), 0);
	EXPECT_GT(self->after[1].value, self->before[1].value);
}

static void *read_from_outside(void *counters)
{
	struct perfvar_reading readings[2];

	return perfvar_counters_read(counters, readings) == -ESRCH ? NULL : counters;
}

TEST_F(backend, another_thread_or_a_child_cannot_read_or_stop_it)
{
	pthread_t thread;
	void *result;
	int status;

	if (!self->counters)
		return;
	ASSERT_EQ(0, pthread_create(&thread, NULL, read_from_outside, self->counters));
	ASSERT_EQ(0, pthread_join(thread, &result));
	EXPECT_EQ(NULL, result);

	if (!fork()) {
		result = read_from_outside(self->counters);
		perfvar_counters_close(self->counters);
		_exit(!!result);
	}
	wait(&status);
	EXPECT_EQ(0, status);

	ASSERT_EQ(0, perfvar_counters_read(self->counters, self->before));
	touch_new_pages(10);
	ASSERT_EQ(0, perfvar_counters_read(self->counters, self->after));
	EXPECT_GE(self->after[0].value - self->before[0].value, 10);
}

TEST(bad_requests_are_refused)
{
	static const char *const bad[] = { "", " , ", "cycels", "cycles:x", "r", "cycles:u:k" };
	struct perfvar_counters *counters;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_EQ(-EINVAL, perfvar_counters_open(&counters, bad[i], NULL));
	EXPECT_EQ(-EINVAL, perfvar_counters_open(&counters, NULL, NULL));
	EXPECT_EQ(-EINVAL, perfvar_counters_open(&counters, "cycles", "assembler"));
	EXPECT_EQ(-E2BIG,
		  perfvar_counters_open(&counters, "a,b,c,d,e,f,g,h,i,j,k,l,m,n,o,p,q", NULL));
	EXPECT_EQ(NULL, counters);
}

TEST(none_counts_nothing)
{
	struct perfvar_counters *counters;

	ASSERT_EQ(0, perfvar_counters_open(&counters, "cycles", "none"));
	EXPECT_EQ(0, perfvar_counters_read(counters, NULL));
	EXPECT_STREQ("none", perfvar_counters_source(counters));
	perfvar_counters_close(counters);
}

TEST(a_multiplexed_difference_is_scaled_by_its_own_coverage)
{
	struct perfvar_reading begin = { 1000, 500, 400 }, quarter = { 1300, 900, 500 };
	struct perfvar_reading never = { 1000, 900, 400 }, late = { 1007, 490, 390 };

	EXPECT_EQ(1200, perfvar_reading_scaled(perfvar_reading_between(begin, quarter)));
	EXPECT_NEAR(0.25, perfvar_reading_coverage(perfvar_reading_between(begin, quarter)), 0);
	EXPECT_NEAR(0, perfvar_reading_coverage(perfvar_reading_between(begin, never)), 0);
	EXPECT_EQ(7, perfvar_reading_scaled(perfvar_reading_between(begin, late)));
	EXPECT_NEAR(1, perfvar_reading_coverage(perfvar_reading_between(begin, late)), 0);
}

TEST(parts_on_each_type_of_core_add_up_to_the_whole_time)
{
	struct perfvar_reading parts[] = { { 30, 1002, 600 }, { 12, 1000, 401 } };
	struct perfvar_reading whole = perfvar_reading_join(parts, ARRAY_SIZE(parts));

	EXPECT_EQ(42, perfvar_reading_scaled(whole));
	EXPECT_NEAR(1, perfvar_reading_coverage(whole), 0);
}

TEST_HARNESS_MAIN
