// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps the run's page in System V shared memory, and turns its futex into events of the loop. */

#include <limits.h>
#include <linux/futex.h>
#include <sys/eventfd.h>
#include <sys/shm.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/macros.h"
#include "record/sources/regions/run_page.h"

void run_page_open(struct run_page *page, uint64_t token)
{
	int id = shmget(IPC_PRIVATE, sizeof(*page->shared), 0600);
	void *shared;

	*page = (struct run_page){ .id = -1 };
	if (id < 0)
		return;
	shared = shmat(id, NULL, 0);
	/*
	 * Linux still lets others attach a removed segment, and frees it when the last of them
	 * ends.
	 */
	shmctl(id, IPC_RMID, NULL);
	if ((intptr_t)shared == -1)
		return;

	page->shared = shared;
	page->shared->token = token;
	page->id = id;
}

static void *pass_on_wakeups(void *data)
{
	struct run_page *page = data;
	uint32_t *futex = &page->shared->wakeups;

	for (;;) {
		uint32_t seen = PERFVAR_ACQUIRE(*futex);

		if (PERFVAR_ACQUIRE(page->is_closing))
			return NULL;
		eventfd_write(page->wakeups.fd, 1);
		syscall(SYS_futex, futex, FUTEX_WAIT, seen, NULL, NULL, 0);
	}
}

static void woken(struct watch *watch, uint32_t events)
{
	container_of(watch, struct run_page, wakeups)->was_woken = true;
}

bool run_page_listen(struct run_page *page, struct loop *loop)
{
	if (page->is_listening || !page->shared)
		return page->is_listening;

	page->wakeups = (struct watch){ eventfd(0, EFD_CLOEXEC | EFD_NONBLOCK), woken };
	if (page->wakeups.fd < 0)
		return false;
	page->is_listening = !loop_add(loop, &page->wakeups, EPOLLIN | EPOLLET) &&
			     !pthread_create(&page->waiter, NULL, pass_on_wakeups, page);
	if (!page->is_listening)
		close(page->wakeups.fd);
	return page->is_listening;
}

void run_page_close(struct run_page *page)
{
	if (page->is_listening) {
		PERFVAR_RELEASE(page->is_closing, true);
		__atomic_fetch_add(&page->shared->wakeups, 1, __ATOMIC_RELEASE);
		syscall(SYS_futex, &page->shared->wakeups, FUTEX_WAKE, INT_MAX, NULL, NULL, 0);
		pthread_join(page->waiter, NULL);
		close(page->wakeups.fd);
	}
	if (page->shared)
		shmdt(page->shared);
	*page = (struct run_page){ .id = -1 };
}

uint64_t run_page_lost_calls(const struct run_page *page, int *error)
{
	uint64_t total = 0, most = 0;

	for (int cause = 0; page->shared && cause < PERFVAR_NR_ERRNOS; cause++) {
		uint64_t count = 0;

		for (size_t stripe = 0; stripe < PERFVAR_LOSS_STRIPES; stripe++)
			count += PERFVAR_LOAD(page->shared->lost_calls[stripe][cause]);
		if (count > most) {
			most = count;
			*error = cause;
		}
		total += count;
	}
	return total;
}
