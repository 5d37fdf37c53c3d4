// SPDX-License-Identifier: MIT
/* Parses the recorder's settings, offers it the ring file, and wakes it through the run's page. */

#include <errno.h>
#include <linux/futex.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "process_safety.h"
#include "ring_client.h"

/* connect() waits only if the recorder is stopped and its backlog is full. */
#define CONNECT_TIMEOUT_S 1

static pthread_once_t settings_once = PTHREAD_ONCE_INIT;
static struct perfvar_recorder settings;
static bool have_settings;
static struct perfvar_run_page *run_page;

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

/* The size and the token are checked, since in another IPC namespace the id may not be ours. */
static void attach_run_page(void)
{
	int id = (int)settings.run_page - 1;
	struct perfvar_run_page *page;
	struct shmid_ds status;

	if (id < 0 || shmctl(id, IPC_STAT, &status) || status.shm_segsz != sizeof(*page))
		return;
	page = shmat(id, NULL, 0);
	if ((intptr_t)page == -1)
		return;
	if (page->token != settings.token) {
		shmdt(page);
		return;
	}
	PERFVAR_RELEASE(page->has_loaded_library, 1);
	run_page = page;
}

static void parse_settings(char *text)
{
	uint64_t *fields[] = { &settings.address,
			       &settings.token,
			       &settings.nr_rows,
			       &settings.every,
			       &settings.unit,
			       &settings.noise,
			       &settings.energy_period_us,
			       &settings.timer,
			       &settings.calibrates,
			       &settings.max_rows,
			       &settings.run_page };

	for (size_t i = 0; i < ARRAY_SIZE(fields) && (!i || *text == ':'); i++)
		*fields[i] = strtoull(text + !!i, &text, 16);
	read_counter_settings(text);
	/*
	 * The first release's recorder gives no max_rows. Make the offer all the same, so that the
	 * recorder can ask the user to update it.
	 */
	settings.max_rows = settings.max_rows ?: settings.nr_rows;
	have_settings = perfvar_ring_length_is_valid(settings.max_rows) && settings.every &&
			settings.unit < PERFVAR_NR_UNITS;
	if (have_settings)
		attach_run_page();
}

static void read_settings(void)
{
	struct perfvar_caller_state caller = perfvar_save_caller_state();
	char *text = secure_getenv(PERFVAR_RECORDER_VARIABLE);

	if (text)
		parse_settings(text);
	perfvar_restore_caller_state(caller);
}

const struct perfvar_recorder *perfvar_ring_client_settings(void)
{
	pthread_once(&settings_once, read_settings);
	return have_settings ? &settings : NULL;
}

/* Read the settings at load time, since the program may clear its environment later. */
static __attribute__((constructor)) void read_settings_early(void)
{
	perfvar_ring_client_settings();
}

enum perfvar_unit perfvar_ring_client_unit(void)
{
	if (run_page && PERFVAR_LOAD(run_page->distrusts_cycles))
		return PERFVAR_UNIT_NS;
	return settings.unit;
}

static int connect_to_recorder(int fd)
{
	struct timeval timeout = { .tv_sec = CONNECT_TIMEOUT_S };
	struct sockaddr_un address;
	socklen_t length = perfvar_recorder_address(&settings, &address);

	setsockopt(fd, SOL_SOCKET, SO_SNDTIMEO, &timeout, sizeof(timeout));
	return TEMP_FAILURE_RETRY(connect(fd, (struct sockaddr *)&address, length)) ? -errno : 0;
}

static int send_offer(int connection, int memfd)
{
	struct perfvar_ring_offer offer = {
		.version = PERFVAR_RING_VERSION,
		.error = memfd < 0 ? -memfd : 0,
		.token = settings.token,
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
	return TEMP_FAILURE_RETRY(sendmsg(connection, &message, MSG_NOSIGNAL)) < 0 ? -errno : 0;
}

int perfvar_ring_client_offer(int memfd)
{
	int connection = socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0);
	int err;

	if (connection < 0)
		return -errno;
	err = connect_to_recorder(connection) ?: send_offer(connection, memfd);
	close(connection);
	return err;
}

bool perfvar_ring_client_can_wake(void)
{
	return run_page;
}

void perfvar_ring_client_wake(void)
{
	int saved_errno = errno;

	if (!run_page)
		return;
	__atomic_fetch_add(&run_page->wakeups, 1, __ATOMIC_RELEASE);
	syscall(SYS_futex, &run_page->wakeups, FUTEX_WAKE, 1, NULL, NULL, 0);
	errno = saved_errno;
}

uint64_t *perfvar_ring_client_loss_counter(int err)
{
	long stripe = syscall(SYS_gettid) % PERFVAR_LOSS_STRIPES;

	if (run_page)
		return &run_page->lost_calls[stripe][-err < PERFVAR_NR_ERRNOS ? -err : EIO];
	perfvar_ring_client_offer(err);
	return NULL;
}

void perfvar_ring_client_detach(void)
{
	if (run_page)
		shmdt(run_page);
	run_page = NULL;
}
