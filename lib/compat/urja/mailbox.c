// SPDX-License-Identifier: MIT
/* The program's side of the mailbox, which posts a message and waits for the monitor. */

#include <errno.h>
#include <stddef.h>

#include "compat/urja/mailbox.h"

#define WAIT_NS 10000000
#define MAX_IDLE_WAITS 100

struct progress {
	unsigned int served, idle_waits;
};

/*
 * Waits up to WAIT_NS while @word has @value. Returns false if the monitor has ended or is stalled.
 */
static bool wait_briefly(struct mailbox *mailbox, struct progress *progress, atomic_uint *word,
			 unsigned int value)
{
	static const struct timespec length = { 0, WAIT_NS };

	if (!mailbox->is_open || mailbox->is_stalled)
		return false;

	if (mailbox_wait(word, value, &length) && errno != EAGAIN && errno != EINTR)
		progress->idle_waits++;
	if (progress->served != mailbox->served)
		*progress = (struct progress){ .served = mailbox->served };
	if (progress->idle_waits > MAX_IDLE_WAITS)
		mailbox->is_stalled = true;
	return true;
}

static struct mailbox_slot *claim(struct mailbox *mailbox, unsigned int *state)
{
	for (struct mailbox_slot *slot = mailbox->slots; slot < mailbox->slots + MAILBOX_SLOTS;
	     slot++) {
		*state = slot->state;
		if (*state % MAILBOX_NR_PHASES == MAILBOX_FREE &&
		    atomic_compare_exchange_strong(&slot->state, state, *state + MAILBOX_CLAIMED))
			return slot;
	}
	return NULL;
}

void mailbox_post(struct mailbox *mailbox, struct mailbox_message message)
{
	struct progress progress = { .served = mailbox->served };
	struct mailbox_slot *slot = NULL;
	int saved_errno = errno;
	unsigned int state;

	while (mailbox->is_open && !(slot = claim(mailbox, &state)) &&
	       wait_briefly(mailbox, &progress, &mailbox->served, progress.served))
		continue;

	if (slot) {
		state += MAILBOX_POSTED;
		slot->message = message;
		slot->state = state;
		mailbox->posted++;
		mailbox_wake(&mailbox->posted);
		while (slot->state == state &&
		       wait_briefly(mailbox, &progress, &slot->state, state))
			continue;
	}
	errno = saved_errno;
}
