/* SPDX-License-Identifier: GPL-2.0-only */
/* The family's multicast group, on which the module announces changes of the machine. */
#ifndef PERFVAR_NETLINK_EVENTS_H
#define PERFVAR_NETLINK_EVENTS_H

#include <linux/types.h>

/* Returns the sequence number of the last multicast, or zero if there was none. */
u64 perfvar_netlink_events_sequence(void);

int perfvar_netlink_events_init(void);
void perfvar_netlink_events_exit(void);

void perfvar_netlink_announce_frequency(unsigned int cpu, unsigned int khz, const char *policy);

#endif /* PERFVAR_NETLINK_EVENTS_H */
