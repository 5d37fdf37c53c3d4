/* SPDX-License-Identifier: GPL-2.0-only */
/* Tells the reader of a thread page that the page has changed. */
#ifndef PERFVAR_THREAD_PAGE_H
#define PERFVAR_THREAD_PAGE_H

#include <linux/atomic.h>

#include <perfvar/thread_page.h>

/* The increment is atomic, since an NMI or another CPU's change of frequency may race with it. */
static inline void perfvar_thread_page_changed(struct perfvar_thread_page *page)
{
	/* Whoever sees the new count must see the change. */
	smp_mb__before_atomic();
	atomic_inc((atomic_t *)&page->sequence);
}

#endif /* PERFVAR_THREAD_PAGE_H */
