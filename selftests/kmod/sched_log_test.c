// SPDX-License-Identifier: GPL-2.0-or-later
/* The scheduling log: what it tells, what it keeps from whom, and what happens when it is full. */

#include <grp.h>
#include <sys/prctl.h>
#include <sys/wait.h>

#include "disturb.h"
#include "module.h"

#define USER 1000
#define CAPACITY 4096

static struct perfvar_sched_event events[CAPACITY];

FIXTURE(sched_log)
{
	int fd;
	pid_t child;
};

FIXTURE_SETUP(sched_log)
{
	self->fd = module_open();
	ASSERT_GE(self->fd, 0);
	pin_to_cpu(1);
}

FIXTURE_TEARDOWN(sched_log)
{
	EXPECT_EQ(0, setresuid(0, 0, 0));
	if (self->child > 0 && !kill(self->child, SIGKILL))
		waitpid(self->child, NULL, 0);
	close(self->fd);
	EXPECT_EQ(0, write_text(MODULE_PARAMETERS "/measure_gid", "none") ?:
			     write_text(MODULE_PARAMETERS "/names_gid", "none"));
}

static int follow(int fd, pid_t pid, uint32_t capacity)
{
	struct perfvar_follow_request request = { sizeof(request), 0, pid, capacity };

	return try_ioctl(fd, PERFVAR_IOC_FOLLOW_PROCESS, &request);
}

/* Returns the number of events, or a negative errno. */
static int read_log(int fd)
{
	struct perfvar_sched_reading reading = { sizeof(reading), 0, (uintptr_t)events,
						 sizeof(*events), CAPACITY };

	return try_ioctl(fd, PERFVAR_IOC_READ_SCHED_LOG, &reading) ?: (int)reading.nr_events;
}

/* Returns the first of @count events with @type whose other party has @name, or null. */
static const struct perfvar_sched_event *find(int count, uint32_t type, const char *name)
{
	for (int i = 0; i < count; i++)
		if (events[i].type == type && (!name || !strcmp(events[i].other.name, name)))
			return &events[i];
	return NULL;
}

/* The child shares the caller's CPU, and keeps it busy. */
static pid_t start_rival(void)
{
	pid_t child = fork();

	if (child)
		return child;
	prctl(PR_SET_NAME, "rival");
	for (;;)
		spin_us(1000);
}

TEST_F(sched_log, a_wait_has_its_system_call_and_its_waker)
{
	const struct perfvar_sched_event *block, *wake;
	uint64_t begin_ns = perfvar_system_ns();
	int ends[2], count;
	char byte;

	ASSERT_EQ(0, pipe(ends));
	self->child = fork();
	if (!self->child) {
		prctl(PR_SET_NAME, "writer");
		usleep(300000);
		_exit(write(ends[1], "", 1) != 1);
	}
	ASSERT_EQ(0, follow(self->fd, getpid(), CAPACITY));
	ASSERT_EQ(1, read(ends[0], &byte, 1));

	count = read_log(self->fd);
	wake = find(count, PERFVAR_SCHED_WAKE, "writer");
	ASSERT_NE(NULL, wake);
	EXPECT_EQ(self->child, (pid_t)wake->other.pid);
	EXPECT_EQ(0U, wake->other.flags);
	EXPECT_EQ(PERFVAR_TASK_FOLLOWED, wake->task.flags);
	EXPECT_GT(wake->time_ns, begin_ns + 300 * NS_PER_MS);

	for (block = wake; block > events && block->type != PERFVAR_SCHED_BLOCK;)
		block--;
	EXPECT_EQ(SYS_read, block->number);
	EXPECT_EQ(gettid(), (pid_t)block->task.tid);
	EXPECT_EQ(1U, block->cpu);
	for (int i = 1; i < count; i++)
		EXPECT_GE(events[i].time_ns, events[i - 1].time_ns);
}

TEST_F(sched_log, a_softirq_has_its_length)
{
	uint64_t longest_ns = 0;

	ASSERT_EQ(0, follow(self->fd, getpid(), CAPACITY));
	disturb(PERFVAR_NOISE_SOFTIRQ, 5000);
	for (int count = read_log(self->fd); count-- > 0;)
		if (events[count].other.flags & PERFVAR_TASK_SOFTIRQ &&
		    events[count].length_ns > longest_ns)
			longest_ns = events[count].length_ns;
	EXPECT_GT(longest_ns, 2500 * NS_PER_US);
}

TEST_F(sched_log, a_full_log_ends_with_a_gap_and_then_goes_on)
{
	ASSERT_EQ(0, follow(self->fd, getpid(), PERFVAR_MIN_SCHED_EVENTS));
	for (int i = 0; i < PERFVAR_MIN_SCHED_EVENTS; i++)
		usleep(1000);
	ASSERT_EQ(PERFVAR_MIN_SCHED_EVENTS, read_log(self->fd));
	EXPECT_EQ(&events[PERFVAR_MIN_SCHED_EVENTS - 1],
		  find(PERFVAR_MIN_SCHED_EVENTS, PERFVAR_SCHED_GAP, NULL));

	read_log(self->fd);
	usleep(20000);
	EXPECT_NE(NULL, find(read_log(self->fd), PERFVAR_SCHED_WAKE, NULL));
}

TEST_F(sched_log, bad_requests_are_refused)
{
	EXPECT_EQ(-ENXIO, read_log(self->fd));
	EXPECT_EQ(-EINVAL, follow(self->fd, getpid(), PERFVAR_MIN_SCHED_EVENTS - 1));
	EXPECT_EQ(-EINVAL, follow(self->fd, getpid(), PERFVAR_MAX_SCHED_EVENTS + 1));
	EXPECT_EQ(-ESRCH, follow(self->fd, INT32_MAX, CAPACITY));
	EXPECT_EQ(-ESRCH, follow(self->fd, -1, CAPACITY));
	EXPECT_EQ(0, read_log(self->fd));
}

/* This runs in a child, which drops root for good. Returns the number of the check that fails. */
static int check_as_user(pid_t rival_pid, bool has_names)
{
	const struct perfvar_sched_event *preemption;
	int fd, count;

	if (setgroups(0, NULL) || setgid(USER) || setuid(USER))
		return 1;
	fd = module_open();
	/* Changing its user has made this process undumpable. */
	if (follow(fd, rival_pid, CAPACITY) != -EPERM || follow(fd, getpid(), CAPACITY) != -EPERM)
		return 2;
	if (prctl(PR_SET_DUMPABLE, 1) || follow(fd, getpid(), CAPACITY))
		return 3;

	spin_us(200000);
	count = read_log(fd);
	preemption = find(count, PERFVAR_SCHED_SWITCH, has_names ? "rival" : "");
	if (!preemption || preemption->other.pid != (has_names ? (uint32_t)rival_pid : 0))
		return 4;
	return has_names || (preemption->other.flags == PERFVAR_TASK_HIDDEN &&
			     !memmem(events, sizeof(events), "rival", strlen("rival"))) ?
		       0 :
		       5;
}

TEST_F(sched_log, other_users_tasks_are_hidden_without_the_names_right)
{
	self->child = start_rival();
	ASSERT_EQ(0, write_text(MODULE_PARAMETERS "/measure_gid", "1000"));
	for (int has_names = 0; has_names < 2; has_names++) {
		pid_t user = fork();
		int status;

		if (!user)
			_exit(check_as_user(self->child, has_names));
		ASSERT_EQ(user, waitpid(user, &status, 0));
		EXPECT_EQ(0, status);
		ASSERT_EQ(0, write_text(MODULE_PARAMETERS "/names_gid", "1000"));
	}
}

TEST_HARNESS_MAIN
