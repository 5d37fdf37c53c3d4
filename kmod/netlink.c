// SPDX-License-Identifier: GPL-2.0-only
/* The generic netlink family. The ABI is specified in <perfvar/netlink.h>. */

#include <linux/ktime.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <net/genetlink.h>
#include <net/sock.h>

#include <perfvar/netlink.h>

#include "energy.h"
#include "info.h"
#include "netlink.h"
#include "netlink_hold.h"
#include "rights.h"
#include "time_page.h"

#define ANY_RIGHT U32_MAX

static struct genl_family family;

/*
 * The sender alone is not enough: a user could hand a socket to a privileged
 * program as its standard output.
 */
static u32 sender_rights(const struct sk_buff *request)
{
	const struct socket *socket = NETLINK_CB(request).sk->sk_socket;

	if (!socket || !socket->file)
		return 0;
	return perfvar_rights_of_opener(socket->file) & perfvar_rights_of_current();
}

static int check_rights(const struct sk_buff *request, struct genl_info *info, u32 one_of)
{
	if (sender_rights(request) & one_of)
		return 0;

	GENL_SET_ERR_MSG(info, "right not granted in /sys/module/perfvar/parameters");
	return -EACCES;
}

static int send_reply(struct genl_info *info, size_t size,
		      int (*fill)(struct sk_buff *reply, const void *data), const void *data)
{
	struct sk_buff *reply = genlmsg_new(size, GFP_KERNEL);
	void *header;

	if (!reply)
		return -ENOMEM;

	header = genlmsg_put_reply(reply, info, &family, 0, info->genlhdr->cmd);
	if (!header || fill(reply, data)) {
		nlmsg_free(reply);
		return -EMSGSIZE;
	}
	genlmsg_end(reply, header);
	return genlmsg_reply(reply, info);
}

static int put_u64(struct sk_buff *reply, int type, u64 value)
{
	return nla_put_u64_64bit(reply, type, value, PERFVAR_A_PAD);
}

static int fill_info(struct sk_buff *reply, const void *data)
{
	const struct perfvar_info *answer = data;

	return put_u64(reply, PERFVAR_A_FEATURES, answer->features) ||
	       put_u64(reply, PERFVAR_A_HARDWARE, answer->hardware) ||
	       nla_put_u32(reply, PERFVAR_A_RIGHTS, answer->rights) ||
	       nla_put_string(reply, PERFVAR_A_CLOCKSOURCE, answer->clocksource);
}

static int get_info(struct sk_buff *request, struct genl_info *info)
{
	struct perfvar_info answer;
	int err;

	err = check_rights(request, info, ANY_RIGHT);
	if (err)
		return err;

	perfvar_info_fill(&answer);
	answer.rights = sender_rights(request);
	return send_reply(info, GENLMSG_DEFAULT_SIZE, fill_info, &answer);
}

static int fill_time(struct sk_buff *reply, const void *data)
{
	const struct perfvar_time_page *page = data;

	return put_u64(reply, PERFVAR_A_TIME_NS, ktime_get_raw_ns()) ||
	       nla_put_u32(reply, PERFVAR_A_TIME_FLAGS, page->flags) ||
	       put_u64(reply, PERFVAR_A_TIME_MULT, page->mult) ||
	       put_u64(reply, PERFVAR_A_TIME_OFFSET_NS, page->offset_ns) ||
	       put_u64(reply, PERFVAR_A_TIME_OFFSET_FRACTION, page->offset_fraction);
}

static int get_time(struct sk_buff *request, struct genl_info *info)
{
	struct perfvar_time_state state;
	int err;

	err = check_rights(request, info, ANY_RIGHT);
	if (err)
		return err;

	perfvar_time_page_read(&state);
	return send_reply(info, GENLMSG_DEFAULT_SIZE, fill_time, &state.page);
}

static int fill_domain(struct sk_buff *reply, const struct perfvar_energy_domain *domain)
{
	struct nlattr *nest = nla_nest_start(reply, PERFVAR_A_DOMAIN);

	if (!nest || nla_put_u32(reply, PERFVAR_A_DOMAIN_KIND, domain->kind) ||
	    nla_put_u32(reply, PERFVAR_A_DOMAIN_PACKAGE, domain->package) ||
	    nla_put_u32(reply, PERFVAR_A_DOMAIN_GAPS, domain->gaps) ||
	    nla_put_u64_64bit(reply, PERFVAR_A_DOMAIN_ENERGY_UJ, domain->energy_uj,
			      PERFVAR_A_DOMAIN_PAD))
		return -EMSGSIZE;

	nla_nest_end(reply, nest);
	return 0;
}

static int fill_energy(struct sk_buff *reply, const void *data)
{
	const struct perfvar_energy_reading *reading = data;
	unsigned int i;

	if (put_u64(reply, PERFVAR_A_TIME_NS, reading->time_ns) ||
	    put_u64(reply, PERFVAR_A_SINCE_NS, reading->since_ns))
		return -EMSGSIZE;

	for (i = 0; i < reading->nr_domains; i++)
		if (fill_domain(reply, &reading->domains[i]))
			return -EMSGSIZE;
	return 0;
}

static size_t energy_reply_size(unsigned int nr_domains)
{
	size_t wide = nla_total_size_64bit(sizeof(u64));
	size_t domain = nla_total_size(3 * nla_total_size(sizeof(u32)) + wide);

	return 2 * wide + nr_domains * domain;
}

static int get_energy(struct sk_buff *request, struct genl_info *info)
{
	struct perfvar_energy_reading *reading;
	int err;

	err = check_rights(request, info, PERFVAR_RIGHT_ENERGY);
	if (err)
		return err;

	reading = perfvar_netlink_read_energy(genl_info_net(info), info->snd_portid);
	if (IS_ERR(reading))
		return PTR_ERR(reading);

	err = send_reply(info, energy_reply_size(reading->nr_domains), fill_energy, reading);
	kfree(reading);
	return err;
}

/* Strict validation refuses every attribute that a policy does not list. */
static const struct nla_policy request_policy[PERFVAR_A_MAX + 1];

static const struct genl_small_ops operations[] = {
	{ .cmd = PERFVAR_CMD_GET_INFO, .doit = get_info },
	{ .cmd = PERFVAR_CMD_GET_TIME, .doit = get_time },
	{ .cmd = PERFVAR_CMD_GET_ENERGY, .doit = get_energy },
};

static struct genl_family family __ro_after_init = {
	.name = PERFVAR_GENL_NAME,
	.version = PERFVAR_GENL_VERSION,
	.maxattr = PERFVAR_A_MAX,
	.policy = request_policy,
	.netnsok = true,
	.parallel_ops = true,
	.module = THIS_MODULE,
	.small_ops = operations,
	.n_small_ops = ARRAY_SIZE(operations),
};

int __init perfvar_netlink_init(void)
{
	int err;

	err = perfvar_netlink_hold_init();
	if (err)
		return err;

	err = genl_register_family(&family);
	if (err)
		perfvar_netlink_hold_exit();
	return err;
}

void perfvar_netlink_exit(void)
{
	genl_unregister_family(&family);
	perfvar_netlink_hold_exit();
}
