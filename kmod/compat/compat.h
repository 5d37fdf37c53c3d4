/* SPDX-License-Identifier: GPL-2.0-only */
/*
 * Gives older kernels the interfaces that the module is written for. Kbuild
 * includes this ahead of every source file.
 */
#ifndef PERFVAR_COMPAT_H
#define PERFVAR_COMPAT_H

#ifndef PERFVAR_HAVE_VM_FLAGS_CLEAR
#include <linux/mm.h>

static inline void vm_flags_set(struct vm_area_struct *vma, unsigned long flags)
{
	vma->vm_flags |= flags;
}

static inline void vm_flags_clear(struct vm_area_struct *vma, unsigned long flags)
{
	vma->vm_flags &= ~flags;
}
#endif

#ifndef PERFVAR_HAVE_MULTICAST_ALLNS_WITHOUT_FLAGS
#include <net/genetlink.h>

static inline int compat_multicast_allns(const struct genl_family *family, struct sk_buff *skb,
					 u32 portid, unsigned int group)
{
	int err;

	rcu_read_lock();
	err = genlmsg_multicast_allns(family, skb, portid, group, GFP_ATOMIC);
	rcu_read_unlock();
	return err;
}

#define genlmsg_multicast_allns compat_multicast_allns
#endif

#endif /* PERFVAR_COMPAT_H */
