// SPDX-License-Identifier: GPL-2.0-only
/* Registers the generic netlink family and answers its requests. See <perfvar/netlink.h>. */

#include <linux/ktime.h>
#include <linux/module.h>
#include <net/sock.h>

#include "info.h"
#include "netlink.h"
#include "netlink_client.h"
#include "netlink_events.h"
#include "netlink_message.h"
#include "time_page.h"

#define ANY_RIGHT U32_MAX

static int authorise(const struct sk_buff *skb, struct genl_info *request, u32 one_of,
		     struct perfvar_requester *requester)
{
	const struct socket *socket = NETLINK_CB(skb).sk->sk_socket;

	if (socket && socket->file) {
		requester->opener = perfvar_opener_of(socket->file);
		requester->sender = perfvar_current_subject();
		if (perfvar_requester_rights(requester) & one_of)
			return 0;
	}
	GENL_SET_ERR_MSG(request, "right not granted in /sys/module/perfvar/parameters");
	return -EACCES;
}

static int reply(struct genl_info *request, int (*fill)(struct sk_buff *skb, const void *data),
		 const void *data, u64 sequence)
{
	struct perfvar_message message = {
		.command = request->genlhdr->cmd,
		.sequence = sequence,
		.size = PERFVAR_SMALL_MESSAGE,
		.fill = fill,
		.data = data,
	};

	return perfvar_message_reply(&message, request);
}

static int fill_info(struct sk_buff *skb, const void *data)
{
	const struct perfvar_info *info = data;

	return perfvar_put_u64(skb, PERFVAR_A_FEATURES, info->features) ||
	       perfvar_put_u64(skb, PERFVAR_A_HARDWARE, info->hardware) ||
	       nla_put_u32(skb, PERFVAR_A_RIGHTS, info->rights) ||
	       nla_put_u32(skb, PERFVAR_A_NOISE_KINDS, info->noise_kinds) ||
	       nla_put_string(skb, PERFVAR_A_CLOCKSOURCE, info->clocksource);
}

static int get_info(struct sk_buff *skb, struct genl_info *request)
{
	struct perfvar_requester requester;
	struct perfvar_info info;
	int err;

	err = authorise(skb, request, ANY_RIGHT, &requester);
	if (err)
		return err;

	perfvar_info_fill(&info);
	info.rights = perfvar_requester_rights(&requester);
	return reply(request, fill_info, &info, 0);
}

static int fill_time(struct sk_buff *skb, const void *data)
{
	const struct perfvar_time_page *page = data;

	return perfvar_put_u64(skb, PERFVAR_A_TIME_NS, ktime_get_raw_ns()) ||
	       nla_put_u32(skb, PERFVAR_A_TIME_FLAGS, page->flags) ||
	       perfvar_put_u64(skb, PERFVAR_A_TIME_MULT, page->mult) ||
	       perfvar_put_u64(skb, PERFVAR_A_TIME_OFFSET_NS, page->offset_ns) ||
	       perfvar_put_u64(skb, PERFVAR_A_TIME_OFFSET_FRACTION, page->offset_fraction);
}

static int get_time(struct sk_buff *skb, struct genl_info *request)
{
	struct perfvar_requester requester;
	struct perfvar_time_state state;
	int err;

	err = authorise(skb, request, ANY_RIGHT, &requester);
	if (err)
		return err;

	perfvar_time_page_read(&state);
	return reply(request, fill_time, &state.page, perfvar_netlink_events_sequence());
}

static int get_energy(struct sk_buff *skb, struct genl_info *request)
{
	struct perfvar_requester requester;
	int err = authorise(skb, request, PERFVAR_RIGHT_ENERGY, &requester);

	return err ?: perfvar_netlink_get_energy(request);
}

static int subscribe_energy(struct sk_buff *skb, struct genl_info *request)
{
	struct perfvar_requester requester;
	int err;

	err = authorise(skb, request, PERFVAR_RIGHT_ENERGY, &requester);
	if (err)
		return err;
	if (GENL_REQ_ATTR_CHECK(request, PERFVAR_A_PERIOD_MS))
		return -EINVAL;

	return perfvar_netlink_subscribe(request, &requester,
					 nla_get_u32(request->attrs[PERFVAR_A_PERIOD_MS]));
}

static int unsubscribe_energy(struct sk_buff *skb, struct genl_info *request)
{
	perfvar_netlink_unsubscribe(request);
	return 0;
}

/* Strict validation refuses every attribute that a policy does not list. */
static const struct nla_policy no_attributes[PERFVAR_A_MAX + 1];

static const struct nla_policy subscribe_policy[PERFVAR_A_MAX + 1] = {
	[PERFVAR_A_PERIOD_MS] = NLA_POLICY_RANGE(NLA_U32, PERFVAR_MIN_PERIOD_MS,
						 PERFVAR_MAX_PERIOD_MS),
};

static const struct genl_ops operations[] = {
	{ .cmd = PERFVAR_CMD_GET_INFO, .doit = get_info },
	{ .cmd = PERFVAR_CMD_GET_TIME, .doit = get_time },
	{ .cmd = PERFVAR_CMD_GET_ENERGY, .doit = get_energy },
	{ .cmd = PERFVAR_CMD_SUBSCRIBE_ENERGY,
	  .doit = subscribe_energy,
	  .policy = subscribe_policy },
	{ .cmd = PERFVAR_CMD_UNSUBSCRIBE_ENERGY, .doit = unsubscribe_energy },
};

static const struct genl_multicast_group groups[] = {
	{ .name = PERFVAR_GENL_GROUP },
};

struct genl_family perfvar_family __ro_after_init = {
	.name = PERFVAR_GENL_NAME,
	.version = PERFVAR_GENL_VERSION,
	.maxattr = PERFVAR_A_MAX,
	.policy = no_attributes,
	.netnsok = true,
	.parallel_ops = true,
	.module = THIS_MODULE,
	.ops = operations,
	.n_ops = ARRAY_SIZE(operations),
	.mcgrps = groups,
	.n_mcgrps = ARRAY_SIZE(groups),
};

int __init perfvar_netlink_init(void)
{
	int err;

	err = perfvar_netlink_client_init();
	if (err)
		return err;

	err = genl_register_family(&perfvar_family);
	if (err)
		goto err_clients;

	err = perfvar_netlink_events_init();
	if (err)
		goto err_family;
	return 0;

err_family:
	genl_unregister_family(&perfvar_family);
err_clients:
	perfvar_netlink_client_exit();
	return err;
}

void perfvar_netlink_exit(void)
{
	perfvar_netlink_events_exit();
	genl_unregister_family(&perfvar_family);
	perfvar_netlink_client_exit();
}
