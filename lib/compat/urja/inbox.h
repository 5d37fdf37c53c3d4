/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The monitor's side of the mailbox, which receives the messages of the program's threads. */
#ifndef PERFVAR_COMPAT_URJA_INBOX_H
#define PERFVAR_COMPAT_URJA_INBOX_H

#include "compat/urja/mailbox.h"
#include "platform/loop.h"

struct inbox {
	struct mailbox *mailbox;
	struct watch wakeup;
	bool has_messages;
};

/*
 * Maps the mailbox in @fd, which stays open for descendants to find. This starts a thread, so do
 * any fork before it.
 */
int inbox_open(struct inbox *inbox, int fd, bool wants_thread_ends, struct loop *loop);

/*
 * Passes each new message to @take, which must not trust it, since the program wrote it. The sender
 * waits until @take has returned. If that returns false, the sender waits on until inbox_close(),
 * and no further message is taken.
 */
void inbox_serve(struct inbox *inbox, bool (*take)(void *data, struct mailbox_message message),
		 void *data);

/* Releases all senders, and makes later ones return at once. */
void inbox_close(struct inbox *inbox);

#endif /* PERFVAR_COMPAT_URJA_INBOX_H */
