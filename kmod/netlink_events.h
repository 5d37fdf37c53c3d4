/* SPDX-License-Identifier: GPL-2.0-only */
#ifndef PERFVAR_NETLINK_EVENTS_H
#define PERFVAR_NETLINK_EVENTS_H

#include <linux/types.h>

/* The number of the last message, or zero. */
u64 perfvar_netlink_events_sequence(void);

int perfvar_netlink_events_init(void);
void perfvar_netlink_events_exit(void);

void perfvar_netlink_announce_frequency(unsigned int cpu, unsigned int khz, const char *policy);

#endif /* PERFVAR_NETLINK_EVENTS_H */
