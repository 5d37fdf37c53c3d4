/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The scheduling log tells who or what has delayed the threads of chosen processes. It needs the
 * measure right, and nothing from those processes.
 *
 * A descriptor gets its log with its first PERFVAR_IOC_FOLLOW_PROCESS, and keeps it until it is
 * closed. The log has these events of every followed thread: its context switches, its wake-ups,
 * and the interrupts that it has met. To show who had a CPU while such a thread waited for it, the
 * log also has the other switches of that CPU, until the CPU is next idle.
 *
 * The opener's own tasks and kernel threads come with their ids and names. Any other task is
 * PERFVAR_TASK_HIDDEN, unless the opener had the names right at its last call. A switch from one
 * hidden task to another is left out.
 */
#ifndef _UAPI_PERFVAR_SCHED_LOG_H
#define _UAPI_PERFVAR_SCHED_LOG_H

#include <linux/types.h>

#define PERFVAR_SCHED_NAME_SIZE 32
#define PERFVAR_MIN_SCHED_EVENTS 64
#define PERFVAR_MAX_SCHED_EVENTS 65536

/* The task is a thread of a followed process. */
#define PERFVAR_TASK_FOLLOWED (1U << 0)
/* The CPU has nothing to run. */
#define PERFVAR_TASK_IDLE (1U << 1)
/* The task is another user's, and has neither ids nor a name. */
#define PERFVAR_TASK_HIDDEN (1U << 2)
/* This is no task but an interrupt, which has the name of its device. */
#define PERFVAR_TASK_IRQ (1U << 3)
/* This is no task but the soft interrupt with the event's @number. */
#define PERFVAR_TASK_SOFTIRQ (1U << 4)

/**
 * struct perfvar_sched_task - one of the two parties of an event
 * @pid: the process, in the PID namespace of the first caller, or zero
 * @tid: the thread, likewise
 * @flags: PERFVAR_TASK_*
 * @reserved: zero
 * @name: NUL-terminated
 */
struct perfvar_sched_task {
	__u32 pid;
	__u32 tid;
	__u32 flags;
	__u32 reserved;
	char name[PERFVAR_SCHED_NAME_SIZE];
};

/**
 * enum perfvar_sched_type - what has happened to an event's @task
 * @PERFVAR_SCHED_SWITCH: it gave its CPU to @other. If it is followed, it was preempted.
 * @PERFVAR_SCHED_BLOCK: it is followed, went to sleep, and gave its CPU to @other. @number is its
 *	system call, or -1 if it is in none, as in a page fault.
 * @PERFVAR_SCHED_WAKE: it is followed, and was woken by @other.
 * @PERFVAR_SCHED_INTERRUPT: it is followed, and has just lost @length_ns to @other. That time
 *	leaves out any interrupts that came inside this one.
 * @PERFVAR_SCHED_GAP: the log was full, so events are missing here. This has no parties.
 *
 * Skip any type that you do not know.
 */
enum perfvar_sched_type {
	PERFVAR_SCHED_SWITCH,
	PERFVAR_SCHED_BLOCK,
	PERFVAR_SCHED_WAKE,
	PERFVAR_SCHED_INTERRUPT,
	PERFVAR_SCHED_GAP,
};

/**
 * struct perfvar_sched_event - one entry of the log
 * @time_ns: on CLOCK_MONOTONIC_RAW of the initial time namespace
 * @length_ns: the length of an interrupt, or zero
 * @type: an enum perfvar_sched_type
 * @cpu: the CPU on which it happened
 * @number: the number of a system call or of a soft interrupt, or zero
 * @reserved: zero
 * @task: the task that it happened to
 * @other: the other party
 */
struct perfvar_sched_event {
	__aligned_u64 time_ns;
	__aligned_u64 length_ns;
	__u32 type;
	__u32 cpu;
	__s32 number;
	__u32 reserved;
	struct perfvar_sched_task task;
	struct perfvar_sched_task other;
};

/**
 * struct perfvar_follow_request - argument of PERFVAR_IOC_FOLLOW_PROCESS
 * @size: in and out, see <perfvar/device.h>
 * @flags: in, none defined
 * @pid: in, the process whose present and future threads are to be followed. Its children are not.
 * @nr_events: in, how many events the log can hold. Only the first call uses this.
 *
 * Following a process again does nothing. A thread is followed only while it belongs to the opener.
 *
 *	EINVAL	@nr_events is outside the limits above
 *	ESRCH	there is no such process
 *	EPERM	the process is another user's, or has gained rights as by setuid
 */
struct perfvar_follow_request {
	__u32 size;
	__u32 flags;
	__s32 pid;
	__u32 nr_events;
};

/**
 * struct perfvar_sched_reading - argument of PERFVAR_IOC_READ_SCHED_LOG
 * @size: in and out, see <perfvar/device.h>
 * @flags: in, none defined
 * @events: in, the address of an array of struct perfvar_sched_event
 * @event_size: in, the size of one element
 * @nr_events: in, the room in the array; out, how many of the oldest events were moved there
 *
 * The call does not wait. It fails with ENXIO if the descriptor has no log.
 */
struct perfvar_sched_reading {
	__u32 size;
	__u32 flags;
	__aligned_u64 events;
	__u32 event_size;
	__u32 nr_events;
};

#endif /* _UAPI_PERFVAR_SCHED_LOG_H */
