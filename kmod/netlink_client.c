// SPDX-License-Identifier: GPL-2.0-only
/* What the module keeps for a netlink socket: its hold on energy, and its subscription. */

#include <linux/cred.h>
#include <linux/jiffies.h>
#include <linux/list.h>
#include <linux/mutex.h>
#include <linux/notifier.h>
#include <linux/slab.h>
#include <linux/workqueue.h>

#include "energy.h"
#include "netlink_client.h"
#include "netlink_message.h"

struct netlink_client {
	struct list_head node;
	/* No reference is taken: the socket keeps its namespace alive, and outlives this client. */
	struct net *net;
	u32 portid;
	struct perfvar_energy_hold energy;

	/* While @subscribed is set, the fields below belong to @sample_work. */
	bool subscribed;
	struct perfvar_requester requester;
	struct delayed_work sample_work;
	unsigned long period;
	unsigned long due;
	u64 sequence;
};

/* sample_work must never take this lock, since that work is waited for under it. */
static DEFINE_MUTEX(clients_lock);
static LIST_HEAD(clients);

/* Samples stay on their grid of times. Those that were missed are not made up. */
static void schedule_sample(struct netlink_client *client)
{
	unsigned long now = jiffies;

	do
		client->due += client->period;
	while (time_before_eq(client->due, now));
	schedule_delayed_work(&client->sample_work, client->due - now);
}

static int fill_refusal(struct sk_buff *skb, const void *data)
{
	return nla_put_u32(skb, PERFVAR_A_ERROR, EACCES);
}

static void send_sample(struct work_struct *work)
{
	struct netlink_client *client = container_of(work, struct netlink_client, sample_work.work);
	struct perfvar_message message = {
		.command = PERFVAR_CMD_ENERGY_SAMPLE,
		.sequence = ++client->sequence,
		.size = PERFVAR_SMALL_MESSAGE,
		.fill = fill_refusal,
	};
	struct perfvar_energy_reading *reading;

	if (!(perfvar_requester_rights(&client->requester) & PERFVAR_RIGHT_ENERGY)) {
		/* Retry until the refusal is delivered, or the listener would wait for ever. */
		if (perfvar_message_unicast(&message, client->net, client->portid))
			schedule_sample(client);
		return;
	}

	reading = perfvar_energy_read(&client->energy);
	if (!IS_ERR(reading)) {
		message = perfvar_energy_message(PERFVAR_CMD_ENERGY_SAMPLE, reading);
		message.sequence = client->sequence;
		perfvar_message_unicast(&message, client->net, client->portid);
		kfree(reading);
	}
	schedule_sample(client);
}

static void start_sampling(struct netlink_client *client, const struct perfvar_requester *requester,
			   unsigned int period_ms)
{
	client->subscribed = true;
	client->requester = *requester;
	get_cred(requester->opener.cred);
	get_cred(requester->sender.cred);

	client->period = msecs_to_jiffies(period_ms);
	client->due = jiffies;
	client->sequence = 0;
	schedule_sample(client);
}

static void stop_sampling(struct netlink_client *client)
{
	if (!client->subscribed)
		return;

	cancel_delayed_work_sync(&client->sample_work);
	put_cred(client->requester.sender.cred);
	put_cred(client->requester.opener.cred);
	client->subscribed = false;
}

static struct netlink_client *client_find(const struct net *net, u32 portid)
{
	struct netlink_client *client;

	list_for_each_entry(client, &clients, node)
		if (client->net == net && client->portid == portid)
			return client;
	return NULL;
}

static struct netlink_client *client_get(struct genl_info *request)
{
	struct netlink_client *client = client_find(genl_info_net(request), request->snd_portid);

	if (client)
		return client;

	client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);
	if (!client)
		return NULL;

	client->net = genl_info_net(request);
	client->portid = request->snd_portid;
	INIT_DELAYED_WORK(&client->sample_work, send_sample);
	list_add(&client->node, &clients);
	return client;
}

static void client_destroy(struct netlink_client *client)
{
	list_del(&client->node);
	stop_sampling(client);
	perfvar_energy_drop(&client->energy);
	kfree(client);
}

static int reply_with_energy(struct netlink_client *client, struct genl_info *request)
{
	struct perfvar_energy_reading *reading = perfvar_energy_read(&client->energy);
	struct perfvar_message message;
	int err;

	if (IS_ERR(reading))
		return PTR_ERR(reading);

	message = perfvar_energy_message(request->genlhdr->cmd, reading);
	err = perfvar_message_reply(&message, request);
	kfree(reading);
	return err;
}

int perfvar_netlink_get_energy(struct genl_info *request)
{
	struct netlink_client *client;
	int err;

	mutex_lock(&clients_lock);
	client = client_get(request);
	err = client ? reply_with_energy(client, request) : -ENOMEM;
	mutex_unlock(&clients_lock);
	return err;
}

/* Subscriptions are limited, since each interrupts CPUs that other users may be measuring. */
static bool is_over_quota(const struct perfvar_requester *requester)
{
	const struct netlink_client *client;
	unsigned int count = 0;

	list_for_each_entry(client, &clients, node)
		if (client->subscribed &&
		    uid_eq(client->requester.opener.cred->uid, requester->opener.cred->uid))
			count++;
	return count >= PERFVAR_MAX_SUBSCRIPTIONS;
}

int perfvar_netlink_subscribe(struct genl_info *request, const struct perfvar_requester *requester,
			      unsigned int period_ms)
{
	struct netlink_client *client;
	int err = -ENOMEM;

	mutex_lock(&clients_lock);
	client = client_get(request);
	if (client) {
		stop_sampling(client);
		err = is_over_quota(requester) ? -EDQUOT : reply_with_energy(client, request);
	}
	/* Start only after the reply, so that no sample overtakes it. */
	if (!err)
		start_sampling(client, requester, period_ms);
	mutex_unlock(&clients_lock);
	return err;
}

void perfvar_netlink_unsubscribe(struct genl_info *request)
{
	struct netlink_client *client;

	mutex_lock(&clients_lock);
	client = client_find(genl_info_net(request), request->snd_portid);
	if (client)
		stop_sampling(client);
	mutex_unlock(&clients_lock);
}

static int socket_released(struct notifier_block *block, unsigned long event, void *data)
{
	const struct netlink_notify *socket = data;
	struct netlink_client *client;

	if (event != NETLINK_URELEASE || socket->protocol != NETLINK_GENERIC)
		return NOTIFY_DONE;

	mutex_lock(&clients_lock);
	client = client_find(socket->net, socket->portid);
	if (client)
		client_destroy(client);
	mutex_unlock(&clients_lock);
	return NOTIFY_OK;
}

static struct notifier_block release_notifier = {
	.notifier_call = socket_released,
};

int perfvar_netlink_client_init(void)
{
	return netlink_register_notifier(&release_notifier);
}

/* An open socket does not pin the module, so clients may remain. */
void perfvar_netlink_client_exit(void)
{
	struct netlink_client *client, *next;

	/* Do this first, while the notifier still delays the release of the sockets' namespaces. */
	mutex_lock(&clients_lock);
	list_for_each_entry_safe(client, next, &clients, node)
		client_destroy(client);
	mutex_unlock(&clients_lock);
	netlink_unregister_notifier(&release_notifier);
}
