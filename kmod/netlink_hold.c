// SPDX-License-Identifier: GPL-2.0-only
/* Gives netlink sockets what a descriptor has: a hold that ends on close. */

#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/netlink.h>
#include <linux/notifier.h>
#include <linux/slab.h>

#include "energy.h"
#include "netlink_hold.h"

struct socket_hold {
	struct list_head node;
	/* Only compared. The socket keeps it alive. */
	const struct net *net;
	u32 portid;
	struct perfvar_energy_hold energy;
};

static DEFINE_MUTEX(holds_lock);
static LIST_HEAD(holds);

static struct socket_hold *hold_find(const struct net *net, u32 portid)
{
	struct socket_hold *hold;

	list_for_each_entry(hold, &holds, node)
		if (hold->net == net && hold->portid == portid)
			return hold;
	return NULL;
}

static struct socket_hold *hold_create(const struct net *net, u32 portid)
{
	struct socket_hold *hold = kzalloc(sizeof(*hold), GFP_KERNEL_ACCOUNT);

	if (!hold)
		return NULL;

	hold->net = net;
	hold->portid = portid;
	list_add(&hold->node, &holds);
	return hold;
}

static void hold_destroy(struct socket_hold *hold)
{
	list_del(&hold->node);
	perfvar_energy_drop(&hold->energy);
	kfree(hold);
}

struct perfvar_energy_reading *perfvar_netlink_read_energy(struct net *net, u32 portid)
{
	struct perfvar_energy_reading *reading = ERR_PTR(-ENOMEM);
	struct socket_hold *hold;

	mutex_lock(&holds_lock);
	hold = hold_find(net, portid) ?: hold_create(net, portid);
	if (hold)
		reading = perfvar_energy_read(&hold->energy);
	mutex_unlock(&holds_lock);
	return reading;
}

static int socket_released(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;
	struct socket_hold *hold;

	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC)
		return NOTIFY_DONE;

	mutex_lock(&holds_lock);
	hold = hold_find(socket->net, socket->portid);
	if (hold)
		hold_destroy(hold);
	mutex_unlock(&holds_lock);
	return NOTIFY_OK;
}

static struct notifier_block release_notifier = {
	.notifier_call = socket_released,
};

int perfvar_netlink_hold_init(void)
{
	return netlink_register_notifier(&release_notifier);
}

/* An open socket does not pin the module, so holds may remain. */
void perfvar_netlink_hold_exit(void)
{
	struct socket_hold *hold, *next;

	netlink_unregister_notifier(&release_notifier);
	list_for_each_entry_safe(hold, next, &holds, node)
		hold_destroy(hold);
}
