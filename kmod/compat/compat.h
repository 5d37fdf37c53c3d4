/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives older kernels the interfaces that the module is written for. Kbuild
 * includes this ahead of every source file.
 */
#ifndef PERFVAR_COMPAT_H
#define PERFVAR_COMPAT_H

#ifndef PERFVAR_HAVE_VM_FLAGS_CLEAR
#include <linux/mm.h>

static inline void vm_flags_clear(struct vm_area_struct *vma, unsigned long flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#endif /* PERFVAR_COMPAT_H */
