// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens events as far as perf_event_paranoid allows, reads them, and explains perf's refusals. */

#include <errno.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include "base/notes.h"
#include "platform/machine.h"
#include "platform/perf.h"

const char perf_user_mode_only[] =
	"perf_event_paranoid allows user mode only; fix: sudo sysctl kernel.perf_event_paranoid=1";

int perf_probe_pmu(void)
{
	static const struct perfvar_event cycles = { PERF_TYPE_HARDWARE,
						     PERFVAR_EVENT_EXCLUDE_KERNEL,
						     PERF_COUNT_HW_CPU_CYCLES };

	return perfvar_perf_probe(&cycles);
}

int perf_probe_access(bool with_kernel)
{
	struct perfvar_event nothing = { PERF_TYPE_SOFTWARE,
					 with_kernel ? 0 : PERFVAR_EVENT_EXCLUDE_KERNEL,
					 PERF_COUNT_SW_DUMMY };

	return perfvar_perf_probe(&nothing);
}

void perf_explain(int err, struct error *why)
{
	int level;

	if (machine_perf_paranoid(&level))
		error_set(why, err, "the kernel has no perf events");
	else if (perfvar_perf_refuses(err) && level > 2 && geteuid())
		error_set(
			why, err,
			"perf_event_paranoid is %d; fix: sudo sysctl kernel.perf_event_paranoid=2",
			level);
	else if (perfvar_perf_refuses(err))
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

static struct perf_event_attr attr_of(const struct event *event, size_t part, bool from_exec)
{
	struct perf_event_attr attr = perfvar_event_attr(&event->parts[part]);

	attr.config1 = event->terms[part].config1;
	attr.config2 = event->terms[part].config2;
	attr.disabled = from_exec;
	attr.enable_on_exec = from_exec;
	return attr;
}

static void close_parts(int *fds)
{
	for (size_t i = 0; i < EVENT_MAX_PARTS; i++) {
		if (fds[i] >= 0)
			close(fds[i]);
		fds[i] = -1;
	}
}

/* Inherited events are not grouped, since reading a group races with threads that are ending. */
static int open_inherited(struct event *event, pid_t pid, int *fds)
{
	event_split(event, perfvar_perf_probe);
	for (size_t i = 0; i < event->nr_parts; i++) {
		struct perf_event_attr attr = attr_of(event, i, true);
		int fd;

		attr.inherit = 1;
		fd = perfvar_perf_open(&attr, pid, -1, -1);
		if (fd < 0) {
			close_parts(fds);
			return fd;
		}
		fds[i] = fd;
	}
	return 0;
}

/* Falls back to user mode alone, which is all that perf_event_paranoid=2 allows. */
static int open_as_allowed(struct event *event, pid_t pid, int *fds, struct notes *missing,
			   struct error *why)
{
	int err = open_inherited(event, pid, fds);
	bool needs_kernel = event_needs_kernel(event);

	if (perfvar_perf_refuses(err) && event->what.flags != PERFVAR_EVENT_EXCLUDE_KERNEL) {
		event->what.flags = PERFVAR_EVENT_EXCLUDE_KERNEL;
		err = open_inherited(event, pid, fds);

		if (!err && needs_kernel) {
			close_parts(fds);
			return error_set(why, -EACCES, "%s", perf_user_mode_only);
		}
		/* The clocks run in both modes whatever is excluded. */
		if (!err && !*event_unit_suffix(event))
			notes_add(missing, NOTE_ABSENT, "kernel-mode counts", "%s",
				  perf_user_mode_only);
	}
	if (err)
		perf_explain(err, why);
	return err;
}

void perf_set_open_job(struct perf_set *set, struct event_list *events, pid_t pid,
		       struct notes *missing, struct notes *passed_over)
{
	perf_set_init(set);
	for (size_t i = 0; i < events->count; i++) {
		struct event *event = &events->items[i];
		struct error why;

		if (event->why_absent) {
			event->source = EVENT_ABSENT;
			notes_add(missing, NOTE_EVENT, event->name, "%s", event->why_absent);
		} else if (!open_as_allowed(event, pid, set->fds[i], missing, &why)) {
			event->source = EVENT_FROM_PERF;
		} else if (event->task_stat) {
			char subject[sizeof(event->name) + sizeof(" from perf")];

			event->source = EVENT_FROM_PROC;
			snprintf(subject, sizeof(subject), "%s from perf", event->name);
			notes_add(passed_over, NOTE_ABSENT, subject, "%s", why.text);
		} else {
			event->source = EVENT_ABSENT;
			notes_add(missing, NOTE_EVENT, event->name, "%s", why.text);
		}
	}
}

/* Hardware events stay apart, so that perf can multiplex any number of them. */
static int open_on_thread(struct perf_set *set, const struct event *event, size_t part, pid_t tid,
			  bool from_exec)
{
	struct perf_event_attr attr = attr_of(event, part, from_exec);
	int fd;

	if (!event_is_software(event))
		return perfvar_perf_open(&attr, tid, -1, -1);

	/*
	 * The leader starts disabled, since a member that joins a running group would count only
	 * from the thread's next switch on.
	 */
	attr.disabled = set->group_fd < 0;
	attr.read_format = PERF_FORMAT_GROUP;
	fd = perfvar_perf_open(&attr, tid, -1, set->group_fd);
	if (set->group_fd < 0)
		set->group_fd = fd;
	return fd;
}

int perf_set_open_thread(struct perf_set *set, const struct event_list *events, pid_t tid,
			 bool from_exec)
{
	perf_set_init(set);
	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->items[i];

		for (size_t j = 0; event->source == EVENT_FROM_PERF && j < event->nr_parts; j++) {
			int fd = open_on_thread(set, event, j, tid, from_exec);

			if (fd < 0) {
				perf_set_close(set);
				return fd;
			}
			set->fds[i][j] = fd;
		}
	}
	if (set->group_fd >= 0 && !from_exec)
		ioctl(set->group_fd, PERF_EVENT_IOC_ENABLE, 0);
	return 0;
}

static void read_scaled(const struct event *event, const int *fds, struct count *count)
{
	struct perfvar_reading parts[EVENT_MAX_PARTS];

	for (size_t i = 0; i < event->nr_parts; i++)
		if (read(fds[i], &parts[i], sizeof(*parts)) != sizeof(*parts))
			return;
	*count = event_count(event, parts);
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
		if (set->fds[i][0] < 0)
			continue;
		if (set->group_fd < 0 || !event_is_software(&events->items[i]))
			read_scaled(&events->items[i], set->fds[i], &counts[i]);
		else if (member < group.count)
			counts[i] = (struct count){ group.values[member++], PPM, true };
	}
}

void perf_set_init(struct perf_set *set)
{
	memset(set->fds, -1, sizeof(set->fds));
	set->group_fd = -1;
}

void perf_set_close(struct perf_set *set)
{
	/* The members are closed before their leader, or perf would regroup each of them. */
	for (size_t i = RUN_MAX_EVENTS; i--;)
		close_parts(set->fds[i]);
	set->group_fd = -1;
}
