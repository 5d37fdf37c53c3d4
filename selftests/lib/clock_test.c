// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar_now_ns() with whatever source this machine has. */

#include <pthread.h>
#include <sched.h>

#include <perfvar.h>

#include "common.h"

#define THREADS 4
#define OFFSET_S 1000

/* A calibration is as good as the reads of the system clock that it rests on. */
static uint64_t tolerance_ns(void)
{
	uint64_t fastest = UINT64_MAX;

	if (strcmp(perfvar_clock_name(), "calibrated") != 0)
		return 0;

	for (int i = 0; i < 100; i++) {
		uint64_t before = perfvar_system_ns(), cost = perfvar_system_ns() - before;

		fastest = cost < fastest ? cost : fastest;
	}
	return 500 + 10 * fastest;
}

/* Counts the reads that stray from the system clock or go back. */
static long count_strays(uint64_t for_ns)
{
	uint64_t slack = tolerance_ns(), start = perfvar_system_ns(), before, last = 0;
	long strays = 0;

	while ((before = perfvar_system_ns()) - start < for_ns) {
		uint64_t ns = perfvar_now_ns();

		strays += ns + slack < before || ns > perfvar_system_ns() + slack || ns < last;
		last = ns;
	}
	return strays;
}

TEST(tracks_the_raw_clock_across_rechecks)
{
	EXPECT_EQ(0, count_strays(PERFVAR_NS_PER_S / 2));
	usleep(1200000);
	EXPECT_EQ(0, count_strays(PERFVAR_NS_PER_S / 10));
}

static void *read_in_thread(void *result)
{
	*(long *)result = count_strays(PERFVAR_NS_PER_S / 5);
	return NULL;
}

TEST(threads_may_start_it_together)
{
	pthread_t threads[THREADS];
	long strays[THREADS];

	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, read_in_thread, &strays[i]));
	for (int i = 0; i < THREADS; i++) {
		pthread_join(threads[i], NULL);
		EXPECT_EQ(0, strays[i]);
	}
}

TEST(uses_the_counter_when_the_kernel_does)
{
	const char *expected = access(PERFVAR_DEVICE_PATH, F_OK) ? "calibrated" : "module";

	if (!perfvar_kernel_trusts_cycles())
		expected = "clock_gettime";
	if (geteuid() && !strcmp(expected, "module"))
		SKIP(return, "depends on the rights granted to this user");
	EXPECT_STREQ(expected, perfvar_clock_name());
}

TEST(leaves_errno_alone)
{
	errno = EDOM;
	EXPECT_NE(0, perfvar_now_ns());
	EXPECT_EQ(EDOM, errno);
}

TEST(follows_a_child_into_a_time_namespace)
{
	uint64_t parent_ns;
	char offsets[32];
	int status;

	perfvar_clock_name();
	snprintf(offsets, sizeof(offsets), "monotonic %d 0", OFFSET_S);
	if (unshare(CLONE_NEWTIME) && unshare(CLONE_NEWUSER | CLONE_NEWTIME))
		SKIP(return, "time namespaces are not available to this user");
	ASSERT_EQ(0, write_text("/proc/self/timens_offsets", offsets));

	/* The file now describes the children, and not this process. */
	usleep(1200000);
	EXPECT_EQ(0, count_strays(PERFVAR_NS_PER_S / 100));

	parent_ns = perfvar_now_ns();
	if (!fork())
		_exit(perfvar_now_ns() < parent_ns + OFFSET_S * PERFVAR_NS_PER_S ||
		      count_strays(PERFVAR_NS_PER_S / 10));
	wait(&status);
	EXPECT_EQ(0, status);
}

TEST_HARNESS_MAIN
