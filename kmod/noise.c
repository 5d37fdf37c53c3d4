// SPDX-License-Identifier: GPL-2.0-only
/*
 * Tracks what a thread is doing, and charges each stretch of time to the innermost kind of noise.
 */

#include <linux/cpufreq.h>
#include <linux/ktime.h>
#include <linux/smp.h>

#include "noise.h"
#include "thread_page.h"

/*
 * Returns whether cpufreq announces the changes of frequency. Without a governor the hardware picks
 * the frequency. It may also do so under a driver that switches fast and has no table, since such a
 * driver can take a hint that is never announced.
 */
static bool kernel_picks_frequency(void)
{
	struct cpufreq_policy *policy = cpufreq_cpu_get(raw_smp_processor_id());
	bool picks;

	if (!policy)
		return false;

	picks = READ_ONCE(policy->governor) &&
		(policy->freq_table || !READ_ONCE(policy->fast_switch_enabled));
	cpufreq_cpu_put(policy);
	return picks;
}

u32 perfvar_noise_kinds(void)
{
	u32 kinds = GENMASK(PERFVAR_NR_NOISE_KINDS - 1, 0);

	if (!IS_ENABLED(CONFIG_X86))
		kinds &= ~BIT(PERFVAR_NOISE_NMI);
	if (!kernel_picks_frequency())
		kinds &= ~BIT(PERFVAR_NOISE_FREQUENCY);
	return kinds;
}

static void add(__u64 *total, u64 amount)
{
	WRITE_ONCE(*total, *total + amount);
}

static void count(struct perfvar_noise *noise, enum perfvar_noise_kind kind)
{
	add(&noise->page->noise[kind].count, 1);
	perfvar_thread_page_changed(noise->page);
}

/* Returns the time since the last call, less that of NMIs, which report their own time. */
static u64 take_elapsed_ns(struct perfvar_noise *noise)
{
	const __u64 *nmi_total = &noise->page->noise[PERFVAR_NOISE_NMI].ns;
	u64 now_ns, nmi_ns;
	s64 elapsed_ns;

	do {
		nmi_ns = READ_ONCE(*nmi_total);
		now_ns = ktime_get_raw_fast_ns();
	} while (nmi_ns != READ_ONCE(*nmi_total));

	elapsed_ns = now_ns - noise->charged_ns - (nmi_ns - noise->charged_nmi_ns);
	noise->charged_ns = now_ns;
	noise->charged_nmi_ns = nmi_ns;
	return max_t(s64, elapsed_ns, 0);
}

/* Charges the time since the last event to the state that the thread was in. */
static void charge_elapsed(struct perfvar_noise *noise)
{
	struct perfvar_noise_total *totals = noise->page->noise;
	u64 ns = take_elapsed_ns(noise);

	if (noise->is_off_cpu)
		add(&totals[noise->off_cpu_kind].ns, ns);
	else if (noise->irq_depth)
		add(&totals[PERFVAR_NOISE_IRQ].ns, ns);
	else if (noise->in_softirq)
		add(&totals[PERFVAR_NOISE_SOFTIRQ].ns, ns);
	else if (noise->in_fault)
		noise->fault_ns += ns;
}

void perfvar_noise_start(struct perfvar_noise *noise, struct perfvar_thread_page *page)
{
	*noise = (struct perfvar_noise){
		.page = page,
		.charged_ns = ktime_get_raw_fast_ns(),
		.cpu = smp_processor_id(),
	};
}

void perfvar_noise_enter(struct perfvar_noise *noise, enum perfvar_noise_kind kind)
{
	charge_elapsed(noise);
	if (kind == PERFVAR_NOISE_IRQ) {
		/* A chained controller runs its handlers inside its parent's. Count only one. */
		if (noise->irq_depth++)
			return;
	} else if (kind == PERFVAR_NOISE_SOFTIRQ) {
		noise->in_softirq = true;
	} else {
		noise->in_fault = true;
		noise->fault_ns = 0;
	}
	count(noise, kind);
}

void perfvar_noise_leave(struct perfvar_noise *noise, enum perfvar_noise_kind kind)
{
	charge_elapsed(noise);
	if (kind == PERFVAR_NOISE_IRQ) {
		noise->irq_depth -= noise->irq_depth > 0;
	} else if (kind == PERFVAR_NOISE_SOFTIRQ) {
		noise->in_softirq = false;
	} else if (noise->in_fault) {
		noise->in_fault = false;
		add(&noise->page->noise[kind].ns, noise->fault_ns);
	}
	perfvar_thread_page_changed(noise->page);
}

void perfvar_noise_switch_out(struct perfvar_noise *noise, bool preempted, unsigned int khz)
{
	charge_elapsed(noise);
	noise->is_off_cpu = true;
	noise->off_cpu_kind = preempted ? PERFVAR_NOISE_PREEMPTED : PERFVAR_NOISE_BLOCKED;
	noise->khz = khz;
	count(noise, noise->off_cpu_kind);
}

void perfvar_noise_switch_in(struct perfvar_noise *noise, unsigned int khz)
{
	charge_elapsed(noise);
	noise->is_off_cpu = false;
	if (noise->cpu != smp_processor_id()) {
		noise->cpu = smp_processor_id();
		count(noise, PERFVAR_NOISE_MIGRATION);
	}
	if (khz && noise->khz && khz != noise->khz)
		perfvar_noise_frequency_changed(noise);
	perfvar_thread_page_changed(noise->page);
}

void perfvar_noise_nmi(struct perfvar_noise *noise, unsigned int serial, u64 ns)
{
	struct perfvar_noise_total *total = &noise->page->noise[PERFVAR_NOISE_NMI];

	add(&total->ns, ns);
	add(&total->count, serial != noise->last_nmi);
	noise->last_nmi = serial;
	perfvar_thread_page_changed(noise->page);
}

void perfvar_noise_frequency_changed(struct perfvar_noise *noise)
{
	atomic64_inc((atomic64_t *)&noise->page->noise[PERFVAR_NOISE_FREQUENCY].count);
	perfvar_thread_page_changed(noise->page);
}
