// SPDX-License-Identifier: GPL-2.0-or-later
/* Listens on a socket on which each process of the job offers the file that holds its rings. */

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>
#include <unistd.h>

#include "base/notes.h"
#include "platform/machine.h"
#include "record/settings.h"
#include "record/sources/regions/collector.h"
#include "record/sources/regions/ring_notes.h"
#include "record/sources/regions/ring_schedule.h"
#include "record/sources/regions/ring_v1.h"
#include "runtime/core/clock.h"
#include "runtime/core/system_clock.h"
#include "runtime/core/timers.h"

/* This many processes may be added before the collector looks for those that have ended. */
#define MIN_BETWEEN_SWEEPS 16
/* Processes get one part in this many of our descriptors. The counters take half. */
#define DESCRIPTOR_SHARE 4

/* A connection on which the offer has not arrived yet. */
struct connection {
	LIST_ENTRY(connection) node;
	struct collector *collector;
	struct watch watch;
};

/* Refreshes the conversion from cycles, or gives up cycles if the kernel has stopped using them. */
static void follow_clock(struct collector *collector)
{
	struct ring_context *context = &collector->context;

	if (context->unit != PERFVAR_UNIT_CYCLES || perfvar_clock_line(&context->line))
		return;

	context->unit = PERFVAR_UNIT_NS;
	if (collector->page.shared)
		PERFVAR_RELEASE(collector->page.shared->distrusts_cycles, 1);
	notes_add(
		context->missing, NOTE_ABSENT, "a steady clock",
		"the kernel stopped trusting the cycle counter during the run; regions went on with clock_gettime, and those just before may be wrong");
}

static void map_new_rings(struct process_rings *process)
{
	int err = process_rings_map_new(process);

	if (err)
		ring_notes_refused(process->context, process->pid, -err);
}

static void drain_fully(struct process_rings *process, uint64_t now_ns)
{
	map_new_rings(process);
	array_for_each(ring, &process->rings) {
		ring_schedule_drain(ring, now_ns);
		ring_reader_write_tallies(&ring->reader);
	}
}

static void retire(struct collector *collector, struct process_rings *process)
{
	drain_fully(process, 0);
	LIST_REMOVE(process, node);
	collector->nr_processes--;
	process_rings_close(process);
	free(process);
}

static void retire_ended(struct collector *collector)
{
	struct process_rings *process, *next;

	follow_clock(collector);
	for (process = LIST_FIRST(&collector->processes); process; process = next) {
		next = LIST_NEXT(process, node);
		if (process_rings_have_ended(process))
			retire(collector, process);
	}
	collector->nr_survivors = collector->nr_processes;
}

static int add_process(struct collector *collector, int memfd, uint32_t version, pid_t pid)
{
	struct process_rings *process = malloc(sizeof(*process));
	int err = process ? process_rings_open(process, &collector->context, memfd, version, pid) :
			    -ENOMEM;

	if (err) {
		if (process)
			process_rings_close(process);
		free(process);
		return err;
	}

	if (collector->nr_processes > 2 * collector->nr_survivors + MIN_BETWEEN_SWEEPS)
		retire_ended(collector);
	if ((long)collector->nr_processes >= sysconf(_SC_OPEN_MAX) / DESCRIPTOR_SHARE &&
	    process->lock_fd >= 0) {
		close(process->lock_fd);
		process->lock_fd = -1;
	}
	LIST_INSERT_HEAD(&collector->processes, process, node);
	collector->nr_processes++;
	collector->next_poll_ns = 0;
	collector->has_had_rings = true;
	return 0;
}

/* Returns false if no offer has arrived yet. *@memfd is -1 if the offer came without a file. */
static bool receive_offer(int connection, struct perfvar_ring_offer *offer, int *memfd)
{
	_Alignas(struct cmsghdr) char control[CMSG_LEN(sizeof(*memfd))];
	struct iovec part = { .iov_base = offer, .iov_len = sizeof(*offer) };
	struct msghdr message = {
		.msg_iov = &part,
		.msg_iovlen = 1,
		.msg_control = control,
		.msg_controllen = sizeof(control),
	};
	const struct cmsghdr *rights;

	*offer = (struct perfvar_ring_offer){ 0 };
	*memfd = -1;
	if (recvmsg(connection, &message, MSG_CMSG_CLOEXEC) < 0)
		return errno != EAGAIN;

	rights = CMSG_FIRSTHDR(&message);
	if (rights && rights->cmsg_type == SCM_RIGHTS)
		memcpy(memfd, CMSG_DATA(rights), sizeof(*memfd));
	return true;
}

static void take_offer(const struct connection *connection, const struct perfvar_ring_offer *offer,
		       int memfd)
{
	struct collector *collector = connection->collector;
	socklen_t size = sizeof(struct ucred);
	struct ucred peer = { 0 };
	int err = 0;

	getsockopt(connection->watch.fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	if (offer->version > PERFVAR_RING_VERSION)
		err = -EPROTONOSUPPORT;
	else if (offer->error)
		ring_notes_no_ring(&collector->context, offer->error, 0);
	else
		err = memfd < 0 ? -EMFILE : add_process(collector, memfd, offer->version, peer.pid);
	if (err)
		ring_notes_refused(&collector->context, peer.pid, -err);
}

static void close_connection(struct connection *connection)
{
	close(connection->watch.fd);
	LIST_REMOVE(connection, node);
	free(connection);
}

static void hold_spare_fd(struct collector *collector)
{
	collector->spare_fd = open("/dev/null", O_RDONLY | O_CLOEXEC);
}

/* Takes the offer on @connection. Returns false if none has arrived yet. */
static bool answer(const struct connection *connection)
{
	struct collector *collector = connection->collector;
	struct perfvar_ring_offer offer;
	bool has_come;
	int memfd;

	close(collector->spare_fd);
	has_come = receive_offer(connection->watch.fd, &offer, &memfd);
	if (has_come && offer.token == collector->settings.token)
		take_offer(connection, &offer, memfd);
	if (memfd >= 0)
		close(memfd);
	hold_spare_fd(collector);
	return has_come;
}

static void offer_ready(struct watch *watch, uint32_t events)
{
	struct connection *connection = container_of(watch, struct connection, watch);

	if (answer(connection))
		close_connection(connection);
}

/* Returns false if some connections are left waiting, for lack of descriptors or memory. */
static bool accept_connections(struct collector *collector)
{
	for (;;) {
		struct connection *connection = malloc(sizeof(*connection));
		int fd = connection ? accept4(collector->listener.fd, NULL, NULL,
					      SOCK_CLOEXEC | SOCK_NONBLOCK) :
				      -1;

		if (fd < 0) {
			free(connection);
			return errno == EAGAIN;
		}
		*connection = (struct connection){ .collector = collector,
						   .watch = { fd, offer_ready } };
		LIST_INSERT_HEAD(&collector->connections, connection, node);
		if (answer(connection))
			close_connection(connection);
		else
			loop_add(collector->loop, &connection->watch, EPOLLIN);
	}
}

static void listener_ready(struct watch *watch, uint32_t events)
{
	struct collector *collector = container_of(watch, struct collector, listener);

	collector->has_backlog = !accept_connections(collector);
}

static int listen_for_rings(struct collector *collector)
{
	struct sockaddr_un address;
	socklen_t length = perfvar_recorder_address(&collector->settings, &address);
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	int err;

	if (fd < 0)
		return -errno;

	collector->listener = (struct watch){ fd, listener_ready };
	if (bind(fd, (struct sockaddr *)&address, length) || listen(fd, SOMAXCONN))
		err = -errno;
	else
		/*
		 * The watch is edge-triggered, or running out of descriptors would make the loop
		 * spin.
		 */
		err = loop_add(collector->loop, &collector->listener, EPOLLIN | EPOLLET);
	if (err)
		close(fd);
	return err;
}

int collector_open(struct collector *collector, struct loop *loop, uint64_t nr_rows, uint64_t every,
		   struct notes *missing)
{
	struct ring_context *context = &collector->context;
	uint64_t secrets[2];
	int err;

	if (getrandom(secrets, sizeof(secrets), 0) != sizeof(secrets))
		return -errno;

	*collector = (struct collector){
		.context.missing = missing,
		.context.is_zen = machine_is_zen(),
		.context.namespace_offset_ns = perfvar_namespace_offset_ns(),
		.loop = loop,
		.next_poll_ns = LOOP_NEVER,
	};
	if (!perfvar_clock_line(&context->line) || !perfvar_has_ordered_cycles())
		context->unit = PERFVAR_UNIT_NS;
	collector->settings = (struct perfvar_recorder){
		.address = secrets[0],
		.token = secrets[1],
		.nr_rows = nr_rows == SAMPLER_DEFAULT_RING_ROWS ? RING_V1_DEFAULT_ROWS : nr_rows,
		.max_rows = nr_rows,
		.every = every,
		.unit = context->unit,
	};

	err = listen_for_rings(collector);
	if (err)
		return err;
	hold_spare_fd(collector);
	run_page_open(&collector->page, collector->settings.token);
	return 0;
}

int collector_export(const struct collector *collector, const struct row_sources *rows)
{
	const struct perfvar_recorder *settings = &collector->settings;
	char text[2 * sizeof(*settings)];
	int length, timer = -1;

	if (rows->settings->timer)
		timer = perfvar_timer_find(rows->settings->timer);
	else if (rows->settings->calibrate)
		timer = perfvar_timer_default(settings->unit == PERFVAR_UNIT_CYCLES);

	length = snprintf(text, sizeof(text),
			  "%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64
			  ":%x:%x:%x:%x:%" PRIx64 ":%x",
			  settings->address, settings->token, settings->nr_rows, settings->every,
			  settings->unit, rows->noise, rows->energy_period_us, timer + 1,
			  rows->settings->calibrate, settings->max_rows, collector->page.id + 1);
	if (rows->events.count)
		snprintf(text + length, sizeof(text) - length, "/%s/%s", rows->settings->backend,
			 rows->event_text);
	return setenv(PERFVAR_RECORDER_VARIABLE, text, 1) ? -errno : 0;
}

uint32_t collector_timers(const struct collector *collector)
{
	const struct ring_context *context = &collector->context;

	return context->timers ?: 1U << perfvar_timer_default(context->unit == PERFVAR_UNIT_CYCLES);
}

void collector_start(struct collector *collector, struct output *output)
{
	collector->context.log.output = output;
}

uint64_t collector_poll(struct collector *collector, uint64_t now_ns)
{
	struct process_rings *process;

	if (now_ns < collector->next_poll_ns && !collector->page.was_woken)
		return collector->next_poll_ns;

	collector->page.was_woken = false;
	collector->next_poll_ns = LOOP_NEVER;
	follow_clock(collector);
	LIST_FOREACH(process, &collector->processes, node) {
		bool can_wake = process->file && PERFVAR_LOAD(process->file->can_wake) &&
				run_page_listen(&collector->page, collector->loop);

		map_new_rings(process);
		array_for_each(ring, &process->rings) {
			uint64_t due_ns = ring_schedule_poll(ring, can_wake, now_ns);

			collector->next_poll_ns = MIN(collector->next_poll_ns, due_ns);
		}
	}
	return collector->next_poll_ns;
}

static void read_run_page(struct collector *collector)
{
	int error = 0;
	uint64_t lost_calls = run_page_lost_calls(&collector->page, &error);

	if (lost_calls != collector->lost_calls)
		ring_notes_no_ring(&collector->context, error, lost_calls);
	collector->lost_calls = lost_calls;
}

void collector_sample(struct collector *collector, uint64_t now_ns)
{
	struct process_rings *process;

	if (collector->has_backlog)
		listener_ready(&collector->listener, EPOLLIN);
	retire_ended(collector);
	LIST_FOREACH(process, &collector->processes, node)
		drain_fully(process, now_ns);
	/* A ring may have lost its right to wake us, and must then be polled. */
	collector->next_poll_ns = 0;

	collector->has_seen_library = collector->page.shared &&
				      PERFVAR_LOAD(collector->page.shared->has_loaded_library);
	if (collector->has_seen_library)
		read_run_page(collector);
}

bool collector_has_process(const struct collector *collector, pid_t pid)
{
	const struct process_rings *process;

	LIST_FOREACH(process, &collector->processes, node)
		if (process->pid == pid)
			return true;
	return false;
}

void collector_close(struct collector *collector)
{
	struct connection *connection, *next_connection;
	struct process_rings *process, *next;

	if (collector->context.log.output) {
		collector_sample(collector, 0);
		if (!accept_connections(collector))
			notes_set(
				collector->context.missing, NOTE_LOSS, "regions of some processes",
				"perfvar could not open the buffers in which they record their calls: %s; "
				"fix: raise ulimit -n",
				strerror(errno));
	}
	close(collector->listener.fd);

	for (connection = LIST_FIRST(&collector->connections); connection;
	     connection = next_connection) {
		next_connection = LIST_NEXT(connection, node);
		answer(connection);
		close_connection(connection);
	}
	for (process = LIST_FIRST(&collector->processes); process; process = next) {
		next = LIST_NEXT(process, node);
		if (!process_rings_have_ended(process))
			notes_set(
				collector->context.missing, NOTE_LOSS,
				"the last calls of some processes",
				"process %d was still running when the command ended, and its later calls are lost; fix: have the command wait for it",
				process->pid);
		retire(collector, process);
	}
	run_page_close(&collector->page);
	close(collector->spare_fd);
	map_free(&collector->context.log.ids);
}
