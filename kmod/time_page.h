/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_TIME_PAGE_H
#define PERFVAR_TIME_PAGE_H

#include <perfvar/device.h>

struct vm_area_struct;

/**
 * struct perfvar_time_state - the page's contents at one moment
 * @page: the conversion; its @sequence has no meaning here
 * @clocksource: the name of the clocksource that it was made for
 */
struct perfvar_time_state {
	struct perfvar_time_page page;
	char clocksource[PERFVAR_CLOCKSOURCE_SIZE];
};

int perfvar_time_page_init(void);
void perfvar_time_page_exit(void);

/* The page is kept up to date from the first get to the last put. */
void perfvar_time_page_get(void);
void perfvar_time_page_put(void);

/* The caller holds a get for as long as the mapping lives. */
int perfvar_time_page_mmap(struct vm_area_struct *vma);

void perfvar_time_page_read(struct perfvar_time_state *state);

#endif /* PERFVAR_TIME_PAGE_H */
