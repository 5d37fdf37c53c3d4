// SPDX-License-Identifier: GPL-2.0-or-later
/* Wakes the monitor's loop when a message is posted, and acknowledges the messages. */

#include <errno.h>
#include <fcntl.h>
#include <pthread.h>
#include <sys/eventfd.h>
#include <sys/mman.h>

#include "base/macros.h"
#include "compat/urja/inbox.h"

/* epoll cannot wait for a futex, so this thread does, and passes each wake-up on to an eventfd. */
static void *pass_on_wakeups(void *data)
{
	struct inbox *inbox = data;
	unsigned int seen = 0;

	for (;;) {
		while (inbox->mailbox->posted == seen)
			mailbox_wait(&inbox->mailbox->posted, seen, NULL);
		seen = inbox->mailbox->posted;
		eventfd_write(inbox->wakeup.fd, 1);
	}
	return NULL;
}

static void woken(struct watch *watch, uint32_t events)
{
	container_of(watch, struct inbox, wakeup)->has_messages = true;
}

int inbox_open(struct inbox *inbox, int fd, bool wants_thread_ends, struct loop *loop)
{
	struct mailbox *mailbox = mmap(NULL, sizeof(*mailbox), PROT_READ | PROT_WRITE, MAP_SHARED,
				       fd, 0);
	pthread_t thread;
	int err;

	if (mailbox == MAP_FAILED)
		return -errno;
	if (mailbox->magic != MAILBOX_MAGIC)
		return -EPROTO;

	*inbox = (struct inbox){ .mailbox = mailbox, .wakeup = { eventfd(0, EFD_CLOEXEC), woken } };
	err = inbox->wakeup.fd < 0 ? -errno : loop_add(loop, &inbox->wakeup, EPOLLIN | EPOLLET);
	if (!err)
		err = -pthread_create(&thread, NULL, pass_on_wakeups, inbox);
	if (err)
		return err;

	mailbox->monitor_pid = getpid();
	mailbox->monitor_fd = fd;
	mailbox->wants_thread_ends = wants_thread_ends;
	mailbox->is_open = true;
	return 0;
}

static void take_posted(struct mailbox *mailbox,
			bool (*take)(void *data, struct mailbox_message message), void *data)
{
	for (struct mailbox_slot *slot = mailbox->slots; slot < mailbox->slots + MAILBOX_SLOTS;
	     slot++) {
		unsigned int state = slot->state;

		if (state % MAILBOX_NR_PHASES != MAILBOX_POSTED)
			continue;
		if (take && !take(data, slot->message))
			return;
		slot->state = state + MAILBOX_NR_PHASES - MAILBOX_POSTED;
		mailbox->served++;
		mailbox_wake(&slot->state);
	}
}

void inbox_serve(struct inbox *inbox, bool (*take)(void *data, struct mailbox_message message),
		 void *data)
{
	if (!inbox->has_messages)
		return;

	inbox->has_messages = false;
	inbox->mailbox->is_stalled = false;
	take_posted(inbox->mailbox, take, data);
}

void inbox_close(struct inbox *inbox)
{
	inbox->mailbox->is_open = false;
	take_posted(inbox->mailbox, NULL, NULL);
}
