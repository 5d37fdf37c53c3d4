// SPDX-License-Identifier: GPL-2.0-only
/* Keeps each group's highest request of the round, and tells the members when it rises. */

#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/spinlock.h>

#include "dvfs_loop.h"
#include "freq_request.h"

struct perfvar_ballot {
	struct list_head node;
	struct perfvar_ballot_key key;
	/* Guards the fields below, and those of the group's requests. */
	spinlock_t lock;
	struct list_head voters;
	u64 round;
	u32 highest;
};

static DEFINE_MUTEX(ballots_lock);
static LIST_HEAD(ballots);

static struct perfvar_ballot *find_or_create(const struct perfvar_ballot_key *key)
{
	struct perfvar_ballot *ballot;

	list_for_each_entry(ballot, &ballots, node)
		if (!memcmp(&ballot->key, key, sizeof(*key)))
			return ballot;

	ballot = kzalloc(sizeof(*ballot), GFP_KERNEL);
	if (!ballot)
		return NULL;

	ballot->key = *key;
	spin_lock_init(&ballot->lock);
	INIT_LIST_HEAD(&ballot->voters);
	list_add(&ballot->node, &ballots);
	return ballot;
}

int perfvar_ballot_join(struct perfvar_voter *voter, const struct perfvar_ballot_key *key,
			work_func_t overruled)
{
	INIT_WORK(&voter->overruled, overruled);

	mutex_lock(&ballots_lock);
	voter->ballot = find_or_create(key);
	if (voter->ballot) {
		spin_lock(&voter->ballot->lock);
		list_add(&voter->node, &voter->ballot->voters);
		spin_unlock(&voter->ballot->lock);
	}
	mutex_unlock(&ballots_lock);
	return voter->ballot ? 0 : -ENOMEM;
}

void perfvar_ballot_leave(struct perfvar_voter *voter)
{
	struct perfvar_ballot *ballot = voter->ballot;

	if (!ballot)
		return;

	mutex_lock(&ballots_lock);
	spin_lock(&ballot->lock);
	list_del(&voter->node);
	spin_unlock(&ballot->lock);
	if (list_empty(&ballot->voters)) {
		list_del(&ballot->node);
		kfree(ballot);
	}
	mutex_unlock(&ballots_lock);

	cancel_work_sync(&voter->overruled);
	*voter = (struct perfvar_voter){};
}

/*
 * Tells the members that have made their request in this round of the new highest one. The others
 * have yet to end their interval, or are idle and must not be woken.
 */
static void tell_those_who_voted(struct perfvar_ballot *ballot)
{
	struct perfvar_voter *voter;

	list_for_each_entry(voter, &ballot->voters, node) {
		if (voter->round != ballot->round)
			continue;
		WRITE_ONCE(voter->highest, ballot->highest);
		queue_work(perfvar_loop_queue, &voter->overruled);
	}
}

void perfvar_ballot_cast(struct perfvar_voter *voter, u64 round, u32 vote)
{
	struct perfvar_ballot *ballot = voter->ballot;

	if (!ballot)
		return;

	spin_lock(&ballot->lock);
	/* A request that is one round late counts for the current round. */
	if (round != ballot->round && round + 1 != ballot->round) {
		ballot->round = round;
		ballot->highest = 0;
	}
	if (vote > ballot->highest) {
		ballot->highest = vote;
		tell_those_who_voted(ballot);
	}
	voter->round = ballot->round;
	WRITE_ONCE(voter->highest, ballot->highest);
	spin_unlock(&ballot->lock);
}
