/* SPDX-License-Identifier: MIT */
/*
 * The mailbox is how a program's threads tell the monitor that they begin and end. It is shared
 * memory, since a program may close any descriptor, or reuse its number, at any moment.
 */
#ifndef PERFVAR_COMPAT_URJA_MAILBOX_H
#define PERFVAR_COMPAT_URJA_MAILBOX_H

#include <linux/futex.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdint.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* The last byte of this number is the version of the layout. */
#define MAILBOX_MAGIC 0x75726a616d626f01ULL
#define MAILBOX_SLOTS 256

/*
 * A slot's state only ever rises, so a waiter cannot miss a change. Its phase is the state modulo
 * MAILBOX_NR_PHASES.
 */
enum mailbox_phase {
	MAILBOX_FREE,
	MAILBOX_CLAIMED,
	MAILBOX_POSTED,
	MAILBOX_NR_PHASES = 4,
};

enum mailbox_event {
	MAILBOX_THREAD_BEGINS,
	MAILBOX_THREAD_ENDS,
	MAILBOX_PROCESS_ENDS,
};

struct mailbox_message {
	uint32_t event;
	int32_t pid, tid;
	uint64_t pthread_id;
};

struct mailbox_slot {
	atomic_uint state;
	struct mailbox_message message;
};

struct mailbox {
	uint64_t magic;
	/* The monitor sets these before it says that it is ready. */
	int32_t monitor_pid, monitor_fd;
	/* Counts that come from /proc must be read while the thread is still there. */
	bool wants_thread_ends;

	atomic_bool is_open;
	/* Once one thread has given up waiting, none waits until the monitor is back. */
	atomic_bool is_stalled;
	/* The numbers of messages that were posted and served. The monitor sleeps on the first. */
	atomic_uint posted, served;
	struct mailbox_slot slots[MAILBOX_SLOTS];
};

/*
 * Waits on a futex, and sets errno. Unlike the C library's ways to wait, this is not a cancellation
 * point.
 */
static inline long mailbox_wait(atomic_uint *word, unsigned int value,
				const struct timespec *timeout)
{
	return syscall(SYS_futex, word, FUTEX_WAIT, value, timeout, NULL, 0);
}

static inline void mailbox_wake(atomic_uint *word)
{
	syscall(SYS_futex, word, FUTEX_WAKE, INT32_MAX, NULL, NULL, 0);
}

/*
 * Posts a message, and returns once the monitor has dealt with it or has done nothing for a second.
 * This is safe in a signal handler, and preserves errno.
 */
void mailbox_post(struct mailbox *mailbox, struct mailbox_message message);

#endif /* PERFVAR_COMPAT_URJA_MAILBOX_H */
