// SPDX-License-Identifier: GPL-2.0-only
/* Multicasts the changes that can spoil a measurement: clocksource, CPU hotplug and frequency. */

#include <linux/cpuhotplug.h>
#include <linux/ktime.h>
#include <linux/mutex.h>
#include <linux/workqueue.h>

#include "netlink_events.h"
#include "netlink_message.h"
#include "time_page.h"

/* Keeps the messages in the order of their sequence numbers. */
static DEFINE_MUTEX(sequence_lock);
static u64 sequence;

static u64 announced_changes;
static enum cpuhp_state hotplug_state;

/*
 * Multicasts a message and advances the sequence by @steps. That is above one if events were
 * merged, which listeners then count as lost.
 */
static void announce(u8 command, int (*fill)(struct sk_buff *skb, const void *data),
		     const void *data, u64 steps)
{
	struct perfvar_message message = {
		.command = command,
		.size = PERFVAR_SMALL_MESSAGE,
		.fill = fill,
		.data = data,
	};

	mutex_lock(&sequence_lock);
	sequence += steps;
	message.sequence = sequence;
	perfvar_message_multicast(&message);
	mutex_unlock(&sequence_lock);
}

u64 perfvar_netlink_events_sequence(void)
{
	u64 last;

	mutex_lock(&sequence_lock);
	last = sequence;
	mutex_unlock(&sequence_lock);
	return last;
}

static int fill_clocksource(struct sk_buff *skb, const void *data)
{
	const struct perfvar_time_state *state = data;

	return perfvar_put_u64(skb, PERFVAR_A_TIME_NS, ktime_get_raw_ns()) ||
	       nla_put_string(skb, PERFVAR_A_CLOCKSOURCE, state->clocksource) ||
	       nla_put_u32(skb, PERFVAR_A_TIME_FLAGS, state->page.flags);
}

static void announce_clocksource(struct work_struct *work)
{
	struct perfvar_time_state state;

	perfvar_time_page_read(&state);
	if (state.changes != announced_changes)
		announce(PERFVAR_CMD_CLOCKSOURCE_CHANGED, fill_clocksource, &state,
			 state.changes - announced_changes);
	announced_changes = state.changes;
}

static DECLARE_WORK(clocksource_work, announce_clocksource);

static int fill_cpu(struct sk_buff *skb, const void *data)
{
	return perfvar_put_u64(skb, PERFVAR_A_TIME_NS, ktime_get_raw_ns()) ||
	       nla_put_u32(skb, PERFVAR_A_CPU, *(const unsigned int *)data);
}

static int cpu_coming(unsigned int cpu)
{
	announce(PERFVAR_CMD_CPU_ONLINE, fill_cpu, &cpu, 1);
	return 0;
}

static int cpu_going(unsigned int cpu)
{
	announce(PERFVAR_CMD_CPU_OFFLINE, fill_cpu, &cpu, 1);
	return 0;
}

struct frequency_change {
	unsigned int cpu, khz;
	const char *policy;
};

static int fill_frequency(struct sk_buff *skb, const void *data)
{
	const struct frequency_change *change = data;

	return fill_cpu(skb, &change->cpu) || nla_put_u32(skb, PERFVAR_A_KHZ, change->khz) ||
	       nla_put_string(skb, PERFVAR_A_POLICY, change->policy);
}

void perfvar_netlink_announce_frequency(unsigned int cpu, unsigned int khz, const char *policy)
{
	struct frequency_change change = { cpu, khz, policy };

	announce(PERFVAR_CMD_FREQUENCY_DECIDED, fill_frequency, &change, 1);
}

int perfvar_netlink_events_init(void)
{
	struct perfvar_time_state state;
	int ret;

	ret = cpuhp_setup_state_nocalls(CPUHP_AP_ONLINE_DYN, "perfvar:online", cpu_coming,
					cpu_going);
	if (ret < 0)
		return ret;
	hotplug_state = ret;

	perfvar_time_page_read(&state);
	announced_changes = state.changes;
	perfvar_time_page_watch(&clocksource_work);
	return 0;
}

void perfvar_netlink_events_exit(void)
{
	perfvar_time_page_watch(NULL);
	cancel_work_sync(&clocksource_work);
	cpuhp_remove_state_nocalls(hotplug_state);
}
