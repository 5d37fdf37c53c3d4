// SPDX-License-Identifier: GPL-2.0-or-later
/* Builds and parses the module's netlink messages with libnl. */

#include <errno.h>
#include <netlink/genl/ctrl.h>
#include <netlink/genl/genl.h>
#include <stdlib.h>

#include "platform/netlink.h"

struct module_socket {
	struct nl_sock *netlink;
	int family;
	uint64_t last_sample;
	uint64_t last_change;
	bool knows_last_change;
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
	[PERFVAR_A_NOISE_KINDS] = { .type = NLA_U32 },
	[PERFVAR_A_CLOCKSOURCE] = { .type = NLA_STRING },
	[PERFVAR_A_TIME_NS] = { .type = NLA_U64 },
	[PERFVAR_A_TIME_FLAGS] = { .type = NLA_U32 },
	[PERFVAR_A_TIME_MULT] = { .type = NLA_U64 },
	[PERFVAR_A_TIME_OFFSET_NS] = { .type = NLA_U64 },
	[PERFVAR_A_TIME_OFFSET_FRACTION] = { .type = NLA_U64 },
	[PERFVAR_A_SINCE_NS] = { .type = NLA_U64 },
	[PERFVAR_A_DOMAIN] = { .type = NLA_NESTED },
	[PERFVAR_A_SEQUENCE] = { .type = NLA_U64 },
	[PERFVAR_A_ERROR] = { .type = NLA_U32 },
	[PERFVAR_A_CPU] = { .type = NLA_U32 },
	[PERFVAR_A_KHZ] = { .type = NLA_U32 },
	[PERFVAR_A_POLICY] = { .type = NLA_STRING },
};

static struct nla_policy domain_policy[PERFVAR_A_DOMAIN_MAX + 1] = {
	[PERFVAR_A_DOMAIN_KIND] = { .type = NLA_U32 },
	[PERFVAR_A_DOMAIN_PACKAGE] = { .type = NLA_U32 },
	[PERFVAR_A_DOMAIN_GAPS] = { .type = NLA_U32 },
	[PERFVAR_A_DOMAIN_ENERGY_UJ] = { .type = NLA_U64 },
};

int module_socket_open(struct module_socket **result)
{
	struct module_socket *socket = calloc(1, sizeof(*socket));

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

/* Keeps the kernel's errno, which libnl would turn into one of its own, coarser codes. */
static int keep_errno(struct sockaddr_nl *address, struct nlmsgerr *error, void *data)
{
	struct reply *reply = data;

	reply->err = error->error;
	return NL_STOP;
}

/* On success the caller frees the reply's message. */
static int receive(struct module_socket *socket, struct reply *reply)
{
	*reply = (struct reply){ .err = -EPROTO };
	nl_socket_modify_cb(socket->netlink, NL_CB_VALID, NL_CB_CUSTOM, keep_message, reply);
	nl_socket_modify_err_cb(socket->netlink, NL_CB_CUSTOM, keep_errno, reply);

	errno = 0;
	nl_recvmsgs_default(socket->netlink);
	if (!reply->message)
		return errno == ENOBUFS ? -ENOBUFS : reply->err;

	/*
	 * Only our family's messages are parsed, since the netlink controller's have other
	 * attributes.
	 */
	if (nlmsg_hdr(reply->message)->nlmsg_type == socket->family &&
	    genlmsg_parse(nlmsg_hdr(reply->message), 0, reply->attributes, PERFVAR_A_MAX,
			  reply_policy)) {
		nlmsg_free(reply->message);
		return -EPROTO;
	}
	return 0;
}

static int send_request(struct module_socket *socket, enum perfvar_command command,
			uint32_t period_ms)
{
	struct nl_msg *message = nlmsg_alloc();
	int err = 0;

	if (!message ||
	    !genlmsg_put(message, NL_AUTO_PORT, NL_AUTO_SEQ, socket->family, 0, 0, command,
			 PERFVAR_GENL_VERSION) ||
	    (period_ms && nla_put_u32(message, PERFVAR_A_PERIOD_MS, period_ms)))
		err = -ENOMEM;
	else if (nl_send_auto(socket->netlink, message) < 0)
		err = -ENOTCONN;
	nlmsg_free(message);
	return err;
}

static int query(struct module_socket *socket, enum perfvar_command command, struct reply *reply)
{
	return send_request(socket, command, 0) ?: receive(socket, reply);
}

static void copy_clocksource(char name[PERFVAR_CLOCKSOURCE_SIZE], const struct reply *reply)
{
	*name = '\0';
	if (reply->attributes[PERFVAR_A_CLOCKSOURCE])
		nla_strlcpy(name, reply->attributes[PERFVAR_A_CLOCKSOURCE],
			    PERFVAR_CLOCKSOURCE_SIZE);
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
		.noise_kinds = number(reply.attributes[PERFVAR_A_NOISE_KINDS]),
	};
	copy_clocksource(info->clocksource, &reply);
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

static int parse_energy(const struct reply *reply, struct module_energy *energy)
{
	struct nlattr *attribute;
	int err = 0, remaining;

	energy->time_ns = number(reply->attributes[PERFVAR_A_TIME_NS]);
	energy->since_ns = number(reply->attributes[PERFVAR_A_SINCE_NS]);
	energy->domains.count = 0;
	nlmsg_for_each_attr(attribute, nlmsg_hdr(reply->message), GENL_HDRLEN, remaining)
		if (!err && nla_type(attribute) == PERFVAR_A_DOMAIN)
			err = add_domain(energy, attribute);
	return err;
}

static int receive_energy(struct module_socket *socket, struct module_energy *energy)
{
	struct reply reply;
	int err = receive(socket, &reply);

	if (err)
		return err;
	err = parse_energy(&reply, energy);
	nlmsg_free(reply.message);
	return err;
}

int module_socket_get_energy(struct module_socket *socket, struct module_energy *energy)
{
	return send_request(socket, PERFVAR_CMD_GET_ENERGY, 0) ?: receive_energy(socket, energy);
}

int module_socket_subscribe(struct module_socket *socket, uint32_t period_ms,
			    struct module_energy *energy)
{
	int err = send_request(socket, PERFVAR_CMD_SUBSCRIBE_ENERGY, period_ms);

	socket->last_sample = 0;
	return err ?: receive_energy(socket, energy);
}

static int join_group(struct module_socket *socket, struct module_socket *asker, const char *family,
		      const char *group)
{
	int id = genl_ctrl_resolve_grp(asker->netlink, family, group);

	return id < 0 || nl_socket_add_membership(socket->netlink, id) ? -EOPNOTSUPP : 0;
}

int module_socket_listen(struct module_socket *socket)
{
	/* Samples may already be arriving on @socket, so the queries need a second socket. */
	struct module_socket *asker;
	struct reply reply;
	int err;

	err = module_socket_open(&asker);
	if (err)
		return err;

	/*
	 * This query needs a right. A user without one gets no samples, which could crowd out the
	 * first change, and so does not need its number.
	 */
	socket->knows_last_change = !query(asker, PERFVAR_CMD_GET_TIME, &reply);
	if (socket->knows_last_change) {
		socket->last_change = number(reply.attributes[PERFVAR_A_SEQUENCE]);
		nlmsg_free(reply.message);
	}

	nl_socket_disable_seq_check(socket->netlink);
	/* The netlink controller announces when the module's family is removed. */
	err = join_group(socket, asker, "nlctrl", "notify");
	if (!err)
		err = join_group(socket, asker, PERFVAR_GENL_NAME, PERFVAR_GENL_GROUP);
	module_socket_close(asker);
	return err;
}

static bool announces_our_end(const struct module_socket *socket, struct nlmsghdr *header)
{
	const struct nlattr *family = nlmsg_find_attr(header, GENL_HDRLEN, CTRL_ATTR_FAMILY_ID);

	return genlmsg_hdr(header)->cmd == CTRL_CMD_DELFAMILY && family &&
	       nla_get_u16(family) == socket->family;
}

/* Fails with -EAGAIN for a message that is not an event. */
static int parse_event(struct module_socket *socket, const struct reply *reply,
		       struct module_event *event)
{
	uint64_t sequence = number(reply->attributes[PERFVAR_A_SEQUENCE]);
	struct nlmsghdr *header = nlmsg_hdr(reply->message);

	if (header->nlmsg_type != socket->family)
		return announces_our_end(socket, header) ? -ENOENT : -EAGAIN;
	if (reply->attributes[PERFVAR_A_ERROR])
		return -(int)number(reply->attributes[PERFVAR_A_ERROR]);

	event->command = genlmsg_hdr(header)->cmd;
	event->time_ns = number(reply->attributes[PERFVAR_A_TIME_NS]);
	if (event->command == PERFVAR_CMD_ENERGY_SAMPLE) {
		event->lost = sequence - socket->last_sample - 1;
		socket->last_sample = sequence;
		return parse_energy(reply, &event->energy);
	}

	event->lost = socket->knows_last_change ? sequence - socket->last_change - 1 : 0;
	socket->knows_last_change = true;
	socket->last_change = sequence;
	event->cpu = number(reply->attributes[PERFVAR_A_CPU]);
	event->page_is_valid = number(reply->attributes[PERFVAR_A_TIME_FLAGS]) & PERFVAR_TIME_VALID;
	event->khz = number(reply->attributes[PERFVAR_A_KHZ]);
	if (reply->attributes[PERFVAR_A_POLICY])
		nla_strlcpy(event->policy, reply->attributes[PERFVAR_A_POLICY],
			    sizeof(event->policy));
	copy_clocksource(event->clocksource, reply);
	return 0;
}

int module_socket_receive(struct module_socket *socket, struct module_event *event)
{
	struct reply reply;
	int err;

	do {
		err = receive(socket, &reply);
		if (!err) {
			err = parse_event(socket, &reply, event);
			nlmsg_free(reply.message);
		}
	} while (err == -EAGAIN || err == -ENOBUFS);
	return err;
}
