// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes each of the module's allocations fail in turn. This needs the debug kernel. */

#include "kmod/module.h"

#define FAILSLAB "/sys/kernel/debug/failslab/"

FIXTURE(allocation)
{
	int countdown_fd;
	struct module_energy energy;
};

FIXTURE_SETUP(allocation)
{
	ASSERT_EQ(0, write_text(FAILSLAB "ignore-gfp-wait", "N"));
	ASSERT_EQ(0, write_text(FAILSLAB "verbose", "0"));
	ASSERT_EQ(0, write_text("/sys/kernel/debug/fail_page_alloc/ignore-gfp-wait", "N"));
	ASSERT_EQ(0, write_text("/sys/kernel/debug/fail_page_alloc/min-order", "0"));
	ASSERT_EQ(0, write_text("/sys/kernel/debug/fail_page_alloc/verbose", "0"));
	ASSERT_EQ(0, write_text("/sys/kernel/debug/fail_usercopy/verbose", "0"));
	self->countdown_fd = open("/proc/thread-self/fail-nth", O_RDWR);
	ASSERT_GE(self->countdown_fd, 0);
	ASSERT_NE(NULL, array_extend(&self->energy.domains, NR_DOMAINS));
}

FIXTURE_TEARDOWN(allocation)
{
	EXPECT_EQ(0, write_text(FAILSLAB "probability", "0"));
	EXPECT_EQ(0, write_text(FAILSLAB "cache-filter", "N"));
	EXPECT_EQ(0, restore_guest());
	EXPECT_EQ(0, references_to("perfvar"));
	EXPECT_TRUE(is_idle_soon());
}

static int set_countdown(FIXTURE_DATA(allocation) * self, int nth)
{
	char text[16];

	return pwrite(self->countdown_fd, text, snprintf(text, sizeof(text), "%d", nth), 0) < 0;
}

/* Disarms the countdown, and returns whether it had run out. */
static bool fault_was_injected(FIXTURE_DATA(allocation) * self)
{
	uint64_t left = 0;
	/* The read also counts down by one, which at worst costs one more round. */
	bool injected = file_reread_u64(self->countdown_fd, &left) || !left;

	set_countdown(self, 0);
	return injected;
}

/*
 * Calls @use with its first allocation failing, then its second, and so on. Returns how many calls
 * failed, or -1 if the last call failed although it met no fault.
 */
static int fail_in_turn(FIXTURE_DATA(allocation) * self,
			int (*use)(FIXTURE_DATA(allocation) * self))
{
	int failures = 0;

	for (int nth = 1;; nth++) {
		int err = set_countdown(self, nth) ?: use(self);

		if (!fault_was_injected(self))
			return err ? -1 : failures;
		failures += err != 0;
	}
}

/* The injected fault may hit munmap() itself, so a failed call is repeated. */
static void unmap(const void *page)
{
	if (page && page != MAP_FAILED && munmap((void *)page, getpagesize()))
		munmap((void *)page, getpagesize());
}

static int use_device(FIXTURE_DATA(allocation) * self)
{
	int fd = module_open();
	void *page = map_time_page(fd);
	struct perfvar_info info;
	int err = module_get_info(fd, &info) ?: module_get_energy(fd, &self->energy);

	unmap(page);
	close(fd);
	/* Success must never mean fewer domains. */
	if (!err && self->energy.domains.count != NR_DOMAINS)
		abort();
	return err ?: page == MAP_FAILED;
}

TEST_F_TIMEOUT(allocation, device, TIMEOUT_S)
{
	EXPECT_GT(fail_in_turn(self, use_device), 2 * NR_DOMAINS);
}

static int use_pages(FIXTURE_DATA(allocation) * self)
{
	int fd = module_open();
	const void *pages[2];
	int err = hold_everything(fd, pages);

	unmap(pages[0]);
	unmap(pages[1]);
	close(fd);
	return err;
}

/* This test runs as an ordinary user, since root's memory is not charged to a quota. */
TEST_F_TIMEOUT(allocation, counters_and_pages, TIMEOUT_S)
{
	int failures = 0, err;

	ASSERT_EQ(0, write_text(MODULE_PARAMETERS "/measure_gid", "0"));
	ASSERT_EQ(0, write_text(MODULE_PARAMETERS "/energy_gid", "0"));
	for (int nth = 1;; nth++) {
		bool was_injected;

		/* Each round waits for the hooks to go, so that it has to attach them again. */
		ASSERT_TRUE(is_idle_soon());
		ASSERT_EQ(0, seteuid(1000));
		err = set_countdown(self, nth) ?: use_pages(self);
		was_injected = fault_was_injected(self);
		ASSERT_EQ(0, seteuid(0));
		if (!was_injected)
			break;
		failures += err != 0;
	}
	EXPECT_EQ(0, err);
	EXPECT_GT(failures, 40);
}

static int use_sched_log(FIXTURE_DATA(allocation) * self)
{
	struct perfvar_follow_request request = { sizeof(request), 0, getpid(),
						  PERFVAR_MIN_SCHED_EVENTS };
	int fd = module_open();
	int err = try_ioctl(fd, PERFVAR_IOC_FOLLOW_PROCESS, &request);

	close(fd);
	return err;
}

TEST_F_TIMEOUT(allocation, sched_log, TIMEOUT_S)
{
	EXPECT_GT(fail_in_turn(self, use_sched_log), 10);
}

static int use_frequency(FIXTURE_DATA(allocation) * self)
{
	int fd = module_open();
	int err = claim_frequency(fd, 1, "policy=budget");

	close(fd);
	return err;
}

TEST_F_TIMEOUT(allocation, frequency, TIMEOUT_S)
{
	EXPECT_GT(fail_in_turn(self, use_frequency), 5);
	EXPECT_EQ(3200000, frequency_limit_of(1));
}

static int use_netlink(FIXTURE_DATA(allocation) * self)
{
	struct module_socket *socket;
	struct perfvar_info info;
	int err = module_socket_open(&socket);

	if (err)
		return err;
	err = module_socket_get_info(socket, &info);
	if (!err)
		err = module_socket_subscribe(socket, PERFVAR_MAX_PERIOD_MS, &self->energy);
	module_socket_close(socket);
	return err;
}

TEST_F_TIMEOUT(allocation, netlink, TIMEOUT_S)
{
	EXPECT_GT(fail_in_turn(self, use_netlink), 2 * NR_DOMAINS);
}

static bool init_was_called(int log_fd)
{
	bool was_called = false;
	char line[1024];
	ssize_t length;

	while ((length = read(log_fd, line, sizeof(line))) > 0)
		was_called |= memmem(line, length, ";calling ", strlen(";calling ")) != NULL;
	return was_called;
}

/*
 * The allocations fail from the last one backwards. The test stops when the module's init function
 * is not reached, since the kernel's loader warns about failures of its own.
 */
TEST_F_TIMEOUT(allocation, loading, TIMEOUT_S)
{
	const int plenty = 1000000;
	int log_fd = open("/dev/kmsg", O_RDONLY | O_NONBLOCK), failures = 0, nth;
	uint64_t left;

	ASSERT_EQ(0, unload_module("perfvar"));
	lseek(log_fd, 0, SEEK_END);
	ASSERT_EQ(0, set_countdown(self, plenty) ?: load_module("PERFVAR_KO"));
	ASSERT_EQ(0, file_reread_u64(self->countdown_fd, &left) ?: set_countdown(self, 0));

	for (nth = plenty - left; init_was_called(log_fd); nth--) {
		unload_module("perfvar");
		failures += set_countdown(self, nth) || load_module("PERFVAR_KO");
		set_countdown(self, 0);
	}
	EXPECT_GT(failures, 3);
}

/* A kernel worker opens the events, so this task's countdown never reaches their allocations. */
TEST_F_TIMEOUT(allocation, perf_events, TIMEOUT_S)
{
	uint64_t size;
	int fd, err, nth = 0;
	char space[32];

	ASSERT_EQ(0, file_read_u64(&size, "/sys/kernel/slab/perf_event/object_size"));
	ASSERT_EQ(0, write_text(FAILSLAB "cache-filter", "Y"));
	do {
		snprintf(space, sizeof(space), "%lu", nth++ * size + 1);
		ASSERT_EQ(0, write_text(FAILSLAB "space", space));
		ASSERT_EQ(0, write_text(FAILSLAB "times", "1"));
		ASSERT_EQ(0, write_text(FAILSLAB "probability", "100"));

		fd = module_open();
		err = module_get_energy(fd, &self->energy);
		close(fd);
		ASSERT_EQ(0, references_to("perfvar_fakehw"));
	} while (err == -ENOMEM);

	EXPECT_EQ(0, err);
	EXPECT_EQ(NR_DOMAINS, self->energy.domains.count);
	EXPECT_GT(nth, NR_DOMAINS);
}

TEST_HARNESS_MAIN
