// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>

#include <perfvar/netlink.h>

#include "control/netlink.h"

struct module_socket {
	struct nl_sock *netlink;
	int family;
};

struct reply {
	struct nl_msg *message;
	struct nlattr *attributes[PERFVAR_A_MAX + 1];
	int err;
};

static struct nla_policy reply_policy[PERFVAR_A_MAX + 1] = {
	[PERFVAR_A_FEATURES] = { .type = NLA_U64 },
	[PERFVAR_A_HARDWARE] = { .type = NLA_U64 },
	[PERFVAR_A_RIGHTS] = { .type = NLA_U32 },
	[PERFVAR_A_CLOCKSOURCE] = { .type = NLA_STRING },
	[PERFVAR_A_TIME_NS] = { .type = NLA_U64 },
	[PERFVAR_A_TIME_FLAGS] = { .type = NLA_U32 },
	[PERFVAR_A_TIME_MULT] = { .type = NLA_U64 },
	[PERFVAR_A_TIME_OFFSET_NS] = { .type = NLA_U64 },
	[PERFVAR_A_TIME_OFFSET_FRACTION] = { .type = NLA_U64 },
	[PERFVAR_A_SINCE_NS] = { .type = NLA_U64 },
	[PERFVAR_A_DOMAIN] = { .type = NLA_NESTED },
};

static struct nla_policy domain_policy[PERFVAR_A_DOMAIN_MAX + 1] = {
	[PERFVAR_A_DOMAIN_KIND] = { .type = NLA_U32 },
	[PERFVAR_A_DOMAIN_PACKAGE] = { .type = NLA_U32 },
	[PERFVAR_A_DOMAIN_GAPS] = { .type = NLA_U32 },
	[PERFVAR_A_DOMAIN_ENERGY_UJ] = { .type = NLA_U64 },
};

int module_socket_open(struct module_socket **result)
{
	struct module_socket *socket = malloc(sizeof(*socket));

	if (!socket)
		return -ENOMEM;

	socket->netlink = nl_socket_alloc();
	if (!socket->netlink || genl_connect(socket->netlink)) {
		module_socket_close(socket);
		return -ENOTCONN;
	}

	socket->family = genl_ctrl_resolve(socket->netlink, PERFVAR_GENL_NAME);
	if (socket->family < 0) {
		module_socket_close(socket);
		return -ENOENT;
	}

	/* Each request has one answer: its reply or an error. */
	nl_socket_disable_auto_ack(socket->netlink);
	*result = socket;
	return 0;
}

void module_socket_close(struct module_socket *socket)
{
	nl_socket_free(socket->netlink);
	free(socket);
}

static int keep_message(struct nl_msg *message, void *data)
{
	struct reply *reply = data;

	nlmsg_get(message);
	reply->message = message;
	return NL_STOP;
}

/* libnl would fold the errno into its own, coarser codes. */
static int keep_errno(struct sockaddr_nl *address, struct nlmsgerr *error, void *data)
{
	struct reply *reply = data;

	reply->err = error->error;
	return NL_STOP;
}

/* On success the caller frees the reply's message. */
static int query(struct module_socket *socket, enum perfvar_command command, struct reply *reply)
{
	*reply = (struct reply){ .err = -EPROTO };
	nl_socket_modify_cb(socket->netlink, NL_CB_VALID, NL_CB_CUSTOM, keep_message, reply);
	nl_socket_modify_err_cb(socket->netlink, NL_CB_CUSTOM, keep_errno, reply);

	if (genl_send_simple(socket->netlink, socket->family, command, PERFVAR_GENL_VERSION, 0) >=
	    0)
		nl_recvmsgs_default(socket->netlink);
	if (!reply->message)
		return reply->err;

	if (genlmsg_parse(nlmsg_hdr(reply->message), 0, reply->attributes, PERFVAR_A_MAX,
			  reply_policy)) {
		nlmsg_free(reply->message);
		return -EPROTO;
	}
	return 0;
}

static uint64_t number(const struct nlattr *attribute)
{
	if (!attribute)
		return 0;
	return nla_len(attribute) == sizeof(uint32_t) ? nla_get_u32(attribute) :
							nla_get_u64(attribute);
}

int module_socket_get_info(struct module_socket *socket, struct perfvar_info *info)
{
	struct reply reply;
	int err = query(socket, PERFVAR_CMD_GET_INFO, &reply);

	if (err)
		return err;

	*info = (struct perfvar_info){
		.size = sizeof(*info),
		.features = number(reply.attributes[PERFVAR_A_FEATURES]),
		.hardware = number(reply.attributes[PERFVAR_A_HARDWARE]),
		.rights = number(reply.attributes[PERFVAR_A_RIGHTS]),
	};
	if (reply.attributes[PERFVAR_A_CLOCKSOURCE])
		nla_strlcpy(info->clocksource, reply.attributes[PERFVAR_A_CLOCKSOURCE],
			    sizeof(info->clocksource));
	nlmsg_free(reply.message);
	return 0;
}

int module_socket_get_time(struct module_socket *socket, struct perfvar_time_page *page,
			   uint64_t *now_ns)
{
	struct reply reply;
	int err = query(socket, PERFVAR_CMD_GET_TIME, &reply);

	if (err)
		return err;

	*now_ns = number(reply.attributes[PERFVAR_A_TIME_NS]);
	*page = (struct perfvar_time_page){
		.version = PERFVAR_TIME_PAGE_VERSION,
		.size = sizeof(*page),
		.flags = number(reply.attributes[PERFVAR_A_TIME_FLAGS]),
		.mult = number(reply.attributes[PERFVAR_A_TIME_MULT]),
		.offset_ns = number(reply.attributes[PERFVAR_A_TIME_OFFSET_NS]),
		.offset_fraction = number(reply.attributes[PERFVAR_A_TIME_OFFSET_FRACTION]),
	};
	nlmsg_free(reply.message);
	return 0;
}

static int add_domain(struct module_energy *energy, struct nlattr *nest)
{
	struct nlattr *attributes[PERFVAR_A_DOMAIN_MAX + 1];
	struct perfvar_energy_domain *domain;

	if (nla_parse_nested(attributes, PERFVAR_A_DOMAIN_MAX, nest, domain_policy))
		return -EPROTO;

	domain = array_push(&energy->domains);
	if (!domain)
		return -ENOMEM;

	domain->kind = number(attributes[PERFVAR_A_DOMAIN_KIND]);
	domain->package = number(attributes[PERFVAR_A_DOMAIN_PACKAGE]);
	domain->gaps = number(attributes[PERFVAR_A_DOMAIN_GAPS]);
	domain->energy_uj = number(attributes[PERFVAR_A_DOMAIN_ENERGY_UJ]);
	return 0;
}

int module_socket_get_energy(struct module_socket *socket, struct module_energy *energy)
{
	struct nlattr *attribute;
	struct reply reply;
	int err, remaining;

	err = query(socket, PERFVAR_CMD_GET_ENERGY, &reply);
	if (err)
		return err;

	energy->time_ns = number(reply.attributes[PERFVAR_A_TIME_NS]);
	energy->since_ns = number(reply.attributes[PERFVAR_A_SINCE_NS]);
	energy->domains.count = 0;
	nlmsg_for_each_attr(attribute, nlmsg_hdr(reply.message), GENL_HDRLEN, remaining)
		if (!err && nla_type(attribute) == PERFVAR_A_DOMAIN)
			err = add_domain(energy, attribute);
	nlmsg_free(reply.message);
	return err;
}
