// SPDX-License-Identifier: MIT

#include <errno.h>
#include <stddef.h>

#include "compat/urja/mailbox.h"

#define NAP_NS 10000000
#define PATIENCE_NAPS 100

struct patience {
	unsigned int served, naps;
};

/* Returns false once there is no point in waiting. */
static bool nap(struct mailbox *mailbox, struct patience *patience, atomic_uint *word,
		unsigned int value)
{
	static const struct timespec length = { 0, NAP_NS };

	if (!mailbox->is_open || mailbox->is_stalled)
		return false;

	if (mailbox_wait(word, value, &length) && errno != EAGAIN && errno != EINTR)
		patience->naps++;
	if (patience->served != mailbox->served)
		*patience = (struct patience){ .served = mailbox->served };
	if (patience->naps > PATIENCE_NAPS)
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
	struct patience patience = { .served = mailbox->served };
	struct mailbox_slot *slot = NULL;
	int saved_errno = errno;
	unsigned int state;

	while (mailbox->is_open && !(slot = claim(mailbox, &state)) &&
	       nap(mailbox, &patience, &mailbox->served, patience.served))
		continue;

	if (slot) {
		state += MAILBOX_POSTED;
		slot->message = message;
		slot->state = state;
		mailbox->posted++;
		mailbox_wake(&mailbox->posted);
		while (slot->state == state && nap(mailbox, &patience, &slot->state, state))
			continue;
	}
	errno = saved_errno;
}
