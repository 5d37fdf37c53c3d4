/* SPDX-License-Identifier: GPL-2.0-only */
/* Refreshes energy pages. The ABI is in <perfvar/energy.h>. */
#ifndef PERFVAR_ENERGY_FEED_H
#define PERFVAR_ENERGY_FEED_H

#include <linux/list.h>

#include "energy.h"
#include "rights.h"

/* Zero it before use. Its owner serialises the calls. */
struct perfvar_energy_feed {
	struct list_head node;
	/* Null while stopped. */
	struct perfvar_energy_page *page;
	struct perfvar_subject reader;
	u64 period_ns;
	u64 due_ns;
};

/* Or changes the period. @page and @reader's credentials must last until the stop. */
int perfvar_energy_feed_start(struct perfvar_energy_feed *feed, struct perfvar_energy_page *page,
			      struct perfvar_subject reader, u64 period_ns);
void perfvar_energy_feed_stop(struct perfvar_energy_feed *feed);

#endif /* PERFVAR_ENERGY_FEED_H */
