// SPDX-License-Identifier: GPL-2.0-or-later
/* The timestamp page must give the kernel's raw clock, follow the clocksource and be read-only. */

#include <perfvar.h>

#include "module.h"

#define READS 20000

FIXTURE(time_page)
{
	int fd;
	struct perfvar_time_page *page;
};

FIXTURE_SETUP(time_page)
{
	self->fd = module_open();
	ASSERT_GE(self->fd, 0);
	self->page = map_time_page(self->fd);
	ASSERT_NE(MAP_FAILED, self->page);
}

FIXTURE_TEARDOWN(time_page)
{
	EXPECT_EQ(0, restore_guest());
}

/* Returns how many reads fall outside two surrounding reads of the kernel's clock. */
static int count_strays(const struct perfvar_time_page *page)
{
	int strays = 0;

	for (int i = 0; i < READS; i++) {
		uint64_t before = perfvar_system_ns();
		uint64_t ns;

		perfvar_wait_for_instructions();
		ns = perfvar_page_to_ns(page, perfvar_cycles());
		strays += ns < before || ns > perfvar_system_ns();
	}
	return strays;
}

TEST_F(time_page, gives_the_raw_clock)
{
	uint32_t sequence = self->page->sequence;
	struct timespec wall;

	EXPECT_EQ(PERFVAR_TIME_PAGE_VERSION, self->page->version);
	EXPECT_EQ(sizeof(*self->page), self->page->size);
	ASSERT_EQ(PERFVAR_TIME_VALID, self->page->flags);
	EXPECT_EQ(0, count_strays(self->page));

	/*
	 * Setting the wall clock recomputes the conversion, so any rounding would change the page.
	 */
	sleep(2);
	ASSERT_EQ(0, clock_gettime(CLOCK_REALTIME, &wall) ?: clock_settime(CLOCK_REALTIME, &wall));
	EXPECT_EQ(sequence, self->page->sequence);
	EXPECT_EQ(0, sequence & 1);
	EXPECT_EQ(0, count_strays(self->page));
}

#if HAS_HPET
TEST_F(time_page, follows_the_clocksource)
{
	uint32_t sequence = self->page->sequence;
	struct perfvar_info info;

	ASSERT_EQ(0, write_text(CLOCKSOURCE, "hpet"));
	EXPECT_EQ(0, self->page->flags);
	EXPECT_EQ(sequence + 2, self->page->sequence);
	ASSERT_EQ(0, module_get_info(self->fd, &info));
	EXPECT_STREQ("hpet", info.clocksource);
	EXPECT_EQ(0, info.hardware & PERFVAR_HARDWARE_CYCLE_CLOCK);

	ASSERT_EQ(0, write_text(CLOCKSOURCE, "tsc"));
	EXPECT_EQ(PERFVAR_TIME_VALID, self->page->flags);
	EXPECT_EQ(0, count_strays(self->page));
}

TEST_F(time_page, outlives_its_descriptor_and_pins_the_module)
{
	close(self->fd);
	EXPECT_EQ(1, references_to("perfvar"));
	ASSERT_EQ(0, write_text(CLOCKSOURCE, "hpet"));
	EXPECT_EQ(0, self->page->flags);

	munmap(self->page, getpagesize());
	EXPECT_EQ(0, references_to("perfvar"));
}
#endif

TEST_F(time_page, cannot_be_written)
{
	int fd = open(PERFVAR_DEVICE_PATH, O_RDWR);
	void *page = map_time_page(fd);

	ASSERT_NE(MAP_FAILED, page);
	EXPECT_NE(0, mprotect(page, getpagesize(), PROT_READ | PROT_WRITE));
	EXPECT_EQ(MAP_FAILED, mmap(NULL, getpagesize(), PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0));
	EXPECT_EQ(EPERM, errno);
}

TEST_F(time_page, is_all_that_can_be_mapped)
{
	EXPECT_EQ(MAP_FAILED, mmap(NULL, 2 * getpagesize(), PROT_READ, MAP_SHARED, self->fd, 0));
	EXPECT_EQ(EINVAL, errno);
	EXPECT_EQ(MAP_FAILED,
		  mmap(NULL, getpagesize(), PROT_READ, MAP_SHARED, self->fd, getpagesize()));
	EXPECT_EQ(EINVAL, errno);
}

#if HAS_HPET
TEST_F(time_page, library_falls_back_and_returns)
{
	static const char *const steps[][2] = {
		{ "tsc", "module" },
		{ "hpet", "clock_gettime" },
		{ "tsc", "module" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(steps); i++) {
		uint64_t before, ns;

		ASSERT_EQ(0, write_text(CLOCKSOURCE, steps[i][0]));
		before = perfvar_system_ns();
		ns = perfvar_now_ns();
		EXPECT_LE(before, ns);
		EXPECT_LE(ns, perfvar_system_ns());
		EXPECT_STREQ(steps[i][1], perfvar_clock_name());
	}
}
#endif

TEST_HARNESS_MAIN
