// SPDX-License-Identifier: GPL-2.0-or-later

#include <pthread.h>

#include <perfvar.h>

#include "common.h"

#define THREADS 4

TEST(bad_names_are_refused)
{
	char name[PERFVAR_MAX_NAME_LENGTH + 2] = "";

	EXPECT_EQ(-EINVAL, perfvar_region(NULL));
	EXPECT_EQ(-EINVAL, perfvar_region(""));
	memset(name, 'x', PERFVAR_MAX_NAME_LENGTH + 1);
	EXPECT_EQ(-ENAMETOOLONG, perfvar_region(name));
	EXPECT_EQ(0, perfvar_region(name + 1));
}

static void *name_all(void *ids)
{
	char name[32];

	for (int i = 0; i < PERFVAR_MAX_REGIONS; i++) {
		snprintf(name, sizeof(name), "region %d", i);
		((int *)ids)[i] = perfvar_region(name);
	}
	return NULL;
}

TEST(threads_agree_on_ids_up_to_the_limit)
{
	static int ids[THREADS][PERFVAR_MAX_REGIONS];
	pthread_t threads[THREADS];

	for (int i = 0; i < THREADS; i++)
		ASSERT_EQ(0, pthread_create(&threads[i], NULL, name_all, ids[i]));
	for (int i = 0; i < THREADS; i++)
		pthread_join(threads[i], NULL);

	for (int i = 0; i < THREADS; i++)
		for (int id = 0; id < PERFVAR_MAX_REGIONS; id++)
			ASSERT_EQ(id, ids[i][id]);
	EXPECT_EQ(-ENOSPC, perfvar_region("one too many"));
	EXPECT_EQ(7, perfvar_region("region 7"));
}

TEST(regions_switch_off_outside_a_run)
{
	int id = perfvar_region("alone");

	errno = EDOM;
	perfvar_begin(id);
	perfvar_end(id);
	perfvar_end(-1);
	EXPECT_EQ(PERFVAR_MODE_OFF, perfvar_this_thread->mode);
	EXPECT_EQ(EDOM, errno);
}

TEST_HARNESS_MAIN
