/* SPDX-License-Identifier: GPL-2.0-only */
/* Copies into the thread page where perf has put a thread's events. */
#ifndef PERFVAR_COUNTER_VIEW_H
#define PERFVAR_COUNTER_VIEW_H

#include <asm/local.h>

#include <perfvar/thread_page.h>

#include "counters.h"

struct perfvar_counter_view {
	struct perfvar_counters *counters;
	struct perfvar_thread_page *page;
	/* Above one if an NMI came during a refresh. */
	local_t refreshing;
};

/* Let the process of @mm read hardware counters, and take that back. Both sleep. */
void perfvar_counter_view_open(struct perfvar_counter_view *view, struct perfvar_counters *counters,
			       struct perfvar_thread_page *page, struct mm_struct *mm);
void perfvar_counter_view_close(struct perfvar_counter_view *view, struct mm_struct *mm);

/* On the thread itself, with interrupts off or in an NMI. */
void perfvar_counter_view_refresh(struct perfvar_counter_view *view);

/* Sends readers to the ioctl until the next refresh. For a thread that is switching. */
void perfvar_counter_view_withdraw(struct perfvar_counter_view *view);

#endif /* PERFVAR_COUNTER_VIEW_H */
