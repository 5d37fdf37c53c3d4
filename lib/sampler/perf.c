// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "format/notes.h"
#include "sampler/machine.h"
#include "sampler/perf.h"

int perf_open(struct perf_event_attr *attr, pid_t tid, int cpu, int group_fd)
{
	long fd;

	attr->size = sizeof(*attr);
	fd = syscall(SYS_perf_event_open, attr, tid, cpu, group_fd, PERF_FLAG_FD_CLOEXEC);
	return fd < 0 ? -errno : (int)fd;
}

static bool is_refusal(int err)
{
	return err == -EACCES || err == -EPERM;
}

int perf_probe(struct perf_event_attr *attr)
{
	int fd = perf_open(attr, 0, -1, -1);

	if (fd < 0)
		return fd;
	close(fd);
	return 0;
}

int perf_probe_pmu(void)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_HARDWARE,
		.config = PERF_COUNT_HW_CPU_CYCLES,
		.disabled = 1,
		.exclude_kernel = 1,
	};

	return perf_probe(&attr);
}

void perf_explain(int err, struct error *why)
{
	int level;

	if (machine_perf_paranoid(&level))
		error_set(why, err, "the kernel has no perf events");
	else if (is_refusal(err) && level > 2 && geteuid())
		error_set(
			why, err,
			"perf_event_paranoid is %d; fix: sudo sysctl kernel.perf_event_paranoid=2",
			level);
	else if (is_refusal(err) || err == -ENOSYS)
		error_set(
			why, err,
			"perf_event_open is refused, as in a container's default seccomp profile");
	else if (err != -ENOENT && err != -EOPNOTSUPP && err != -ENODEV && err != -EINVAL)
		error_set(why, err, "perf_event_open: %s", strerror(-err));
	else if (!perf_probe_pmu())
		error_set(why, err, "this processor's PMU has no such event");
	else
		error_set(why, err, "this machine has no PMU, as is usual in a virtual machine");
}

static struct perf_event_attr attr_of(const struct event *event, bool from_exec)
{
	return (struct perf_event_attr){
		.type = event->type,
		.config = event->config,
		.read_format = PERF_FORMAT_TOTAL_TIME_ENABLED | PERF_FORMAT_TOTAL_TIME_RUNNING,
		.exclude_user = event->exclude_user,
		.exclude_kernel = event->exclude_kernel,
		.disabled = from_exec,
		.enable_on_exec = from_exec,
	};
}

/* Not grouped: a group read races with the threads that are ending. */
static int open_inherited(const struct event *event, pid_t pid)
{
	struct perf_event_attr attr = attr_of(event, true);

	attr.inherit = 1;
	return perf_open(&attr, pid, -1, -1);
}

/* Falls back to user mode alone, which is all that perf_event_paranoid=2 allows. */
static int open_as_allowed(struct event *event, pid_t pid, json_t *missing, struct error *why)
{
	static const char user_only[] =
		"perf_event_paranoid allows user mode only; fix: sudo sysctl kernel.perf_event_paranoid=1";
	int fd = open_inherited(event, pid);
	struct event in_user_mode = *event;

	if (is_refusal(fd) && !event->exclude_kernel) {
		in_user_mode.exclude_kernel = true;
		in_user_mode.exclude_user = false;
		fd = open_inherited(&in_user_mode, pid);

		if (fd >= 0 && (event->exclude_user || event_needs_kernel(event))) {
			close(fd);
			return error_set(why, -EACCES, "%s", user_only);
		}
		/* The clocks run in both modes whatever is excluded. */
		if (fd >= 0 && !*event_unit_suffix(event))
			notes_add(missing, "kernel-mode counts", "%s", user_only);
		*event = in_user_mode;
	}
	if (fd < 0)
		perf_explain(fd, why);
	return fd;
}

void perf_set_open_job(struct perf_set *set, struct event_list *events, pid_t pid, json_t *missing,
		       json_t *passed_over)
{
	perf_set_init(set);
	for (size_t i = 0; i < events->count; i++) {
		struct event *event = &events->items[i];
		struct error why;

		set->fds[i] = open_as_allowed(event, pid, missing, &why);
		if (set->fds[i] >= 0) {
			event->source = EVENT_FROM_PERF;
		} else if (event->task_stat) {
			event->source = EVENT_FROM_PROC;
			notes_add(passed_over, "counters from perf", "%s", why.text);
		} else {
			event->source = EVENT_ABSENT;
			notes_add(missing, event->name, "%s", why.text);
		}
	}
}

/* Hardware events stay apart, so that perf can multiplex any number of them. */
static int open_on_thread(struct perf_set *set, const struct event *event, pid_t tid,
			  bool from_exec)
{
	struct perf_event_attr attr = attr_of(event, from_exec);
	int fd;

	if (!event_is_software(event))
		return perf_open(&attr, tid, -1, -1);

	/* A member that joins a running group would wait for the next switch. */
	attr.disabled = set->group_fd < 0;
	attr.read_format = PERF_FORMAT_GROUP;
	fd = perf_open(&attr, tid, -1, set->group_fd);
	if (set->group_fd < 0)
		set->group_fd = fd;
	return fd;
}

int perf_set_open_thread(struct perf_set *set, const struct event_list *events, pid_t tid,
			 bool from_exec)
{
	perf_set_init(set);
	for (size_t i = 0; i < events->count; i++) {
		int fd;

		if (events->items[i].source != EVENT_FROM_PERF)
			continue;

		fd = open_on_thread(set, &events->items[i], tid, from_exec);
		if (fd < 0) {
			perf_set_close(set);
			return fd;
		}
		set->fds[i] = fd;
	}
	if (set->group_fd >= 0 && !from_exec)
		ioctl(set->group_fd, PERF_EVENT_IOC_ENABLE, 0);
	return 0;
}

static void read_scaled(int fd, struct count *count)
{
	struct {
		uint64_t value, enabled_ns, running_ns;
	} data;

	if (read(fd, &data, sizeof(data)) != sizeof(data))
		return;

	if (data.running_ns >= data.enabled_ns) {
		*count = (struct count){ data.value, PPM, true };
	} else if (data.running_ns) {
		count->value = (__uint128_t)data.value * data.enabled_ns / data.running_ns;
		count->coverage_ppm = (__uint128_t)data.running_ns * PPM / data.enabled_ns;
		count->known = true;
	} else {
		/* It never had a counter, which says nothing about the count. */
		count->known = false;
	}
}

void perf_set_read(const struct perf_set *set, const struct event_list *events,
		   struct count *counts)
{
	struct {
		uint64_t count, values[RUN_MAX_EVENTS];
	} group;
	size_t member = 0;

	if (set->group_fd < 0 || read(set->group_fd, &group, sizeof(group)) <= 0)
		group.count = 0;

	for (size_t i = 0; i < events->count; i++) {
		if (set->fds[i] < 0)
			continue;
		if (set->group_fd < 0 || !event_is_software(&events->items[i]))
			read_scaled(set->fds[i], &counts[i]);
		else if (member < group.count)
			counts[i] = (struct count){ group.values[member++], PPM, true };
	}
}

void perf_set_init(struct perf_set *set)
{
	for (size_t i = 0; i < RUN_MAX_EVENTS; i++)
		set->fds[i] = -1;
	set->group_fd = -1;
}

void perf_set_close(struct perf_set *set)
{
	/* Members first, or perf would regroup each of them. */
	for (size_t i = RUN_MAX_EVENTS; i--;)
		if (set->fds[i] >= 0)
			close(set->fds[i]);
	perf_set_init(set);
}
