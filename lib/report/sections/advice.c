// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Holds the advice for each cause and pattern, with the conditions under which each step applies.
 */

#include <stdio.h>

#include "report/sections/advice.h"

#define MAX_STEPS 4

enum condition {
	IS_ADMINISTRATOR = 1 << 0,
	/* The machine has a PMU that this account may use, and the calls have no counts yet. */
	CAN_ADD_COUNTS = 1 << 1,
	HAS_CPUFREQ = 1 << 2,
	HAS_SENSORS = 1 << 3,
	IS_ORDINARY_USER = 1 << 4,
	/* The run has recorded culprits, and could have sampled stacks too. */
	CAN_ADD_STACKS = 1 << 5,
};

struct advice_step {
	/* All of these conditions must hold. */
	unsigned int needs;
	const char *text;
};

static const struct advice_step by_cause[NR_CAUSES][MAX_STEPS] = {
	[PERFVAR_NOISE_IRQ] = {
		{ 0, "Find the busy interrupts in /proc/interrupts, and pin the program to CPUs that do not serve them." },
		{ IS_ADMINISTRATOR, "You can also move an interrupt with /proc/irq/N/smp_affinity, or stop the timer tick by booting with nohz_full." },
	},
	[PERFVAR_NOISE_SOFTIRQ] = {
		{ 0, "Find the CPUs that run the soft interrupts in /proc/softirqs, and pin the program to other CPUs." },
		{ IS_ADMINISTRATOR, "You can also steer that network or disk work away from the program's CPUs." },
	},
	[PERFVAR_NOISE_NMI] = {
		{ 0, "Stop any sampling profiler that is running." },
		{ IS_ADMINISTRATOR, "Turn the watchdog off with sysctl kernel.nmi_watchdog=0." },
	},
	[PERFVAR_NOISE_PREEMPTED] = {
		{ IS_ADMINISTRATOR, "Find the competing task with top or perf sched." },
		{ IS_ORDINARY_USER, "Find the competing task with top." },
		{ 0, "Give each thread a CPU of its own, and leave one CPU for the system." },
	},
	[PERFVAR_NOISE_BLOCKED] = {
		{ 0, "Look for I/O, sleeps or locks in the region. If the region is a barrier, look instead at the thread that arrives last." },
	},
	[PERFVAR_NOISE_PAGE_FAULT] = {
		{ 0, "Allocate and touch memory once, before the loop. If you cannot change the program, keep glibc's malloc from giving memory back by setting MALLOC_TRIM_THRESHOLD_=4000000000 and MALLOC_MMAP_MAX_=0 in the environment." },
	},
	[PERFVAR_NOISE_MIGRATION] = {
		{ 0, "Pin the threads to their CPUs with OMP_PROC_BIND=true, taskset or the launcher's binding." },
	},
	[PERFVAR_NOISE_FREQUENCY] = {
		{ IS_ADMINISTRATOR | HAS_CPUFREQ, "Hold the frequency steady with the performance governor, or with --governor fixed." },
		{ IS_ORDINARY_USER | HAS_CPUFREQ, "Ask an administrator to select the performance governor, which holds the frequency steady." },
		{ HAS_SENSORS, "Record with --metric temperatures to see whether heat throttles the CPU." },
		{ 0, "If this is a virtual machine, try a physical one, because stolen time looks like a change of frequency." },
	},
	[CAUSE_TIMER_NOISE] = {
		{ 0, "Put more work into each timed call, or choose a better timer with perfvar timers." },
	},
	[CAUSE_INSTRUCTIONS] = {
		{ 0, "The slow calls do more work, or spin while they wait. Give that path through the code a region of its own." },
	},
	[CAUSE_CACHE_MISSES] = {
		{ 0, "Look for code that evicts the data of the slow calls, either before them or on a neighbouring core. Also check the size and placement of that data." },
	},
	[CAUSE_UNEXPLAINED] = {
		{ CAN_ADD_STACKS, "Record with --stacks to see in which functions the slow calls spend the extra time." },
		{ CAN_ADD_COUNTS, "Record with --region-events cycles,instructions,llc-misses to see whether the slow calls do more work." },
		{ 0, "Run the program again. If the same calls are slow, they have more work to do. If other calls are slow, the machine is stalling them, which firmware or a hypervisor can do without leaving a trace." },
	},
};

/* These are for a pattern with no known cause. */
static const struct advice_step by_pattern[PATTERN_WHOLE_RUN][MAX_STEPS] = {
	[PATTERN_WARM_UP] = { { 0, "Make that many calls before you start to measure." } },
	[PATTERN_DRIFT] = {
		{ 0, "Look for data that grows or becomes fragmented during the run." },
		{ HAS_SENSORS, "Record with --metric temperatures to see whether the CPU heats up." },
		{ HAS_CPUFREQ, "Record with --metric cpufreq to see whether the frequency changes." },
	},
	[PATTERN_MODES] = {
		{ 0, "The calls may take different paths through the code. Give each path a region of its own." },
		{ CAN_ADD_COUNTS, "Record with --region-events instructions to see whether their work differs." },
	},
	[PATTERN_SLOW_NODE] = {
		{ 0, "Run without that node. Then check whether its settings differ from those of the other nodes, or whether another job shares it." },
	},
	[PATTERN_SLOW_RANK] = {
		{ 0, "Check how the work is divided among the ranks. If a different rank is slow after you change their placement, the cause is the CPU or the node." },
	},
	[PATTERN_SLOW_THREAD] = {
		{ 0, "Check how the work is divided among the threads. If a different thread is slow after you change their pinning, the cause is the CPU or its memory." },
	},
	[PATTERN_SLOW_CPU] = {
		{ 0, "Keep the program off that CPU. Check whether it is a smaller core, is throttled, or shares its core with a busy CPU." },
	},
};

static const struct advice_step for_perfvar[MAX_STEPS] = {
	{ 0,
	  "The program does not have this delay when it runs alone. To avoid it, sample less often with -i, or leave a core free for perfvar." },
};

/* A culprit that has this share of the loss decides the advice. */
#define ADVISED_SHARE 0.4

static const struct advice_step by_culprit[CULPRIT_PERFVAR][MAX_STEPS] = {
	[CULPRIT_TASK] = {
		{ 0, "Keep that task and the program on different CPUs, with taskset or the launcher's binding." },
	},
	[CULPRIT_IRQ] = {
		{ 0, "Pin the program to CPUs that do not serve this interrupt." },
		{ IS_ADMINISTRATOR, "You can also move the interrupt with /proc/irq/N/smp_affinity." },
	},
	[CULPRIT_CGROUP] = {
		{ 0, "Have the quota raised, or run only as many busy threads as the quota allows CPUs." },
	},
	[CULPRIT_HYPERVISOR] = {
		{ 0, "The host is giving this machine's CPUs to other guests. Move to a virtual machine that has CPUs of its own." },
	},
	[CULPRIT_WAIT] = {
		{ 0, "Make that blocking call less often, or move it to a thread that the rest of the program does not wait for." },
	},
	[CULPRIT_FUNCTION] = {
		{ 0, "Call that function less often, or make it cheaper. To see what it calls, run perfvar export --format folded." },
	},
};

static const struct advice_step for_own_task[MAX_STEPS] = {
	{ 0,
	  "The job is competing with itself. Give each busy thread or rank a CPU of its own, and check the launcher's binding." },
};

static const struct advice_step for_spread[MAX_STEPS] = {
	{ 0,
	  "The machine was probably slower at those times, as it is when other programs share its cores, caches or memory. Run the program again: if the same calls are slow, they have more data to work on." },
};

static const struct advice_step for_periodic_spread[MAX_STEPS] = {
	{ 0,
	  "The slow calls probably have more data or more requests to work on. Look at where their input comes from." },
};

static const struct advice_step for_partner[MAX_STEPS] = {
	{ 0,
	  "Find out what the late thread or rank does during these calls, and divide that work more evenly." },
};

/* Returns the advice for the finding's culprit, or null if that for its cause says more. */
static const struct advice_step *steps_for_culprit(const struct finding *finding)
{
	const struct culprit *root = culprits_root(&finding->culprits);

	if (finding->cause == (enum cause)PERFVAR_NOISE_PREEMPTED && root &&
	    root->kind == CULPRIT_FUNCTION)
		root = culprits_find(&finding->culprits, CULPRIT_TASK);
	if (!root && finding->pattern == PATTERN_SLOW_CALLS &&
	    culprits_find(&finding->culprits, CULPRIT_PARTNER))
		return for_partner;
	if (!root && finding->is_spread && finding->pattern < PATTERN_SLOW_NODE)
		return finding->period_calls ? for_periodic_spread : for_spread;
	if (!root || (root->share < ADVISED_SHARE && root->kind != CULPRIT_TASK) ||
	    root->kind == CULPRIT_PERFVAR)
		return NULL;
	if (root->kind == CULPRIT_FUNCTION && finding->waiters.share < ADVISED_SHARE &&
	    (finding->cause != CAUSE_UNEXPLAINED || !root->is_certain))
		return NULL;
	return root->kind == CULPRIT_TASK && root->is_in_job ? for_own_task :
							       by_culprit[root->kind];
}

/* Runs of the first release do not say what they can do, but may have counted a hardware event. */
static bool has_counted_cycles(const struct summary *summary)
{
	for (size_t i = 0; i < summary->run.nr_events; i++)
		if (summary->totals[i].known &&
		    !strncmp(summary->run.events[i].name, "cycles", strlen("cycles")))
			return true;
	return false;
}

static unsigned int conditions_of(const struct summary *summary)
{
	const json_t *can = json_object_get(run_rank_end(summary->run.ranks.items), "can");
	unsigned int conditions = json_is_true(json_object_get(can, "administer")) ?
					  IS_ADMINISTRATOR :
					  IS_ORDINARY_USER;

	if (json_is_true(json_object_get(can, "count_hardware")) || has_counted_cycles(summary))
		conditions |= CAN_ADD_COUNTS;
	for (size_t i = 0; i < summary->run.nr_region_events; i++)
		if (strstr(summary->run.region_events[i].name, "instructions"))
			conditions &= ~CAN_ADD_COUNTS;
	if (json_is_true(json_object_get(can, "read_frequency")))
		conditions |= HAS_CPUFREQ;
	if (json_is_true(json_object_get(can, "read_temperature")))
		conditions |= HAS_SENSORS;
	if (run_source(summary->run.manifest, "culprits") &&
	    !run_has_setting(&summary->run, "stacks"))
		conditions |= CAN_ADD_STACKS;
	return conditions;
}

void advice_write(char *text, size_t size, const struct summary *summary,
		  const struct finding *finding)
{
	const struct advice_step *steps = by_cause[finding->cause];
	const struct advice_step *for_culprit = steps_for_culprit(finding);
	unsigned int conditions = conditions_of(summary);
	size_t length = 0;

	if (finding->is_by_perfvar)
		steps = for_perfvar;
	else if (for_culprit)
		steps = for_culprit;
	else if (finding->cause == CAUSE_UNEXPLAINED && finding->pattern != PATTERN_SLOW_CALLS)
		steps = by_pattern[finding->pattern];

	for (size_t i = 0; i < MAX_STEPS && steps[i].text && length < size; i++)
		if (!(steps[i].needs & ~conditions))
			length += snprintf(text + length, size - length, "%s%s", length ? " " : "",
					   steps[i].text);
}
