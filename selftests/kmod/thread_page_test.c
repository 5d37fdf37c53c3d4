// SPDX-License-Identifier: GPL-2.0-or-later
/* The noise totals, and when the module hooks the kernel. */

#include <signal.h>

#include "disturb.h"
#include "module.h"

FIXTURE(noise)
{
	const struct perfvar_thread_page *page;
	struct perfvar_noise_total before[PERFVAR_NR_NOISE_KINDS];
	uint64_t start_ns;
};

FIXTURE_SETUP(noise)
{
	/* The performance governor keeps the frequency steady, so that only the test changes it. */
	for (int cpu = 0; cpu < GUEST_CPUS; cpu++)
		ASSERT_EQ(0, set_cpu(cpu, "cpufreq/scaling_governor", "performance"));
	pin_to_cpu(0);
	ASSERT_EQ(0, watch_alone(PERFVAR_WATCH_NOISE, &self->page));
}

FIXTURE_TEARDOWN(noise)
{
}

static void start(FIXTURE_DATA(noise) * self)
{
	self->start_ns = perfvar_system_ns();
	memcpy(self->before, self->page->noise, sizeof(self->before));
}

static uint64_t count_of(FIXTURE_DATA(noise) * self, enum perfvar_noise_kind kind)
{
	return PERFVAR_LOAD(self->page->noise[kind].count) - self->before[kind].count;
}

static uint64_t ns_of(FIXTURE_DATA(noise) * self, enum perfvar_noise_kind kind)
{
	return PERFVAR_LOAD(self->page->noise[kind].ns) - self->before[kind].ns;
}

TEST_F_TIMEOUT(noise, each_kind_is_counted_and_nested_time_only_once, TIMEOUT_S)
{
	/* The disturbances are long enough for timer ticks to land inside them. */
	const uint64_t us = 30000;

	EXPECT_EQ(sizeof(*self->page), self->page->size);
	ASSERT_EQ(GUEST_NOISE_KINDS, self->page->noise_valid);
	for (int kind = 0; kind <= PERFVAR_NOISE_BLOCKED; kind++) {
		uint32_t sequence = self->page->sequence;
		uint64_t sum_ns = 0;

		if (!(GUEST_NOISE_KINDS & 1U << kind))
			continue;
		start(self);
		disturb(kind, us);
		for (int other = 0; other < PERFVAR_NR_NOISE_KINDS; other++)
			sum_ns += ns_of(self, other);

		EXPECT_LE(sum_ns, perfvar_system_ns() - self->start_ns);
		EXPECT_GE(sum_ns, 0.99 * us * NS_PER_US);
		EXPECT_GE(ns_of(self, kind), us * NS_PER_US / 4);
		EXPECT_GE(count_of(self, kind), 1);
		EXPECT_NE(sequence, self->page->sequence);
	}
}

TEST_F_TIMEOUT(noise, faults_migrations_and_frequency_changes_are_exact, TIMEOUT_S)
{
	touch_new_pages(1);
	start(self);
	touch_new_pages(500);
	EXPECT_EQ(500, count_of(self, PERFVAR_NOISE_PAGE_FAULT));
	EXPECT_GT(ns_of(self, PERFVAR_NOISE_PAGE_FAULT), 500 * 100);

	for (int i = 0; i < 6; i++)
		disturb(PERFVAR_NOISE_FREQUENCY, 0);
	EXPECT_EQ(6, count_of(self, PERFVAR_NOISE_FREQUENCY));
	EXPECT_EQ(0, count_of(self, PERFVAR_NOISE_MIGRATION));

	for (int i = 0; i < 10; i++)
		disturb(PERFVAR_NOISE_MIGRATION, 0);
	EXPECT_EQ(10, count_of(self, PERFVAR_NOISE_MIGRATION));
	EXPECT_EQ(0, ns_of(self, PERFVAR_NOISE_MIGRATION) + ns_of(self, PERFVAR_NOISE_FREQUENCY));
}

TEST_F_TIMEOUT(noise, time_after_a_failed_fault_is_not_the_faults, TIMEOUT_S)
{
	touch_new_pages(1);
	spin_us(1);
	start(self);
	/* The kernel faults on the address, and gives up. */
	ASSERT_EQ(-1, syscall(SYS_getcpu, 4096, NULL, NULL));
	spin_us(300000);
	touch_new_pages(1);
	EXPECT_GE(count_of(self, PERFVAR_NOISE_PAGE_FAULT), 2);
	EXPECT_LT(ns_of(self, PERFVAR_NOISE_PAGE_FAULT), 100 * NS_PER_MS);
}

static void *fault_a_lot(void *unused)
{
	touch_new_pages(1000);
	return NULL;
}

TEST_F_TIMEOUT(noise, other_threads_and_children_stay_out, TIMEOUT_S)
{
	pthread_t thread;
	int status;

	start(self);
	ASSERT_EQ(0,
		  pthread_create(&thread, NULL, fault_a_lot, NULL) ?: pthread_join(thread, NULL));
	EXPECT_LT(count_of(self, PERFVAR_NOISE_PAGE_FAULT), 100);

	if (!fork())
		_exit(msync((void *)self->page, 1, MS_ASYNC) ? errno : 0);
	wait(&status);
	EXPECT_EQ(ENOMEM, WEXITSTATUS(status));
}

TEST_F_TIMEOUT(noise, a_thread_has_a_limited_number_of_pages, TIMEOUT_S)
{
	const struct perfvar_thread_page *page;

	for (int i = 1; i < PERFVAR_MAX_WATCHES_PER_THREAD; i++)
		ASSERT_EQ(0, watch_alone(PERFVAR_WATCH_NOISE, &page));
	EXPECT_EQ(-EMLINK, watch_alone(PERFVAR_WATCH_NOISE, &page));

	touch_new_pages(100);
	EXPECT_NEAR(110, page->noise[PERFVAR_NOISE_PAGE_FAULT].count, 10);
}

FIXTURE(watch){};

FIXTURE_SETUP(watch)
{
	ASSERT_TRUE(is_idle_soon());
}

FIXTURE_TEARDOWN(watch)
{
	EXPECT_EQ(0, restore_guest());
}

TEST_F_TIMEOUT(watch, nothing_is_hooked_unless_a_page_is_mapped, TIMEOUT_S)
{
	struct perfvar_watch_request watch = { sizeof(watch), PERFVAR_WATCH_NOISE };
	const struct perfvar_thread_page *page;
	int fd = module_open();

	EXPECT_EQ(-ENXIO, try_ioctl(fd, PERFVAR_IOC_WATCH_THREAD, &watch));
	EXPECT_EQ(0, probes_in_use());

	ASSERT_EQ(0, watch_thread(fd, PERFVAR_WATCH_NOISE, &page));
	EXPECT_GT(probes_in_use(), 5);
	EXPECT_EQ(-EBUSY, try_ioctl(fd, PERFVAR_IOC_WATCH_THREAD, &watch));
	EXPECT_EQ(-EBUSY, watch_thread(fd, PERFVAR_WATCH_NOISE, &page));
	EXPECT_NE(0, mprotect((void *)page, getpagesize(), PROT_READ | PROT_WRITE));

	perfvar_device_unmap(page);
	EXPECT_TRUE(is_idle_soon());
}

TEST_F_TIMEOUT(watch, frequency_is_absent_without_a_governor, TIMEOUT_S)
{
	const struct perfvar_thread_page *page;

	ASSERT_EQ(0, unload_module("perfvar_fakehw"));
	ASSERT_EQ(0, watch_alone(PERFVAR_WATCH_NOISE, &page));
	EXPECT_EQ(GUEST_NOISE_KINDS & ~NOISE_BIT(FREQUENCY), page->noise_valid);
}

static int watch_and_execute(void *page)
{
	if (!watch_alone(PERFVAR_WATCH_NOISE, page))
		execlp("sh", "sh", "-c", "sleep 0.1; sleep 0.1; sleep 0.1", NULL);
	return 1;
}

/* If the watch went on, a process could watch the setuid program that its vfork child becomes. */
TEST_F_TIMEOUT(watch, exec_ends_it_even_if_the_page_stays_mapped, TIMEOUT_S)
{
	static char stack[1 << 16] __attribute__((aligned(16)));
	const struct perfvar_thread_page *page;
	uint32_t sequence;
	int status;

	ASSERT_GT(clone(watch_and_execute, stack + sizeof(stack), CLONE_VM | CLONE_VFORK | SIGCHLD,
			&page),
		  0);
	/* We are woken just before the child lets go of our memory. */
	usleep(100000);
	sequence = page->sequence;
	wait(&status);
	EXPECT_EQ(0, status);
	EXPECT_EQ(sequence, page->sequence);
}

TEST_HARNESS_MAIN
