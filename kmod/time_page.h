/* SPDX-License-Identifier: GPL-2.0-only */
/* The page from which programs convert cycles to time. The ABI is in <perfvar/time_page.h>. */
#ifndef PERFVAR_TIME_PAGE_H
#define PERFVAR_TIME_PAGE_H

#include <perfvar/device.h>

struct vm_area_struct;
struct work_struct;

/**
 * struct perfvar_time_state - the page's contents at one moment
 * @page: the conversion; its @sequence has no meaning here
 * @clocksource: the name of the clocksource that it was made for
 * @changes: how often the clocksource has changed
 */
struct perfvar_time_state {
	struct perfvar_time_page page;
	char clocksource[PERFVAR_CLOCKSOURCE_SIZE];
	u64 changes;
};

int perfvar_time_page_init(void);
void perfvar_time_page_exit(void);

int perfvar_time_page_mmap(struct vm_area_struct *vma);
void perfvar_time_page_read(struct perfvar_time_state *state);

/* Queues @work after each change of clocksource, until this is called again with NULL. */
void perfvar_time_page_watch(struct work_struct *work);

#endif /* PERFVAR_TIME_PAGE_H */
