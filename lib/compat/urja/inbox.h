/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The monitor's side of the mailbox. */
#ifndef PERFVAR_COMPAT_URJA_INBOX_H
#define PERFVAR_COMPAT_URJA_INBOX_H

#include "compat/urja/mailbox.h"
#include "platform/loop.h"

struct inbox {
	struct mailbox *mailbox;
	struct watch wakeup;
	bool has_messages;
};

/* Keeps @fd open, for descendants to find. It starts a thread, so fork before this. */
int inbox_open(struct inbox *inbox, int fd, bool wants_thread_ends, struct loop *loop);

/* Each sender waits until @take has returned. The program wrote what it gets. */
void inbox_serve(struct inbox *inbox, bool (*take)(void *data, struct mailbox_message message),
		 void *data);

/* Nobody waits after this. */
void inbox_close(struct inbox *inbox);

#endif /* PERFVAR_COMPAT_URJA_INBOX_H */
