// SPDX-License-Identifier: GPL-2.0-only
/*
 * Keeps the timestamp page up to date.
 *
 * CLOCK_MONOTONIC_RAW is a straight line over the clocksource's counter. The timekeeper announces
 * every update on the notifier chain that KVM's clock also uses, so the page takes the kernel's own
 * line and changes at the same instant.
 */

#include <linux/clocksource.h>
#include <linux/gfp.h>
#include <linux/irq_work.h>
#include <linux/math64.h>
#include <linux/mm.h>
#include <linux/pvclock_gtod.h>
#include <linux/seqlock.h>
#include <linux/string.h>
#include <linux/timekeeper_internal.h>
#include <linux/workqueue.h>

#include "time_page.h"
#include "user_page.h"

static struct perfvar_time_page *user_page;

/* The module's copy of the page. The timekeeper's lock serialises the writers of both. */
static struct perfvar_time_state published;
static seqcount_t published_seq = SEQCNT_ZERO(published_seq);

static struct work_struct __rcu *watcher;

/* Trust the counter exactly when the kernel lets the vDSO read it. */
static bool is_cycle_counter(const struct clocksource *clock)
{
#if defined(CONFIG_X86_64)
	return clock->vdso_clock_mode == VDSO_CLOCKMODE_TSC;
#elif defined(CONFIG_ARM64)
	return clock->vdso_clock_mode != VDSO_CLOCKMODE_NONE;
#else
	return false;
#endif
}

/*
 * The kernel computes
 *	raw_sec * 10^9 + ((xtime_nsec + (cycles - cycle_last) * mult) >> shift).
 * Moving the origin from cycle_last to cycle 0, with no rounding, gives numbers
 * that stay the same from tick to tick.
 */
static void describe_line(const struct timekeeper *tk, struct perfvar_time_page *line)
{
	const struct tk_read_base *raw = &tk->tkr_raw;
	unsigned int widen = PERFVAR_TIME_SHIFT - raw->shift;
	u64 mult = (u64)raw->mult << widen;
	u64 last_ns = tk->raw_sec * NSEC_PER_SEC + (raw->xtime_nsec >> raw->shift);
	u32 last_fraction = raw->xtime_nsec << widen;
	u64 span_ns = mul_u64_u64_shr(raw->cycle_last, mult, PERFVAR_TIME_SHIFT);
	u32 span_fraction = raw->cycle_last * mult;

	line->flags = PERFVAR_TIME_VALID;
	line->mult = mult;
	line->offset_ns = last_ns - span_ns - (last_fraction < span_fraction);
	line->offset_fraction = (u32)(last_fraction - span_fraction);
}

static void publish_to_users(const struct perfvar_time_page *line)
{
	WRITE_ONCE(user_page->sequence, user_page->sequence + 1);
	/* The odd count must be visible before the data. Pairs with the reader's barrier. */
	smp_wmb();
	WRITE_ONCE(user_page->flags, line->flags);
	WRITE_ONCE(user_page->mult, line->mult);
	WRITE_ONCE(user_page->offset_ns, line->offset_ns);
	WRITE_ONCE(user_page->offset_fraction, line->offset_fraction);
	/* Pairs with the reader's acquiring load of the count. */
	smp_store_release(&user_page->sequence, user_page->sequence + 1);
}

static void wake_watcher(struct irq_work *irq_work)
{
	struct work_struct *work;

	rcu_read_lock();
	work = rcu_dereference(watcher);
	if (work)
		schedule_work(work);
	rcu_read_unlock();
}

/* Waking a worker reads the clock, which cannot be done under the timekeeper's lock. */
static DEFINE_IRQ_WORK(watcher_wakeup, wake_watcher);

/* This notifier runs at every tick, under the timekeeper's lock, with interrupts off. */
static int timekeeper_updated(struct notifier_block *block, unsigned long was_set, void *data)
{
	const struct timekeeper *tk = data;
	const struct clocksource *clock = tk->tkr_raw.clock;
	struct perfvar_time_state state = {};

	/* A new clocksource and a resume both count as setting the clock. */
	if (!was_set)
		return NOTIFY_DONE;

	strscpy(state.clocksource, clock->name, sizeof(state.clocksource));
	if (is_cycle_counter(clock) && tk->tkr_raw.shift <= PERFVAR_TIME_SHIFT)
		describe_line(tk, &state.page);

	/* Setting the wall clock leaves the raw one alone, so nothing may have changed. */
	state.changes = published.changes;
	if (!memcmp(&state, &published, sizeof(state)))
		return NOTIFY_DONE;

	if (strcmp(state.clocksource, published.clocksource)) {
		state.changes++;
		irq_work_queue(&watcher_wakeup);
	}

	raw_write_seqcount_begin(&published_seq);
	published = state;
	raw_write_seqcount_end(&published_seq);
	publish_to_users(&state.page);
	return NOTIFY_OK;
}

static struct notifier_block timekeeper_notifier = {
	.notifier_call = timekeeper_updated,
};

void perfvar_time_page_watch(struct work_struct *work)
{
	rcu_assign_pointer(watcher, work);
	if (!work)
		synchronize_rcu();
}

void perfvar_time_page_read(struct perfvar_time_state *state)
{
	unsigned int seq;

	do {
		seq = raw_read_seqcount_begin(&published_seq);
		*state = published;
	} while (read_seqcount_retry(&published_seq, seq));
}

int perfvar_time_page_mmap(struct vm_area_struct *vma)
{
	return perfvar_map_read_only(vma, virt_to_page(user_page));
}

int perfvar_time_page_init(void)
{
	user_page = (void *)get_zeroed_page(GFP_KERNEL);
	if (!user_page)
		return -ENOMEM;

	user_page->version = PERFVAR_TIME_PAGE_VERSION;
	user_page->size = sizeof(*user_page);
	/* Registering calls the notifier, so the page is current on return. */
	pvclock_gtod_register_notifier(&timekeeper_notifier);
	return 0;
}

void perfvar_time_page_exit(void)
{
	pvclock_gtod_unregister_notifier(&timekeeper_notifier);
	irq_work_sync(&watcher_wakeup);
	free_page((unsigned long)user_page);
}
