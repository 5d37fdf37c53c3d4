/* SPDX-License-Identifier: GPL-2.0-only */
/* Pages that the module writes and user space only reads. */
#ifndef PERFVAR_USER_PAGE_H
#define PERFVAR_USER_PAGE_H

#include <linux/atomic.h>
#include <linux/mm_types.h>

#include "quota.h"

/**
 * struct perfvar_user_page - a descriptor's own page, which one process maps once
 * @unmapped: set by the owner; queued when the mapping goes
 * @page: null until it is mapped
 * @mm: the address space that has the mapping; only for comparing
 * @taken: whether a mapping was ever made
 * @mappings: the number of mappings, which is above one only during mremap()
 * @charge: @page's charge to the user's quota
 */
struct perfvar_user_page {
	struct work_struct *unmapped;
	struct page *page;
	const struct mm_struct *mm;
	atomic_t taken;
	atomic_t mappings;
	struct perfvar_charge charge;
};

/* Maps @page read-only. The page must outlive the mapping's file. */
int perfvar_map_read_only(struct vm_area_struct *vma, struct page *page);

int perfvar_user_page_mmap(struct perfvar_user_page *user_page, struct vm_area_struct *vma);
void perfvar_user_page_free(struct perfvar_user_page *user_page);

bool perfvar_user_page_is_mapped(const struct perfvar_user_page *user_page);

/* Returns whether the calling process is the one that has the page mapped. */
bool perfvar_user_page_is_mapped_here(const struct perfvar_user_page *user_page);

#endif /* PERFVAR_USER_PAGE_H */
