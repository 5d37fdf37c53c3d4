// SPDX-License-Identifier: GPL-2.0-only
/* Compiles if the kernel has vm_flags_clear(). */
#include <linux/mm.h>

static inline void probe(struct vm_area_struct *vma)
{
	vm_flags_clear(vma, VM_MAYWRITE);
}
