/* SPDX-License-Identifier: GPL-2.0-only */
/* A feed refreshes one energy page periodically. The ABI is in <perfvar/energy.h>. */
#ifndef PERFVAR_ENERGY_FEED_H
#define PERFVAR_ENERGY_FEED_H

#include <linux/list.h>

#include "energy.h"
#include "rights.h"

/* Zero a feed before use. Its owner serialises the calls. */
struct perfvar_energy_feed {
	struct list_head node;
	/* NULL while the feed is stopped. */
	struct perfvar_energy_page *page;
	struct perfvar_subject reader;
	u64 period_ns;
	u64 due_ns;
};

/*
 * Starts the feed, or changes its period. @page and @reader's credentials must last until the feed
 * is stopped.
 */
int perfvar_energy_feed_start(struct perfvar_energy_feed *feed, struct perfvar_energy_page *page,
			      struct perfvar_subject reader, u64 period_ns);
void perfvar_energy_feed_stop(struct perfvar_energy_feed *feed);

#endif /* PERFVAR_ENERGY_FEED_H */
