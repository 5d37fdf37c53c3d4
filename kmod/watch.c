// SPDX-License-Identifier: GPL-2.0-only
/* Starts and stops watches, and keeps the hash table in which the hooks find them. */

#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/sched/mm.h>
#include <linux/sched/task.h>
#include <linux/slab.h>

#include "watch.h"

static_assert(sizeof(struct perfvar_thread_page) <= PAGE_SIZE);

/* The hooks read the table under RCU. */
DEFINE_HASHTABLE(perfvar_watches, PERFVAR_WATCH_HASH_BITS);
static DEFINE_MUTEX(table_lock);

static struct workqueue_struct *free_queue;

static unsigned int count_own_watches(void)
{
	const struct perfvar_watch *watch;
	unsigned int count = 0;

	rcu_read_lock();
	hlist_for_each_entry_rcu(watch, perfvar_watch_bucket(current), node)
		count += watch->task == current;
	rcu_read_unlock();
	return count;
}

static void begin_watching(struct perfvar_watch *watch, struct perfvar_counters *counters)
{
	struct perfvar_thread_page *page = page_address(watch->page);

	page->version = PERFVAR_THREAD_PAGE_VERSION;
	page->size = sizeof(*page);
	if (watch->flags & PERFVAR_WATCH_NOISE)
		page->noise_valid = perfvar_noise_kinds();
	if (watch->flags & PERFVAR_WATCH_COUNTERS)
		perfvar_counter_view_open(&watch->view, counters, page, watch->mm);

	mutex_lock(&table_lock);
	local_irq_disable();
	perfvar_noise_start(&watch->noise, page);
	hlist_add_head_rcu(&watch->node, perfvar_watch_bucket(current));
	perfvar_hooks_adopt_current();
	local_irq_enable();
	mutex_unlock(&table_lock);
}

static void free_watch(struct work_struct *work)
{
	struct perfvar_watch *watch = container_of(to_rcu_work(work), struct perfvar_watch,
						   free_work);

	if (watch->flags & PERFVAR_WATCH_COUNTERS)
		perfvar_counter_view_close(&watch->view, watch->mm);
	put_page(watch->page);
	mmdrop(watch->mm);
	put_task_struct(watch->task);
	perfvar_hooks_put(watch->flags, &watch->fault_hooks);
	perfvar_uncharge(&watch->charge);
	kfree(watch);
}

struct perfvar_watch *perfvar_watch_start(u32 flags, struct page *page,
					  struct perfvar_counters *counters,
					  struct perfvar_subject payer)
{
	struct perfvar_watch *watch;
	int err;

	if (count_own_watches() >= PERFVAR_MAX_WATCHES_PER_THREAD)
		return ERR_PTR(-EMLINK);

	watch = kzalloc(sizeof(*watch), GFP_KERNEL_ACCOUNT);
	if (!watch)
		return ERR_PTR(-ENOMEM);

	/* The page and the task may outlive their other owners. */
	err = perfvar_charge(&watch->charge, payer,
			     sizeof(*watch) + PAGE_SIZE + sizeof(struct task_struct) +
				     PERFVAR_NR_FAULT_HOOKS * sizeof(struct perf_event));
	if (err)
		goto err_free;

	err = perfvar_hooks_get(flags, &watch->fault_hooks);
	if (err)
		goto err_uncharge;

	watch->flags = flags;
	watch->task = get_task_struct(current);
	watch->mm = current->mm;
	mmgrab(watch->mm);
	watch->page = page;
	get_page(page);
	INIT_RCU_WORK(&watch->free_work, free_watch);
	begin_watching(watch, counters);
	return watch;

err_uncharge:
	perfvar_uncharge(&watch->charge);
err_free:
	kfree(watch);
	return ERR_PTR(err);
}

void perfvar_watch_stop(struct perfvar_watch *watch)
{
	mutex_lock(&table_lock);
	hlist_del_rcu(&watch->node);
	mutex_unlock(&table_lock);
	queue_rcu_work(free_queue, &watch->free_work);
}

int perfvar_watch_init(void)
{
	perfvar_hooks_init();
	free_queue = alloc_workqueue("perfvar", WQ_UNBOUND, 0);
	return free_queue ? 0 : -ENOMEM;
}

void perfvar_watch_exit(void)
{
	rcu_barrier();
	destroy_workqueue(free_queue);
	perfvar_hooks_exit();
}
