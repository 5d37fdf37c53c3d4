/* SPDX-License-Identifier: GPL-2.0-only */
/* Describes a netlink message, so that it can be sent as a reply, a unicast or a multicast. */
#ifndef PERFVAR_NETLINK_MESSAGE_H
#define PERFVAR_NETLINK_MESSAGE_H

#include <net/genetlink.h>

#include <perfvar/netlink.h>

struct perfvar_energy_reading;

/**
 * struct perfvar_message - what goes into one netlink message
 * @command: enum perfvar_command
 * @sequence: PERFVAR_A_SEQUENCE, unless zero
 * @size: the most bytes that @fill adds
 * @fill: adds the attributes for @data, and returns nonzero if they do not fit
 * @data: the argument of @fill
 */
struct perfvar_message {
	u8 command;
	u64 sequence;
	size_t size;
	int (*fill)(struct sk_buff *skb, const void *data);
	const void *data;
};

/* This size is enough for every message but those with energy. */
#define PERFVAR_SMALL_MESSAGE 128

struct perfvar_message perfvar_energy_message(u8 command,
					      const struct perfvar_energy_reading *reading);

int perfvar_message_reply(const struct perfvar_message *message, struct genl_info *request);
int perfvar_message_unicast(const struct perfvar_message *message, struct net *net, u32 portid);
void perfvar_message_multicast(const struct perfvar_message *message);

static inline int perfvar_put_u64(struct sk_buff *skb, int type, u64 value)
{
	return nla_put_u64_64bit(skb, type, value, PERFVAR_A_PAD);
}

#endif /* PERFVAR_NETLINK_MESSAGE_H */
