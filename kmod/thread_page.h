/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_THREAD_PAGE_H
#define PERFVAR_THREAD_PAGE_H

#include <linux/atomic.h>

#include <perfvar/thread_page.h>

/* Atomic, since an NMI or another CPU's change of frequency may do the same. */
static inline void perfvar_thread_page_changed(struct perfvar_thread_page *page)
{
	/* Whoever sees the new count must see the change. */
	smp_mb__before_atomic();
	atomic_inc((atomic_t *)&page->sequence);
}

#endif /* PERFVAR_THREAD_PAGE_H */
