/* SPDX-License-Identifier: GPL-2.0-only */
/* A watch keeps one thread's page up to date. The ABI is in <perfvar/thread_page.h>. */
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
	/* The task is watched only while it has this address space, so an exec ends the watch. */
	struct mm_struct *mm;
	/* The PERFVAR_WATCH_* bits, which say whether @noise and @view are in use. */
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

/*
 * Starts to watch the calling thread. @counters is needed only with PERFVAR_WATCH_COUNTERS. Returns
 * the watch or an error pointer.
 */
struct perfvar_watch *perfvar_watch_start(u32 flags, struct page *page,
					  struct perfvar_counters *counters,
					  struct perfvar_subject payer);

/* Returns at once. What the watch holds is released after an RCU grace period. */
void perfvar_watch_stop(struct perfvar_watch *watch);

int perfvar_watch_init(void);

/* Call this after every watch has been stopped. */
void perfvar_watch_exit(void);

#endif /* PERFVAR_WATCH_H */
