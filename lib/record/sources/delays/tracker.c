// SPDX-License-Identifier: GPL-2.0-or-later
/* Follows the state of each thread and each CPU through the scheduler's events. */

#include <stdlib.h>
#include <sys/param.h>

#include "platform/system_call.h"
#include "record/sources/delays/delays.h"

/* A shorter wait is not worth a look at /proc, nor worth knowing its waker. */
#define LONG_WAIT_NS (200 * NS_PER_US)
/* A woken thread takes a while to get even a free CPU, which is no fault of another task. */
#define WAKE_UP_NS (50 * NS_PER_US)
/* A softirq that starts this soon after a device's interrupt does that device's work. */
#define RAISED_WITHIN_NS (50 * NS_PER_US)

static const struct {
	const char *name;
	bool serves_devices;
} softirqs[] = {
	{ "HI", true },	     { "TIMER" },	{ "NET_TX", true },
	{ "NET_RX", true },  { "BLOCK", true }, { "IRQ_POLL", true },
	{ "TASKLET", true }, { "SCHED" },	{ "HRTIMER" },
	{ "RCU" },
};

const char *softirq_name(int number)
{
	return (size_t)number < ARRAY_SIZE(softirqs) ? softirqs[number].name : NULL;
}

static struct cpu_history *history_of(struct delays *delays, uint32_t cpu)
{
	struct cpu_history **slot;

	if (cpu >= CPU_SET_LIMIT ||
	    (cpu >= delays->histories.count &&
	     !array_extend(&delays->histories, cpu + 1 - delays->histories.count)))
		return NULL;
	slot = &delays->histories.items[cpu];
	*slot = *slot ?: calloc(1, sizeof(**slot));
	return *slot;
}

/* Returns the turn that is @age turns before the present one, or null if it is not remembered. */
static struct cpu_turn *turn_at(struct cpu_history *history, uint64_t age)
{
	if (age >= MIN(history->nr_turns, DELAYS_CPU_HISTORY))
		return NULL;
	return &history->turns[(history->nr_turns - 1 - age) % DELAYS_CPU_HISTORY];
}

static void begin_turn(struct cpu_history *history, uint64_t begin_ns,
		       const struct perfvar_sched_task *task)
{
	history->turns[history->nr_turns++ % DELAYS_CPU_HISTORY] = (struct cpu_turn){ begin_ns,
										      *task };
}

/* A backend may skip switches that concern no thread of the job, so this corrects the last turn. */
static void end_turn(struct cpu_history *history, const struct perfvar_sched_task *task)
{
	struct cpu_turn *turn = turn_at(history, 0);

	if (!turn)
		begin_turn(history, 0, task);
	else if (task->tid || task->flags)
		turn->task = *task;
}

static const char *name_of(struct delays *delays, const struct perfvar_sched_task *task)
{
	return task->flags & PERFVAR_TASK_HIDDEN ? DELAY_HIDDEN_TASK :
						   delays_name(delays, task->name);
}

static enum delay_evidence evidence_of(const struct delays *delays)
{
	return delays->backend->is_exact ? DELAY_EXACT : DELAY_INFERRED;
}

static uint64_t idle_ns_between(struct cpu_history *history, uint64_t begin_ns, uint64_t end_ns)
{
	const struct cpu_turn *turn;
	uint64_t idle_ns = 0;

	for (uint64_t age = 0; end_ns > begin_ns && (turn = turn_at(history, age)); age++) {
		if (turn->begin_ns >= end_ns)
			continue;
		if (turn->task.flags & PERFVAR_TASK_IDLE)
			idle_ns += end_ns - MAX(turn->begin_ns, begin_ns);
		end_ns = turn->begin_ns;
	}
	return idle_ns;
}

/* Makes a delay of each turn that @cpu has had while @thread waited for it. */
static void blame_turns(struct delays *delays, const struct delayed_thread *thread, uint32_t cpu,
			uint64_t begin_ns, uint64_t end_ns)
{
	static const struct cpu_turn forgotten;
	struct cpu_history *history = history_of(delays, cpu);
	uint64_t whole_ns = end_ns - begin_ns;
	bool saw_idle;

	if (!history || end_ns <= begin_ns)
		return;
	saw_idle = 4 * idle_ns_between(history, begin_ns, end_ns) > whole_ns;
	for (uint64_t age = 0; end_ns > begin_ns; age++) {
		const struct cpu_turn *turn = turn_at(history, age) ?: &forgotten;
		uint64_t from_ns = MAX(turn->begin_ns, begin_ns);

		if (from_ns >= end_ns)
			continue;
		delays_hold(delays,
			    (struct delay){
				    from_ns, end_ns, end_ns - from_ns, thread->id.tid, cpu,
				    DELAY_TASK, evidence_of(delays), name_of(delays, &turn->task),
				    .culprit_pid = turn->task.pid, .culprit_tid = turn->task.tid },
			    begin_ns, whole_ns, saw_idle);
		end_ns = from_ns;
	}
}

static void end_wait(struct delays *delays, struct delayed_thread *thread,
		     const struct perfvar_sched_event *event)
{
	struct delay *wait = &thread->off_cpu;

	wait->end_ns = event->time_ns;
	if (thread->woken_ns && event->time_ns > thread->woken_ns + WAKE_UP_NS &&
	    !(event->task.flags & PERFVAR_TASK_IDLE)) {
		wait->end_ns = thread->woken_ns;
		blame_turns(delays, thread, event->cpu, thread->woken_ns, event->time_ns);
	}
	wait->lost_ns = wait->end_ns - wait->begin_ns;

	if (thread->seen_ns >= wait->begin_ns && thread->seen_ns <= wait->end_ns) {
		delays->nr_seen_waits += !wait->name;
		wait->name = wait->name ?: thread->seen_call;
		wait->detail = thread->seen_file;
	}
	if (wait->lost_ns >= LONG_WAIT_NS) {
		delays->waited_ns += wait->lost_ns;
		delays->unnamed_ns += wait->name ? 0 : wait->lost_ns;
		delays->waited_until_ns = wait->name ? delays->waited_until_ns : wait->end_ns;
	}
	delays_log(delays, thread, wait);
}

static void switch_out(struct delays *delays, struct delayed_thread *thread,
		       const struct perfvar_sched_event *event)
{
	char name[SYSTEM_CALL_NAME_SIZE];

	thread->state = event->type == PERFVAR_SCHED_BLOCK ? THREAD_BLOCKED : THREAD_PREEMPTED;
	thread->woken_ns = 0;
	thread->off_cpu = (struct delay){ event->time_ns, .tid = thread->id.tid, .cpu = event->cpu,
					  .kind = DELAY_WAIT, .evidence = evidence_of(delays) };
	if (thread->state == THREAD_BLOCKED && event->number != DELAYS_UNKNOWN_CALL) {
		system_call_name(name, event->number);
		thread->off_cpu.name = delays_name(delays, name);
	}
}

static void track_switch(struct delays *delays, struct cpu_history *history,
			 const struct perfvar_sched_event *event)
{
	struct delayed_thread *prev = thread_set_find(&delays->threads, (pid_t)event->task.tid);
	struct delayed_thread *next = thread_set_find(&delays->threads, (pid_t)event->other.tid);

	end_turn(history, &event->task);
	if (prev)
		switch_out(delays, prev, event);
	if (next && next->state == THREAD_BLOCKED && event->time_ns >= next->off_cpu.begin_ns)
		end_wait(delays, next, event);
	if (next && next->state == THREAD_PREEMPTED)
		blame_turns(delays, next, next->off_cpu.cpu, next->off_cpu.begin_ns,
			    event->time_ns);
	if (next)
		next->state = THREAD_RUNNING;
	begin_turn(history, event->time_ns, &event->other);
}

static void track_wake(struct delays *delays, struct delayed_thread *thread,
		       const struct perfvar_sched_event *event)
{
	const struct perfvar_sched_task *waker = &event->other;

	if (thread->state != THREAD_BLOCKED || thread->woken_ns ||
	    event->time_ns < thread->off_cpu.begin_ns)
		return;
	thread->woken_ns = event->time_ns;
	thread->off_cpu.waker = waker->flags & PERFVAR_TASK_SOFTIRQ ? softirq_name(event->number) :
								      name_of(delays, waker);
	thread->off_cpu.culprit_pid = waker->pid;
	thread->off_cpu.culprit_tid = waker->tid;
}

static void track_interrupt(struct delays *delays, struct cpu_history *history,
			    struct delayed_thread *thread, const struct perfvar_sched_event *event)
{
	struct delay delay = { event->time_ns - event->length_ns,
			       event->time_ns,
			       event->length_ns,
			       thread->id.tid,
			       event->cpu,
			       DELAY_IRQ,
			       DELAY_EXACT };

	if (event->other.flags & PERFVAR_TASK_IRQ) {
		delay.name = delays_name(delays, event->other.name);
		history->device = delay.name;
		history->device_ns = event->time_ns;
	} else {
		delay.kind = DELAY_SOFTIRQ;
		delay.name = softirq_name(event->number);
	}
	/* The names of the processor's own interrupts have a space, and those of devices do not. */
	if (delay.kind == DELAY_SOFTIRQ && delay.name && softirqs[event->number].serves_devices &&
	    history->device && !strchr(history->device, ' ') &&
	    delay.begin_ns < history->device_ns + RAISED_WITHIN_NS) {
		delay.detail = delay.name;
		delay.name = history->device;
	}
	delays_log(delays, thread, &delay);
}

static void track_gap(struct delays *delays)
{
	delays->nr_gaps++;
	thread_set_for_each(struct delayed_thread, thread, &delays->threads)
		thread->state = THREAD_UNKNOWN;
	array_for_each(history, &delays->histories)
		if (*history)
			(*history)->nr_turns = 0;
}

void delays_track(struct delays *delays, const struct perfvar_sched_event *event)
{
	struct cpu_history *history = history_of(delays, event->cpu);
	struct delayed_thread *thread;

	if (!history || event->type == PERFVAR_SCHED_GAP) {
		track_gap(delays);
		return;
	}
	if (event->type == PERFVAR_SCHED_SWITCH || event->type == PERFVAR_SCHED_BLOCK) {
		track_switch(delays, history, event);
		return;
	}

	thread = thread_set_find(&delays->threads, (pid_t)event->task.tid);
	if (thread && event->type == PERFVAR_SCHED_WAKE)
		track_wake(delays, thread, event);
	if (thread && event->type == PERFVAR_SCHED_INTERRUPT)
		track_interrupt(delays, history, thread, event);
}

void delays_queue(struct delays *delays, const struct perfvar_sched_event *event)
{
	struct perfvar_sched_event *queued = array_push(&delays->queue);

	if (queued)
		*queued = *event;
}

void delays_queue_gap(struct delays *delays, uint64_t last_ns)
{
	delays_queue(delays,
		     &(struct perfvar_sched_event){ last_ns + 1, .type = PERFVAR_SCHED_GAP });
}

static int by_time(const void *left, const void *right)
{
	const struct perfvar_sched_event *a = left, *b = right;

	return (a->time_ns > b->time_ns) - (a->time_ns < b->time_ns);
}

void delays_track_queue(struct delays *delays)
{
	if (delays->queue.count)
		qsort(delays->queue.items, delays->queue.count, sizeof(*delays->queue.items),
		      by_time);
	array_for_each(event, &delays->queue)
		delays_track(delays, event);
	delays->queue.count = 0;
}
