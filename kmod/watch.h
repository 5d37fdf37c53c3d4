/* SPDX-License-Identifier: GPL-2.0-only */
/* The threads whose pages are being kept up to date. */
#ifndef PERFVAR_WATCH_H
#define PERFVAR_WATCH_H

#include <linux/hashtable.h>
#include <linux/workqueue.h>

#include "counter_view.h"
#include "hooks.h"
#include "noise.h"

#define PERFVAR_WATCH_HASH_BITS 10

struct perfvar_watch {
	struct hlist_node node;
	struct task_struct *task;
	/* The task is watched only while it has this one, so exec ends the watch. */
	struct mm_struct *mm;
	/* PERFVAR_WATCH_*: which of the next two are in use. */
	u32 flags;
	struct perfvar_noise noise;
	struct perfvar_counter_view view;
	struct perfvar_fault_hooks fault_hooks;

	struct page *page;
	struct perfvar_charge charge;
	struct rcu_work free_work;
};

extern DECLARE_HASHTABLE(perfvar_watches, PERFVAR_WATCH_HASH_BITS);

static inline struct hlist_head *perfvar_watch_bucket(const struct task_struct *task)
{
	return &perfvar_watches[hash_ptr(task, PERFVAR_WATCH_HASH_BITS)];
}

/* Watches the calling thread. @counters is for PERFVAR_WATCH_COUNTERS. */
struct perfvar_watch *perfvar_watch_start(u32 flags, struct page *page,
					  struct perfvar_counters *counters,
					  struct perfvar_subject payer);

/* Does not wait: what the watch holds is let go after an RCU grace period. */
void perfvar_watch_stop(struct perfvar_watch *watch);

int perfvar_watch_init(void);

/* Call after every watch is stopped. */
void perfvar_watch_exit(void);

#endif /* PERFVAR_WATCH_H */
