// SPDX-License-Identifier: GPL-2.0-only
/* Compiles if genlmsg_multicast_allns() takes no allocation flags. */
#include <net/genetlink.h>

static inline int probe(const struct genl_family *family, struct sk_buff *skb)
{
	return genlmsg_multicast_allns(family, skb, 0, 0);
}
