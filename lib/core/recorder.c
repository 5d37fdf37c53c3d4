// SPDX-License-Identifier: MIT

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "guest.h"
#include "recorder.h"

/* connect() waits only if the recorder is stopped and its backlog is full. */
#define CONNECT_TIMEOUT_S 1

static pthread_once_t settings_once = PTHREAD_ONCE_INIT;
static struct perfvar_recorder settings;
static bool have_settings;

static void read_counter_settings(const char *text)
{
	const char *backend = strchr(text, '/');
	const char *events = backend ? strchr(++backend, '/') : NULL;

	if (!events)
		return;
	snprintf(settings.backend, sizeof(settings.backend), "%.*s", (int)(events - backend),
		 backend);
	snprintf(settings.events, sizeof(settings.events), "%s", events + 1);
}

static void read_settings(void)
{
	uint64_t *fields[] = {
		&settings.address,   &settings.token, &settings.nr_rows,	  &settings.every,
		&settings.unit,	     &settings.noise, &settings.energy_period_us, &settings.timer,
		&settings.calibrates
	};
	char *text = secure_getenv(PERFVAR_RECORDER_VARIABLE);

	for (size_t i = 0; i < ARRAY_SIZE(fields); i++) {
		if (!text || (i && *text++ != ':'))
			return;
		*fields[i] = strtoull(text, &text, 16);
	}
	read_counter_settings(text);
	have_settings = perfvar_ring_length_is_valid(settings.nr_rows) && settings.every &&
			settings.unit < PERFVAR_NR_UNITS;
}

const struct perfvar_recorder *perfvar_recorder_find(void)
{
	pthread_once(&settings_once, read_settings);
	return have_settings ? &settings : NULL;
}

/* The program may clear its environment before its first region. */
static __attribute__((constructor)) void read_settings_early(void)
{
	perfvar_recorder_find();
}

static int connect_to(const struct perfvar_recorder *recorder)
{
	struct timeval timeout = { .tv_sec = CONNECT_TIMEOUT_S };
	struct sockaddr_un address;
	socklen_t length = perfvar_recorder_address(recorder, &address);
	int fd = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);

	if (fd < 0)
		return -1;

	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	if (TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, length))) {
		close(fd);
		return -1;
	}
	return fd;
}

/* Sends @memfd, or the error that it holds if negative. */
static bool send_offer(int connection, const struct perfvar_recorder *recorder, int memfd)
{
	struct perfvar_ring_offer offer = {
		.version = PERFVAR_RING_VERSION,
		.error = memfd < 0 ? -memfd : 0,
		.token = recorder->token,
	};
	struct iovec part = { .iov_base = &offer, .iov_len = sizeof(offer) };
	struct msghdr message = { .msg_iov = &part, .msg_iovlen = 1 };
	size_t control[CMSG_SPACE(sizeof(memfd)) / sizeof(size_t)] = { 0 };

	if (memfd >= 0) {
		struct cmsghdr *rights = (struct cmsghdr *)control;

		rights->cmsg_level = SOL_SOCKET;
		rights->cmsg_type = SCM_RIGHTS;
		rights->cmsg_len = CMSG_LEN(sizeof(memfd));
		memcpy(CMSG_DATA(rights), &memfd, sizeof(memfd));
		message.msg_control = control;
		message.msg_controllen = sizeof(control);
	}
	return TEMP_FAILURE_RETRY(sendmsg(connection, &message, MSG_NOSIGNAL)) > 0;
}

static int create_memfd(size_t bytes)
{
	struct rlimit limit;
	int fd, err;

	/* Past the limit, ftruncate() would kill the program with SIGXFSZ. */
	if (!getrlimit(RLIMIT_FSIZE, &limit) && limit.rlim_cur < bytes)
		return -EFBIG;

	fd = memfd_create("perfvar-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		return -errno;

	if (ftruncate(fd, (off_t)bytes) || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK)) {
		err = -errno;
		close(fd);
		return err;
	}
	return fd;
}

/* Only the rows are faulted in: most of the header's names stay unused. */
static struct perfvar_ring *map_ring(int memfd, const struct perfvar_recorder *recorder)
{
	size_t bytes = perfvar_ring_bytes(recorder->nr_rows);
	struct perfvar_ring *ring;

	ring = mmap(NULL, bytes, PROT_READ | PROT_WRITE, MAP_SHARED, memfd, 0);
	if (ring == MAP_FAILED)
		return NULL;

	if (mmap(perfvar_ring_rows(ring), bytes - PERFVAR_RING_ROWS_OFFSET, PROT_READ | PROT_WRITE,
		 MAP_SHARED | MAP_FIXED | MAP_POPULATE, memfd,
		 PERFVAR_RING_ROWS_OFFSET) == MAP_FAILED ||
	    madvise(ring, bytes, MADV_DONTFORK)) {
		munmap(ring, bytes);
		return NULL;
	}

	/* Where the hardware keeps no dirty bit, a populated page still faults when first written. */
	for (size_t at = PERFVAR_RING_ROWS_OFFSET; at < bytes; at += getpagesize())
		((char *)ring)[at] = 0;

	ring->version = PERFVAR_RING_VERSION;
	ring->size = sizeof(*ring);
	ring->nr_rows = recorder->nr_rows;
	ring->limit = perfvar_ring_limit(0, ring->nr_rows);
	ring->unit = recorder->unit;
	return ring;
}

struct perfvar_ring *perfvar_recorder_add_ring(const struct perfvar_recorder *recorder)
{
	size_t bytes = perfvar_ring_bytes(recorder->nr_rows);
	int connection = connect_to(recorder);
	struct perfvar_ring *ring = NULL;
	int memfd;

	if (connection < 0)
		return NULL;

	memfd = create_memfd(bytes);
	if (memfd >= 0)
		ring = map_ring(memfd, recorder);

	if (!ring) {
		send_offer(connection, recorder, memfd < 0 ? memfd : -errno);
	} else if (!send_offer(connection, recorder, memfd)) {
		send_offer(connection, recorder, -errno);
		munmap(ring, bytes);
		ring = NULL;
	}

	if (memfd >= 0)
		close(memfd);
	close(connection);
	return ring;
}

void perfvar_recorder_report(const struct perfvar_recorder *recorder, int error)
{
	int connection = connect_to(recorder);

	if (connection >= 0) {
		send_offer(connection, recorder, -error);
		close(connection);
	}
}
