// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <sys/prctl.h>

#include <perfvar.h>

#include "base/file.h"
#include "base/json.h"
#include "compat/urja/inbox.h"
#include "compat/urja/monitor.h"
#include "compat/urja/policy_log.h"
#include "compat/urja/session.h"
#include "dvfs/freq_cap.h"
#include "platform/machine.h"

#define STAND_IN_EVENT "perf::TASK-CLOCK"
/* For the ends that nothing announces. */
#define LOOK_EVERY_NS (500 * NS_PER_MS)

struct monitor {
	struct urja_settings settings;
	struct loop loop;
	struct inbox inbox;
	struct task_tree tree;
	struct watch root_end;
	bool has_root_ended, is_lingering, has_finished;

	struct counters counters;
	struct energy_meter energy;
	struct launched_job job;
	struct dvfs dvfs;
	struct notes *missing;
	size_t nr_notes_told;

	struct urja_log log;
	struct policy_log policy_log;
	uint64_t next_sample_ns, next_look_ns;
};

/* Neighbours with the same cause share a line. */
static void tell_new_notes(struct monitor *monitor)
{
	char subjects[RUN_MAX_EVENTS * RUN_EVENT_NAME_SIZE];
	size_t length = 0;

	while (monitor->nr_notes_told < notes_count(monitor->missing)) {
		const struct note *note = notes_get(monitor->missing, monitor->nr_notes_told++);
		const struct note *next = notes_get(monitor->missing, monitor->nr_notes_told);
		const char *what = note->what;
		const char *why = note->why;

		/* That is about a total, and URJA forms none. */
		if (!strcmp(what, ENERGY_DRAM_NOTE))
			continue;
		length += snprintf(subjects + length, sizeof(subjects) - length, "%s%s",
				   length ? ", " : "", what);
		length = MIN(length, sizeof(subjects) - 1);
		if (!next || strcmp(why, next->why) != 0) {
			urja_error("not measured: %s: %s", subjects, why);
			length = 0;
		}
	}
}

static bool has_counts(const struct monitor *monitor, const struct counted_thread *thread)
{
	for (size_t i = 0; i < monitor->counters.events.count; i++)
		if (thread->counts[i].known)
			return true;
	return false;
}

static void take_thread(struct counters *counters, struct counted_thread *thread, bool has_ended,
			uint64_t now_ns)
{
	struct monitor *monitor = container_of(counters, struct monitor, counters);

	if (thread->has_totals || (!thread->pthread_id && !has_counts(monitor, thread)))
		return;

	if (!monitor->dvfs.log)
		urja_log_interval(&monitor->log, &counters->events, thread);
	if (has_ended)
		urja_log_totals(&monitor->log, &counters->events, thread);
	thread->has_totals = has_ended;
}

static void sample_energy(struct monitor *monitor, uint64_t now_ns)
{
	if (!monitor->energy.source)
		return;

	energy_read(&monitor->energy, now_ns);
	urja_log_energy(&monitor->log, &monitor->energy);
	energy_begin_row(&monitor->energy, now_ns);
}

/* Those of one process, or with a @pid of zero all. */
static void end_threads(struct monitor *monitor, pid_t pid, uint64_t now_ns)
{
	array_for_each(thread, &monitor->counters.threads)
		if (!pid || (*thread)->id.pid == pid)
			counters_take_thread(&monitor->counters, *thread, true, now_ns);
}

static bool has_living_threads(const struct monitor *monitor)
{
	array_for_each(thread, &monitor->counters.threads)
		if (!(*thread)->has_totals && (*thread)->id.pid != getpid() &&
		    task_is_alive((*thread)->id.pid, (*thread)->id.tid))
			return true;
	return false;
}

static void finish(struct monitor *monitor, uint64_t now_ns)
{
	dvfs_stop(&monitor->dvfs);
	sample_energy(monitor, now_ns);
	end_threads(monitor, 0, now_ns);
	tell_new_notes(monitor);
	urja_log_close(&monitor->log);
	inbox_close(&monitor->inbox);
	monitor->has_finished = true;
}

static void release_stream(int stream)
{
	int fd = open("/dev/null", O_RDWR | O_CLOEXEC);

	if (fd >= 0 && fd != stream) {
		dup2(fd, stream);
		close(fd);
	}
}

static bool writes_to_files(const struct monitor *monitor)
{
	return monitor->settings.mode == URJA_CSV || monitor->settings.mode == URJA_FILE;
}

/* Whoever reads the program's output must not have to wait for a daemon's end. */
static void finish_or_linger(struct monitor *monitor, uint64_t now_ns)
{
	if (!monitor->has_root_ended || monitor->has_finished)
		return;

	urja_log_stamp(&monitor->log);
	counters_walk(&monitor->counters, now_ns);
	end_threads(monitor, monitor->tree.root, now_ns);
	if (!writes_to_files(monitor) || !has_living_threads(monitor)) {
		finish(monitor, now_ns);
		return;
	}

	if (!monitor->is_lingering) {
		sample_energy(monitor, now_ns);
		tell_new_notes(monitor);
		release_stream(STDERR_FILENO);
	}
	monitor->is_lingering = true;
	urja_log_flush(&monitor->log);
}

static void take_message(void *data, struct mailbox_message message)
{
	struct monitor *monitor = data;
	uint64_t now_ns = perfvar_now_ns();
	struct counted_thread *thread;

	if (monitor->has_finished || message.pid <= 0 || message.tid <= 0)
		return;

	urja_log_stamp(&monitor->log);
	if (message.event == MAILBOX_PROCESS_ENDS) {
		end_threads(monitor, message.pid, now_ns);
		monitor->has_root_ended |= message.pid == monitor->tree.root;
		finish_or_linger(monitor, now_ns);
		return;
	}

	thread = counters_get_thread(&monitor->counters, message.pid, message.tid, now_ns);
	if (!thread)
		return;
	thread->pthread_id = message.pthread_id;
	task_tree_adopt(&monitor->tree, message.pid);
	if (message.event == MAILBOX_THREAD_ENDS)
		counters_take_thread(&monitor->counters, thread, true, now_ns);
}

static void root_ended(struct watch *watch, uint32_t events)
{
	struct monitor *monitor = container_of(watch, struct monitor, root_end);

	monitor->has_root_ended = true;
	monitor->next_look_ns = 0;
}

static void look_for_ends(struct monitor *monitor, uint64_t now_ns)
{
	monitor->next_look_ns = now_ns + LOOK_EVERY_NS;
	if (!monitor->counters.task_events.cover_all_cpus)
		counters_walk(&monitor->counters, now_ns);
	if (monitor->root_end.fd < 0 && !task_tree_root_is_alive(&monitor->tree))
		monitor->has_root_ended = true;
	finish_or_linger(monitor, now_ns);
}

static void sample(struct monitor *monitor, uint64_t now_ns)
{
	uint64_t interval_ns = monitor->settings.interval_ms * NS_PER_MS;

	sample_energy(monitor, now_ns);
	counters_sample_threads(&monitor->counters, now_ns);
	urja_log_flush(&monitor->log);
	monitor->next_sample_ns += ((now_ns - monitor->next_sample_ns) / interval_ns + 1) *
				   interval_ns;
}

/* Returns when to call again. */
static uint64_t poll_sources(struct monitor *monitor)
{
	uint64_t next_ns = dvfs_poll(&monitor->dvfs, perfvar_now_ns()), now_ns = perfvar_now_ns();
	uint64_t walk_ns, energy_ns = LOOP_NEVER;

	urja_log_stamp(&monitor->log);
	walk_ns = counters_poll(&monitor->counters, now_ns);
	if (now_ns >= monitor->next_sample_ns)
		sample(monitor, now_ns);
	if (monitor->energy.source)
		energy_ns = energy_poll(&monitor->energy, now_ns);
	tell_new_notes(monitor);
	if (now_ns >= monitor->next_look_ns)
		look_for_ends(monitor, now_ns);

	/* Looks share the samples' wake-ups, if those come often enough. */
	if (monitor->settings.interval_ms * NS_PER_MS > LOOK_EVERY_NS)
		next_ns = MIN(next_ns, monitor->next_look_ns);
	return MIN(MIN(next_ns, walk_ns), MIN(energy_ns, monitor->next_sample_ns));
}

static void open_counters(struct monitor *monitor, int job_fd)
{
	struct counters *counters = &monitor->counters;
	struct event_list *events = &monitor->settings.events;
	struct counted_thread *own;
	struct error ignored;

	counters_choose_sources(counters, events, &monitor->tree, job_fd, monitor->missing);
	if (!counters_best_origin(counters)) {
		tell_new_notes(monitor);
		urja_inform("no event is left, so " STAND_IN_EVENT " is counted");
		events->count = 0;
		events_parse(events, STAND_IN_EVENT, &ignored);
		counters_close(counters);
		counters_choose_sources(counters, events, &monitor->tree, job_fd, monitor->missing);
	}
	if (job_fd >= 0)
		close(job_fd);

	counters->take = take_thread;
	counters_follow(counters, &monitor->loop);
	own = counters_get_thread(counters, getpid(), getpid(), 0);
	if (own)
		own->pthread_id = pthread_self();
}

static void open_energy(struct monitor *monitor)
{
	struct energy_meter *meter = &monitor->energy;
	struct error why;

	energy_init(meter, monitor->missing);
	meter->script = monitor->settings.script;
	if (*meter->script && energy_try(meter, &energy_from_script, &why)) {
		meter->missing = NULL;
		energy_open(meter, NULL);
		meter->missing = monitor->missing;
		urja_error("%s: %s",
			   meter->source ? "energy is read without the script" :
					   "not measured: energy",
			   why.text);
	} else if (!meter->source) {
		energy_open(meter, NULL);
	}
	urja_log_name_domains(&monitor->log, meter);
}

static void inform(const char *message)
{
	urja_inform("%s", message);
}

static void open_policy(struct monitor *monitor)
{
	const struct launched_job *job = launcher_find_job(&monitor->job) ? &monitor->job : NULL;
	struct error why;

	if (dvfs_open(&monitor->dvfs, &monitor->settings.governor, &monitor->tree, job,
		      monitor->missing, NULL, &why))
		urja_error("%s", why.text);
	else
		policy_log_start(&monitor->policy_log, &monitor->log, &monitor->dvfs);
}

static int start(struct monitor *monitor, const int *numbers, const char *command)
{
	int err = loop_open(&monitor->loop);
	uint64_t now_ns;

	if (err)
		return err;

	monitor->root_end = (struct watch){ (int)syscall(SYS_pidfd_open, numbers[SESSION_PID], 0),
					    root_ended };
	if (monitor->root_end.fd >= 0)
		loop_add(&monitor->loop, &monitor->root_end, EPOLLIN | EPOLLONESHOT);
	task_tree_init_attached(&monitor->tree, numbers[SESSION_PID]);

	limits_restore_all(inform);
	urja_settings_read(&monitor->settings);
	urja_log_open(&monitor->log, monitor->settings.mode, command, numbers[SESSION_PID]);
	release_stream(STDOUT_FILENO);

	open_counters(monitor, numbers[SESSION_JOB_FD]);
	open_energy(monitor);
	if (monitor->settings.has_policy)
		open_policy(monitor);
	tell_new_notes(monitor);

	now_ns = perfvar_now_ns();
	if (monitor->energy.source) {
		energy_read(&monitor->energy, now_ns);
		energy_reset(&monitor->energy, now_ns);
	}
	monitor->next_sample_ns = now_ns + monitor->settings.interval_ms * NS_PER_MS;
	monitor->next_look_ns = now_ns + LOOK_EVERY_NS;
	return inbox_open(&monitor->inbox, numbers[SESSION_MAILBOX_FD],
			  counters_use(&monitor->counters, EVENT_FROM_PROC), &monitor->loop);
}

/* Out of reach of the terminal, and of what is sent to the program's group. */
static void detach(const int *numbers)
{
	const int kept[] = { STDOUT_FILENO, STDERR_FILENO, numbers[SESSION_MAILBOX_FD],
			     numbers[SESSION_READY_FD], numbers[SESSION_JOB_FD] };
	sigset_t all;

	sigfillset(&all);
	sigprocmask(SIG_SETMASK, &all, NULL);
	signal(SIGCHLD, SIG_DFL);
	setsid();
	prctl(PR_SET_NAME, SESSION_MONITOR_NAME);
	machine_raise_descriptor_limit();

	file_close_all_but(kept, ARRAY_SIZE(kept));
	for (int stream = STDIN_FILENO; stream <= STDERR_FILENO; stream++)
		if (fcntl(stream, F_GETFD) < 0)
			open("/dev/null", O_RDWR);
	for (int i = SESSION_MAILBOX_FD; i < SESSION_NR_ARGUMENTS; i++)
		fcntl(numbers[i], F_SETFD, FD_CLOEXEC);
}

int urja_monitor_main(int argc, char **argv)
{
	static struct monitor monitor;
	int numbers[SESSION_NR_ARGUMENTS] = { 0 }, err;

	if (argc != SESSION_NR_ARGUMENTS) {
		urja_error("urja and liburja.so are of different versions; install both again");
		return EXIT_FAILURE;
	}
	for (int i = SESSION_PID; i < SESSION_NR_ARGUMENTS; i++)
		numbers[i] = (int)strtol(argv[i], NULL, 10);
	detach(numbers);

	monitor.missing = notes_new();
	err = start(&monitor, numbers, argv[SESSION_COMMAND]);
	if (err) {
		urja_error("the monitor cannot start: %s", strerror(-err));
		dvfs_stop(&monitor.dvfs);
		return EXIT_FAILURE;
	}
	urja_end_of_start_up();
	close(numbers[SESSION_READY_FD]);

	while (!monitor.has_finished) {
		uint64_t deadline_ns = poll_sources(&monitor);

		if (!monitor.has_finished)
			loop_wait(&monitor.loop, deadline_ns);
		inbox_serve(&monitor.inbox, take_message, &monitor);
	}
	return EXIT_SUCCESS;
}
