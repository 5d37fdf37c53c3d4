// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/random.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "core/clock.h"
#include "core/system_clock.h"
#include "core/timers.h"
#include "format/notes.h"
#include "sampler/collector.h"

/*
 * Threads cannot wake us without a system call, so rings are polled. No thread
 * writes a row in under 30 ns, so at 12 ns a row an idle ring is at most 40% full
 * when next seen. One that is filling is polled four times as often.
 */
#define IDLE_POLL_NS_PER_ROW 12
#define BUSY_POLL_NS_PER_ROW 3
#define MIN_POLL_NS 50000
/* Emptier rings wait for the interval, which makes for larger blocks. */
#define DRAIN_AT_FRACTION 64

/* First a connection that waits for its offer, then the ring that came with it. */
struct collected_ring {
	LIST_ENTRY(collected_ring) node;
	struct collector *collector;
	/* The connection; later the process's pidfd, or -1 on a kernel without them. */
	struct watch watch;
	struct ring_reader reader;
};

static void follow_clock(struct collector *collector)
{
	struct ring_context *context = &collector->context;

	if (context->unit != PERFVAR_UNIT_CYCLES || perfvar_clock_line(&context->line))
		return;

	context->unit = PERFVAR_UNIT_NS;
	notes_add(
		context->missing, "a steady clock",
		"the kernel stopped trusting the cycle counter during the run; regions went on with clock_gettime, and those just before may be wrong");
}

static void drain_fully(struct collected_ring *ring)
{
	ring_reader_drain(&ring->reader);
	ring_reader_write_tallies(&ring->reader);
}

static void retire(struct collected_ring *ring)
{
	if (ring->reader.ring) {
		follow_clock(ring->collector);
		drain_fully(ring);
		ring_reader_close(&ring->reader);
	}
	if (ring->watch.fd >= 0)
		close(ring->watch.fd);
	LIST_REMOVE(ring, node);
	free(ring);
}

static void process_ended(struct watch *watch, uint32_t events)
{
	retire(container_of(watch, struct collected_ring, watch));
}

static void watch_process(struct collected_ring *ring)
{
	close(ring->watch.fd);
	ring->watch = (struct watch){ (int)syscall(SYS_pidfd_open, ring->reader.pid, 0),
				      process_ended };
	if (ring->watch.fd >= 0)
		loop_add(ring->collector->loop, &ring->watch, EPOLLIN);
	else if (errno == ESRCH)
		retire(ring);
}

/* Returns false if nothing has come yet. *memfd is -1 if none came with it. */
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

static void take_offer(struct collected_ring *ring, const struct perfvar_ring_offer *offer,
		       int memfd)
{
	static const char what[] = "regions of some threads";
	struct ring_context *context = &ring->collector->context;
	socklen_t size = sizeof(struct ucred);
	struct ucred peer = { 0 };
	int err;

	getsockopt(ring->watch.fd, SOL_SOCKET, SO_PEERCRED, &peer, &size);
	if (offer->version != PERFVAR_RING_VERSION) {
		notes_add(context->missing, what,
			  "process %d has a newer libperfvar; fix: update perfvar", peer.pid);
		return;
	}

	if (offer->error)
		err = -offer->error;
	else
		err = memfd < 0 ? -EMFILE :
				  ring_reader_open(&ring->reader, context, memfd, peer.pid);
	if (err)
		notes_add(context->missing, what,
			  "no ring for process %d: %s; try a smaller --ring-rows", peer.pid,
			  strerror(-err));
}

static void offer_ready(struct watch *watch, uint32_t events)
{
	struct collected_ring *ring = container_of(watch, struct collected_ring, watch);
	struct perfvar_ring_offer offer;
	int memfd;

	if (!receive_offer(watch->fd, &offer, &memfd))
		return;
	if (offer.token == ring->collector->settings.token)
		take_offer(ring, &offer, memfd);
	if (memfd >= 0)
		close(memfd);

	if (ring->reader.ring) {
		ring->collector->next_poll_ns = 0;
		ring->collector->has_had_rings = true;
		watch_process(ring);
	} else {
		retire(ring);
	}
}

static void accept_connections(struct watch *watch, uint32_t events)
{
	struct collector *collector = container_of(watch, struct collector, listener);
	int fd;

	while ((fd = accept4(watch->fd, NULL, NULL, SOCK_CLOEXEC | SOCK_NONBLOCK)) >= 0) {
		struct collected_ring *ring = calloc(1, sizeof(*ring));

		if (!ring) {
			close(fd);
			break;
		}
		ring->collector = collector;
		ring->watch = (struct watch){ fd, offer_ready };
		LIST_INSERT_HEAD(&collector->rings, ring, node);
		loop_add(collector->loop, &ring->watch, EPOLLIN);
		offer_ready(&ring->watch, EPOLLIN);
	}
	if (errno != EAGAIN)
		notes_add(collector->context.missing, "regions of some threads",
			  "their rings could not be accepted: %s", strerror(errno));
}

static int listen_for_rings(struct collector *collector)
{
	struct sockaddr_un address;
	socklen_t length = perfvar_recorder_address(&collector->settings, &address);
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0);
	int err;

	if (fd < 0)
		return -errno;

	collector->listener = (struct watch){ fd, accept_connections };
	if (bind(fd, (struct sockaddr *)&address, length) || listen(fd, SOMAXCONN))
		err = -errno;
	else
		/* Edge-triggered, or running out of descriptors would make us spin. */
		err = loop_add(collector->loop, &collector->listener, EPOLLIN | EPOLLET);
	if (err)
		close(fd);
	return err;
}

int collector_open(struct collector *collector, struct loop *loop, uint64_t nr_rows, uint64_t every,
		   json_t *missing)
{
	struct ring_context *context = &collector->context;
	uint64_t secrets[2];
	int err;

	if (getrandom(secrets, sizeof(secrets), 0) != sizeof(secrets))
		return -errno;

	*collector = (struct collector){
		.context.missing = missing,
		.context.namespace_offset_ns = perfvar_namespace_offset_ns(),
		.loop = loop,
		.next_poll_ns = LOOP_NEVER,
	};
	if (!perfvar_clock_line(&context->line) || !perfvar_has_ordered_cycles())
		context->unit = PERFVAR_UNIT_NS;
	collector->settings = (struct perfvar_recorder){
		.address = secrets[0],
		.token = secrets[1],
		.nr_rows = nr_rows,
		.every = every,
		.unit = context->unit,
	};

	context->log.ids = json_object();
	err = context->log.ids ? listen_for_rings(collector) : -ENOMEM;
	if (err)
		json_decref(context->log.ids);
	return err;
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
			  "%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%" PRIx64 ":%x:%x:%x:%x",
			  settings->address, settings->token, settings->nr_rows, settings->every,
			  settings->unit, rows->noise, rows->energy_period_us, timer + 1,
			  rows->settings->calibrate);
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
	uint64_t ns_per_row = IDLE_POLL_NS_PER_ROW;
	struct collected_ring *ring;

	if (now_ns < collector->next_poll_ns)
		return collector->next_poll_ns;

	follow_clock(collector);
	LIST_FOREACH(ring, &collector->rings, node) {
		struct ring_reader *reader = &ring->reader;

		if (reader->ring &&
		    ring_reader_waiting(reader) > reader->nr_rows / DRAIN_AT_FRACTION) {
			ring_reader_drain(reader);
			ns_per_row = BUSY_POLL_NS_PER_ROW;
		}
	}

	if (LIST_EMPTY(&collector->rings))
		collector->next_poll_ns = LOOP_NEVER;
	else
		collector->next_poll_ns = now_ns + MAX(collector->settings.nr_rows * ns_per_row,
						       MIN_POLL_NS);
	return collector->next_poll_ns;
}

void collector_sample(struct collector *collector)
{
	struct collected_ring *ring, *next;

	follow_clock(collector);
	for (ring = LIST_FIRST(&collector->rings); ring; ring = next) {
		next = LIST_NEXT(ring, node);
		if (!ring->reader.ring)
			continue;
		if (ring->watch.fd < 0 && kill(ring->reader.pid, 0) && errno == ESRCH)
			retire(ring);
		else
			drain_fully(ring);
	}
}

void collector_close(struct collector *collector)
{
	struct collected_ring *ring, *next;

	if (collector->context.log.output)
		accept_connections(&collector->listener, EPOLLIN);
	close(collector->listener.fd);

	for (ring = LIST_FIRST(&collector->rings); ring; ring = next) {
		next = LIST_NEXT(ring, node);
		if (!ring->reader.ring)
			offer_ready(&ring->watch, EPOLLIN);
	}
	for (ring = LIST_FIRST(&collector->rings); ring; ring = next) {
		next = LIST_NEXT(ring, node);
		retire(ring);
	}
	json_decref(collector->context.log.ids);
}
