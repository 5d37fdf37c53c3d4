// SPDX-License-Identifier: GPL-2.0-only
/* One kernel thread refreshes all energy pages, since reading sleeps and a tick is too coarse. */

#include <linux/kthread.h>
#include <linux/math64.h>
#include <linux/mm.h>
#include <linux/mutex.h>
#include <linux/slab.h>
#include <linux/wait.h>

#include "energy_feed.h"

#define MAX_DOMAINS \
	((PAGE_SIZE - sizeof(struct perfvar_energy_page)) / sizeof(struct perfvar_energy_domain))

/* Guards @feeder and @hold. The feeder thread itself never takes this lock. */
static DEFINE_MUTEX(feeder_lock);
static struct task_struct *feeder;
static struct perfvar_energy_hold hold;

/* Guards the feeds and their pages. The list changes only under both locks. */
static DEFINE_MUTEX(feeds_lock);
static LIST_HEAD(feeds);

static DECLARE_WAIT_QUEUE_HEAD(feeder_wait);
static bool feeds_changed;

/* Writes @reading to @page, or marks the page as invalid if @reading is NULL. */
static void publish(struct perfvar_energy_page *page, const struct perfvar_energy_reading *reading)
{
	/* Readers spin while the count is odd, so do not get preempted in between. */
	preempt_disable();
	WRITE_ONCE(page->sequence, page->sequence + 1);
	/* The odd count must be visible before the data. Pairs with the reader's barrier. */
	smp_wmb();
	page->flags = reading ? PERFVAR_ENERGY_VALID : 0;
	if (reading) {
		page->nr_domains = reading->nr_domains;
		page->time_ns = reading->time_ns;
		page->since_ns = reading->since_ns;
		memcpy(page + 1, reading->domains,
		       flex_array_size(reading, domains, reading->nr_domains));
	}
	/* Pairs with the reader's acquiring load of the count. */
	smp_store_release(&page->sequence, page->sequence + 1);
	preempt_enable();
}

/* Refreshes lie on a common grid, so that pages with the same period share each reading. */
static void schedule_feed(struct perfvar_energy_feed *feed, u64 now_ns)
{
	feed->due_ns = (div64_u64(now_ns, feed->period_ns) + 1) * feed->period_ns;
}

/* Returns the time at which the next page is due. */
static u64 refresh_due_pages(void)
{
	struct perfvar_energy_reading *reading = NULL;
	u64 now_ns = ktime_get_ns(), next_ns = now_ns + NSEC_PER_SEC;
	struct perfvar_energy_feed *feed;

	mutex_lock(&feeds_lock);
	WRITE_ONCE(feeds_changed, false);
	list_for_each_entry(feed, &feeds, node) {
		if (feed->due_ns <= now_ns) {
			bool allowed = perfvar_rights_of(feed->reader) & PERFVAR_RIGHT_ENERGY;

			reading = reading ?: perfvar_energy_read(&hold);
			publish(feed->page, allowed && !IS_ERR(reading) ? reading : NULL);
			/* Count from after the reading, so that slow ones leave time for others. */
			schedule_feed(feed, ktime_get_ns());
		}
		next_ns = min(next_ns, feed->due_ns);
	}
	mutex_unlock(&feeds_lock);

	if (!IS_ERR(reading))
		kfree(reading);
	return next_ns;
}

static int feed_pages(void *unused)
{
	while (!kthread_should_stop()) {
		u64 next_ns = refresh_due_pages();

		wait_event_interruptible_hrtimeout(feeder_wait,
						   READ_ONCE(feeds_changed) ||
							   kthread_should_stop(),
						   max_t(s64, next_ns - ktime_get_ns(), 1));
	}
	return 0;
}

static void stop_feeder_if_idle(void)
{
	if (!list_empty(&feeds))
		return;

	if (feeder)
		kthread_stop(feeder);
	feeder = NULL;
	perfvar_energy_drop(&hold);
}

static int start_feeder(void)
{
	struct task_struct *thread = feeder ?: kthread_run(feed_pages, NULL, "perfvar-energy");

	if (IS_ERR(thread))
		return PTR_ERR(thread);
	feeder = thread;
	return 0;
}

/* The first reading is taken under feeds_lock, so that it cannot overwrite a later one. */
static int add_feed(struct perfvar_energy_feed *feed, struct perfvar_energy_page *page,
		    struct perfvar_subject reader, u64 period_ns)
{
	struct perfvar_energy_reading *reading = perfvar_energy_read(&hold);
	int err;

	if (IS_ERR(reading))
		return PTR_ERR(reading);

	/* The list of domains cannot change while we have the hold. */
	err = reading->nr_domains > MAX_DOMAINS ? -EOVERFLOW : start_feeder();
	if (!err) {
		page->version = PERFVAR_ENERGY_PAGE_VERSION;
		page->size = sizeof(*page);
		page->domain_size = sizeof(*reading->domains);
		publish(page, reading);

		if (!feed->page)
			list_add(&feed->node, &feeds);
		feed->page = page;
		feed->reader = reader;
		feed->period_ns = period_ns;
		schedule_feed(feed, ktime_get_ns());
		WRITE_ONCE(feeds_changed, true);
	}
	kfree(reading);
	return err;
}

int perfvar_energy_feed_start(struct perfvar_energy_feed *feed, struct perfvar_energy_page *page,
			      struct perfvar_subject reader, u64 period_ns)
{
	int err;

	mutex_lock(&feeder_lock);
	mutex_lock(&feeds_lock);
	err = add_feed(feed, page, reader, period_ns);
	mutex_unlock(&feeds_lock);
	wake_up(&feeder_wait);
	stop_feeder_if_idle();
	mutex_unlock(&feeder_lock);
	return err;
}

void perfvar_energy_feed_stop(struct perfvar_energy_feed *feed)
{
	if (!feed->page)
		return;

	mutex_lock(&feeder_lock);
	mutex_lock(&feeds_lock);
	list_del(&feed->node);
	feed->page = NULL;
	mutex_unlock(&feeds_lock);
	stop_feeder_if_idle();
	mutex_unlock(&feeder_lock);
}
