/* SPDX-License-Identifier: GPL-2.0-only */
/* The netlink requests for energy, which need state for each socket. */
#ifndef PERFVAR_NETLINK_CLIENT_H
#define PERFVAR_NETLINK_CLIENT_H

#include "rights.h"

struct genl_info;

/*
 * A request needs the right from both the socket's opener and the sender. The sender alone is not
 * enough, since a user could hand a socket to a privileged program as its standard output.
 */
struct perfvar_requester {
	struct perfvar_subject opener;
	struct perfvar_subject sender;
};

static inline u32 perfvar_requester_rights(const struct perfvar_requester *requester)
{
	return perfvar_rights_of(requester->opener) & perfvar_rights_of(requester->sender);
}

int perfvar_netlink_client_init(void);

/* Call this after the family has stopped taking requests. */
void perfvar_netlink_client_exit(void);

/* These two reply to the request, and keep the energy counters running until its socket closes. */
int perfvar_netlink_get_energy(struct genl_info *request);
int perfvar_netlink_subscribe(struct genl_info *request, const struct perfvar_requester *requester,
			      unsigned int period_ms);

void perfvar_netlink_unsubscribe(struct genl_info *request);

#endif /* PERFVAR_NETLINK_CLIENT_H */
