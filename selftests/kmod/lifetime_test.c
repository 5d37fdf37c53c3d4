// SPDX-License-Identifier: GPL-2.0-or-later
/* Modules, CPUs and clients that come and go while others are at work. */

#include <pthread.h>
#include <signal.h>

#include <perfvar.h>

#include "module.h"

#define LOAD_CYCLES 200
#define HOTPLUG_CYCLES 5
#define DRIVER_CYCLES 10

FIXTURE(lifetime)
{
	struct module_energy energy;
	pthread_t thread;
	bool stop;
	long successes;
	bool with_pages;
};

FIXTURE_SETUP(lifetime)
{
	ASSERT_TRUE(is_idle_soon());
}

FIXTURE_TEARDOWN(lifetime)
{
	EXPECT_EQ(0, restore_guest());
}

/* Takes and drops everything that a client can hold, until told to stop. */
static void *churn(void *data)
{
	FIXTURE_DATA(lifetime) *self = data;
	struct module_energy energy = { 0 };
	struct module_socket *socket;
	struct perfvar_info info;

	while (!PERFVAR_LOAD(self->stop)) {
		const void *pages[2] = { NULL, NULL };
		int fd = module_open();

		if (self->with_pages)
			hold_everything(fd, pages);
		if (!module_get_info(fd, &info) && !module_get_energy(fd, &energy))
			PERFVAR_RELEASE(self->successes, self->successes + 1);
		if (!module_socket_open(&socket)) {
			module_socket_subscribe(socket, PERFVAR_MIN_PERIOD_MS, &energy);
			usleep(20000);
			module_socket_close(socket);
		}
		close(fd);
		perfvar_device_unmap(pages[0]);
		perfvar_device_unmap(pages[1]);
		usleep(20000);
	}
	return NULL;
}

static void wait_for_a_success(FIXTURE_DATA(lifetime) * self)
{
	long before = PERFVAR_LOAD(self->successes);

	while (PERFVAR_LOAD(self->successes) == before)
		usleep(5000);
}

static int stop_churn(FIXTURE_DATA(lifetime) * self)
{
	PERFVAR_RELEASE(self->stop, true);
	return pthread_join(self->thread, NULL);
}

TEST_F_TIMEOUT(lifetime, load_and_unload, TIMEOUT_S)
{
	for (int i = 0; i < LOAD_CYCLES; i++) {
		struct module_socket *socket;

		/* A socket does not pin the module, so its subscription is live at unloading. */
		ASSERT_EQ(0, module_socket_open(&socket));
		ASSERT_EQ(0, i % 4 ? 0 :
				     module_socket_subscribe(socket, PERFVAR_MIN_PERIOD_MS,
							     &self->energy));
		ASSERT_EQ(0, unload_module("perfvar"));
		ASSERT_EQ(0, references_to("perfvar_fakehw"));
		ASSERT_EQ(0, load_module("PERFVAR_KO"));
		module_socket_close(socket);
	}
}

TEST_F_TIMEOUT(lifetime, hotplug_under_load, TIMEOUT_S)
{
	self->with_pages = true;
	ASSERT_EQ(0, pthread_create(&self->thread, NULL, churn, self));
	for (int i = 0; i < 2 * HOTPLUG_CYCLES; i++) {
		for (int cpu = 1; cpu < GUEST_CPUS; cpu++)
			ASSERT_EQ(0, set_cpu(cpu, "online", i % 2 ? "1" : "0"));
		wait_for_a_success(self);
	}
	ASSERT_EQ(0, stop_churn(self));
	EXPECT_TRUE(is_idle_soon());
}

TEST_F_TIMEOUT(lifetime, unload_and_load_with_cpus_offline, TIMEOUT_S)
{
	struct module_socket *socket;
	int fd = module_open();
	const void *pages[2];

	ASSERT_EQ(0,
		  module_socket_open(&socket) ?: module_socket_get_energy(socket, &self->energy));
	ASSERT_EQ(0, hold_everything(fd, pages));
	ASSERT_EQ(0, set_cpu(2, "online", "0") ?: set_cpu(3, "online", "0"));

	/* Unloading has to wait for the watch, which is still being taken down. */
	close(fd);
	perfvar_device_unmap(pages[0]);
	perfvar_device_unmap(pages[1]);
	ASSERT_EQ(0, unload_module("perfvar") ?: load_module("PERFVAR_KO"));
	ASSERT_EQ(0, module_get_energy(module_open(), &self->energy));
	EXPECT_EQ(NR_DOMAINS - 3, self->energy.domains.count);
}

TEST_F_TIMEOUT(lifetime, the_power_driver_comes_and_goes_under_load, TIMEOUT_S)
{
	ASSERT_EQ(0, pthread_create(&self->thread, NULL, churn, self));
	for (int i = 0; i < DRIVER_CYCLES; i++) {
		int err;

		wait_for_a_success(self);
		while ((err = unload_module("perfvar_fakehw")) == -EAGAIN)
			usleep(1000);
		ASSERT_EQ(0, err ?: load_module("PERFVAR_FAKEHW_KO"));
	}
	EXPECT_EQ(0, stop_churn(self));
}

TEST_F_TIMEOUT(lifetime, a_killed_owner_leaves_nothing, TIMEOUT_S)
{
	int status;

	if (!fork()) {
		struct module_socket *socket;
		int fd = module_open();
		const void *pages[2];

		if (map_time_page(fd) != MAP_FAILED && !hold_everything(fd, pages) &&
		    !module_get_energy(fd, &self->energy) && !module_socket_open(&socket) &&
		    !module_socket_subscribe(socket, PERFVAR_MIN_PERIOD_MS, &self->energy))
			raise(SIGKILL);
		_exit(1);
	}
	wait(&status);
	EXPECT_EQ(SIGKILL, WTERMSIG(status));
	EXPECT_EQ(0, references_to("perfvar"));
	EXPECT_TRUE(is_idle_soon());
}

TEST_F(lifetime, a_shared_descriptor_holds_until_its_last_user_closes)
{
	int fd = module_open(), gate[2], status;
	uint64_t since_ns;
	pid_t child;
	char byte;

	ASSERT_EQ(0, module_get_energy(fd, &self->energy) ?: pipe(gate));
	since_ns = self->energy.since_ns;

	child = fork();
	if (!child) {
		close(gate[1]);
		_exit(read(gate[0], &byte, 1) || module_get_energy(fd, &self->energy) ||
		      self->energy.since_ns != since_ns);
	}

	/* The descriptor is passed and not inherited: we close our copy, and fetch the child's. */
	close(fd);
	fd = syscall(SYS_pidfd_getfd, syscall(SYS_pidfd_open, child, 0), fd, 0);
	ASSERT_GE(fd, 0);
	close(gate[1]);
	wait(&status);
	EXPECT_EQ(0, status);

	ASSERT_EQ(0, module_get_energy(fd, &self->energy));
	EXPECT_EQ(since_ns, self->energy.since_ns);
	EXPECT_EQ(-EAGAIN, unload_module("perfvar"));
	close(fd);
	EXPECT_EQ(0, references_to("perfvar_fakehw"));
}

TEST_F_TIMEOUT(lifetime, a_descriptor_outlives_the_process_that_it_watched, TIMEOUT_S)
{
	const struct perfvar_thread_page *page;
	struct perfvar_reading reading;
	int fd = module_open(), status;
	const void *pages[2];

	if (!fork())
		_exit(-hold_everything(fd, pages));
	wait(&status);
	ASSERT_EQ(0, status);

	EXPECT_EQ(0, perfvar_device_read_counters(fd, &reading, 1));
	EXPECT_GT(reading.value, 0);
	EXPECT_EQ(-EBUSY, watch_thread(fd, PERFVAR_WATCH_NOISE, &page));
	close(fd);
	EXPECT_TRUE(is_idle_soon());
}

TEST_HARNESS_MAIN
