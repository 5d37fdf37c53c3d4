/* SPDX-License-Identifier: GPL-2.0-only */
/* The generic netlink family "perfvar". */
#ifndef PERFVAR_KMOD_NETLINK_H
#define PERFVAR_KMOD_NETLINK_H

#include <net/genetlink.h>

extern struct genl_family perfvar_family;

int perfvar_netlink_init(void);
void perfvar_netlink_exit(void);

#endif /* PERFVAR_KMOD_NETLINK_H */
