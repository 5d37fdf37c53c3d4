// SPDX-License-Identifier: GPL-2.0-only
/* Maps pages read-only, and tells their owner when a mapping has gone. */

#include <linux/gfp.h>
#include <linux/mm.h>
#include <linux/sched.h>
#include <linux/workqueue.h>

#include "user_page.h"

int perfvar_map_read_only(struct vm_area_struct *vma, struct page *page)
{
	if (vma_pages(vma) != 1)
		return -EINVAL;
	if (vma->vm_flags & (VM_WRITE | VM_EXEC))
		return -EPERM;

	vm_flags_clear(vma, VM_MAYWRITE | VM_MAYEXEC);
	return remap_pfn_range(vma, vma->vm_start, page_to_pfn(page), PAGE_SIZE, vma->vm_page_prot);
}

static void mapping_opened(struct vm_area_struct *vma)
{
	struct perfvar_user_page *user_page = vma->vm_private_data;

	atomic_inc(&user_page->mappings);
}

/* Defer to a work item, since perf's locks and the hotplug lock nest outside the mmap lock. */
static void mapping_closed(struct vm_area_struct *vma)
{
	struct perfvar_user_page *user_page = vma->vm_private_data;

	if (atomic_dec_and_test(&user_page->mappings))
		schedule_work(user_page->unmapped);
}

static const struct vm_operations_struct mapping_operations = {
	.open = mapping_opened,
	.close = mapping_closed,
};

void perfvar_user_page_free(struct perfvar_user_page *user_page)
{
	if (user_page->page)
		put_page(user_page->page);
	user_page->page = NULL;
	perfvar_uncharge(&user_page->charge);
}

int perfvar_user_page_mmap(struct perfvar_user_page *user_page, struct vm_area_struct *vma)
{
	int err;

	if (atomic_xchg(&user_page->taken, 1))
		return -EBUSY;

	err = perfvar_charge(&user_page->charge, perfvar_opener_of(vma->vm_file), PAGE_SIZE);
	if (err)
		goto err_free;

	user_page->page = alloc_page(GFP_KERNEL_ACCOUNT | __GFP_ZERO);
	err = user_page->page ? perfvar_map_read_only(vma, user_page->page) : -ENOMEM;
	if (err)
		goto err_free;

	vm_flags_set(vma, VM_DONTCOPY);
	vma->vm_ops = &mapping_operations;
	vma->vm_private_data = user_page;
	user_page->mm = vma->vm_mm;
	atomic_set_release(&user_page->mappings, 1);
	return 0;

err_free:
	perfvar_user_page_free(user_page);
	atomic_set_release(&user_page->taken, 0);
	return err;
}

bool perfvar_user_page_is_mapped(const struct perfvar_user_page *user_page)
{
	return atomic_read_acquire(&user_page->mappings);
}

bool perfvar_user_page_is_mapped_here(const struct perfvar_user_page *user_page)
{
	return perfvar_user_page_is_mapped(user_page) && user_page->mm == current->mm;
}
