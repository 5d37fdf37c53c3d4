// SPDX-License-Identifier: GPL-2.0-only
/* Keeps each group's highest request of the round, and tells the members when it rises. */

#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "dvfs_loop.h"
#include "freq_request.h"

struct perfvar_freq_group {
	struct list_head node;
	struct perfvar_freq_group_key key;
	/* Guards the fields below, and those of the group's requests. */
	spinlock_t lock;
	struct list_head requests;
	u64 round;
	u32 highest;
};

static DEFINE_MUTEX(groups_lock);
static LIST_HEAD(groups);

static struct perfvar_freq_group *find_or_create(const struct perfvar_freq_group_key *key)
{
	struct perfvar_freq_group *group;

	list_for_each_entry(group, &groups, node)
		if (!memcmp(&group->key, key, sizeof(*key)))
			return group;

	group = kzalloc(sizeof(*group), GFP_KERNEL);
	if (!group)
		return NULL;

	group->key = *key;
	spin_lock_init(&group->lock);
	INIT_LIST_HEAD(&group->requests);
	list_add(&group->node, &groups);
	return group;
}

int perfvar_freq_request_join(struct perfvar_freq_request *request,
			      const struct perfvar_freq_group_key *key, work_func_t highest_raised)
{
	INIT_WORK(&request->highest_raised, highest_raised);

	mutex_lock(&groups_lock);
	request->group = find_or_create(key);
	if (request->group) {
		spin_lock(&request->group->lock);
		list_add(&request->node, &request->group->requests);
		spin_unlock(&request->group->lock);
	}
	mutex_unlock(&groups_lock);
	return request->group ? 0 : -ENOMEM;
}

void perfvar_freq_request_leave(struct perfvar_freq_request *request)
{
	struct perfvar_freq_group *group = request->group;

	if (!group)
		return;

	mutex_lock(&groups_lock);
	spin_lock(&group->lock);
	list_del(&request->node);
	spin_unlock(&group->lock);
	if (list_empty(&group->requests)) {
		list_del(&group->node);
		kfree(group);
	}
	mutex_unlock(&groups_lock);

	cancel_work_sync(&request->highest_raised);
	*request = (struct perfvar_freq_request){};
}

/*
 * Tells the members that have made their request in this round of the new highest one. The others
 * have yet to end their interval, or are idle and must not be woken.
 */
static void notify_current_requests(struct perfvar_freq_group *group)
{
	struct perfvar_freq_request *request;

	list_for_each_entry(request, &group->requests, node) {
		if (request->round != group->round)
			continue;
		WRITE_ONCE(request->highest, group->highest);
		queue_work(perfvar_loop_queue, &request->highest_raised);
	}
}

void perfvar_freq_request_submit(struct perfvar_freq_request *request, u64 round, u32 share)
{
	struct perfvar_freq_group *group = request->group;

	if (!group)
		return;

	spin_lock(&group->lock);
	/* A request that is one round late counts for the current round. */
	if (round != group->round && round + 1 != group->round) {
		group->round = round;
		group->highest = 0;
	}
	if (share > group->highest) {
		group->highest = share;
		notify_current_requests(group);
	}
	request->round = group->round;
	WRITE_ONCE(request->highest, group->highest);
	spin_unlock(&group->lock);
}
