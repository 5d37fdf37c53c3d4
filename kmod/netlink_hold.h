/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_NETLINK_HOLD_H
#define PERFVAR_NETLINK_HOLD_H

#include <linux/types.h>

struct net;
struct perfvar_energy_reading;

int perfvar_netlink_hold_init(void);
void perfvar_netlink_hold_exit(void);

/* perfvar_energy_read(), with a hold that lasts as long as the socket. */
struct perfvar_energy_reading *perfvar_netlink_read_energy(struct net *net, u32 portid);

#endif /* PERFVAR_NETLINK_HOLD_H */
