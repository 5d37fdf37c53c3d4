/* SPDX-License-Identifier: GPL-2.0-only */
/* Shows a thread which hardware counters hold its events, so that it can read them directly. */
#ifndef PERFVAR_COUNTER_VIEW_H
#define PERFVAR_COUNTER_VIEW_H

#include <asm/local.h>

#include <perfvar/thread_page.h>

#include "counters.h"

struct perfvar_counter_view {
	struct perfvar_counters *counters;
	struct perfvar_thread_page *page;
	/* Goes above one if an NMI interrupts a refresh, which then has to be repeated. */
	local_t refreshing;
};

/* These let the process of @mm read hardware counters, and take that back. Both may sleep. */
void perfvar_counter_view_open(struct perfvar_counter_view *view, struct perfvar_counters *counters,
			       struct perfvar_thread_page *page, struct mm_struct *mm);
void perfvar_counter_view_close(struct perfvar_counter_view *view, struct mm_struct *mm);

/* Brings the page up to date. Call this on the thread itself, with interrupts off or in an NMI. */
void perfvar_counter_view_refresh(struct perfvar_counter_view *view);

/* Makes readers use the ioctl until the next refresh. Call this during a context switch. */
void perfvar_counter_view_withdraw(struct perfvar_counter_view *view);

#endif /* PERFVAR_COUNTER_VIEW_H */
