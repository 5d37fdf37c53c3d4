// SPDX-License-Identifier: GPL-2.0-only
/* Builds and sends the family's messages. */

#include "energy.h"
#include "netlink.h"
#include "netlink_message.h"

static struct sk_buff *build(const struct perfvar_message *message, u32 portid, u32 request_seq)
{
	struct sk_buff *skb = genlmsg_new(message->size + nla_total_size_64bit(sizeof(u64)),
					  GFP_KERNEL);
	void *header;

	if (!skb)
		return ERR_PTR(-ENOMEM);

	header = genlmsg_put(skb, portid, request_seq, &perfvar_family, 0, message->command);
	if (!header ||
	    (message->sequence && perfvar_put_u64(skb, PERFVAR_A_SEQUENCE, message->sequence)) ||
	    message->fill(skb, message->data)) {
		nlmsg_free(skb);
		return ERR_PTR(-EMSGSIZE);
	}
	genlmsg_end(skb, header);
	return skb;
}

int perfvar_message_reply(const struct perfvar_message *message, struct genl_info *request)
{
	struct sk_buff *skb = build(message, request->snd_portid, request->snd_seq);

	return IS_ERR(skb) ? PTR_ERR(skb) : genlmsg_reply(skb, request);
}

int perfvar_message_unicast(const struct perfvar_message *message, struct net *net, u32 portid)
{
	struct sk_buff *skb = build(message, portid, 0);

	return IS_ERR(skb) ? PTR_ERR(skb) : genlmsg_unicast(net, skb, portid);
}

/* No error is returned, since listeners see a failure as a gap in the sequence. */
void perfvar_message_multicast(const struct perfvar_message *message)
{
	struct sk_buff *skb = build(message, 0, 0);

	if (!IS_ERR(skb))
		genlmsg_multicast_allns(&perfvar_family, skb, 0, 0);
}

static int fill_domain(struct sk_buff *skb, const struct perfvar_energy_domain *domain)
{
	struct nlattr *nest = nla_nest_start(skb, PERFVAR_A_DOMAIN);

	if (!nest || nla_put_u32(skb, PERFVAR_A_DOMAIN_KIND, domain->kind) ||
	    nla_put_u32(skb, PERFVAR_A_DOMAIN_PACKAGE, domain->package) ||
	    nla_put_u32(skb, PERFVAR_A_DOMAIN_GAPS, domain->gaps) ||
	    nla_put_u64_64bit(skb, PERFVAR_A_DOMAIN_ENERGY_UJ, domain->energy_uj,
			      PERFVAR_A_DOMAIN_PAD))
		return -EMSGSIZE;

	nla_nest_end(skb, nest);
	return 0;
}

static int fill_energy(struct sk_buff *skb, const void *data)
{
	const struct perfvar_energy_reading *reading = data;
	unsigned int i;

	if (perfvar_put_u64(skb, PERFVAR_A_TIME_NS, reading->time_ns) ||
	    perfvar_put_u64(skb, PERFVAR_A_SINCE_NS, reading->since_ns))
		return -EMSGSIZE;

	for (i = 0; i < reading->nr_domains; i++)
		if (fill_domain(skb, &reading->domains[i]))
			return -EMSGSIZE;
	return 0;
}

struct perfvar_message perfvar_energy_message(u8 command,
					      const struct perfvar_energy_reading *reading)
{
	size_t wide = nla_total_size_64bit(sizeof(u64));
	size_t domain = nla_total_size(3 * nla_total_size(sizeof(u32)) + wide);

	return (struct perfvar_message){
		.command = command,
		.size = 2 * wide + reading->nr_domains * domain,
		.fill = fill_energy,
		.data = reading,
	};
}
