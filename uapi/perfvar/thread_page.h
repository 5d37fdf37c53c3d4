/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The thread page: a thread's noise totals, and how to read its counters, with
 * no system call. It needs the measure right.
 *
 * The thread maps one page at PERFVAR_MMAP_THREAD_PAGE, PROT_READ, and calls
 * PERFVAR_IOC_WATCH_THREAD. The page is then kept up to date until it is
 * unmapped or the thread executes a program or ends, even if the descriptor is
 * closed. A second mapping of one descriptor fails with EBUSY, and a forked child
 * does not inherit the page.
 *
 * The page changes only while its thread is not running in user mode, except for
 * the count of frequency changes. So that thread needs no memory barrier:
 *
 *	do {
 *		sequence = page->sequence;
 *		copy the totals;
 *	} while (sequence != page->sequence);
 *
 * and for a counter, which no other thread may read in this way:
 *
 *	do {
 *		sequence = page->sequence;
 *		index = counter->index;
 *		if (!index)
 *			return the result of PERFVAR_IOC_READ_COUNTERS;
 *		value = counter->offset + ((pmc(index - 1) - counter->base) & counter->mask);
 *	} while (sequence != page->sequence);
 *
 * pmc() is RDPMC on x86. On arm64 it is MRS of PMEVCNTR<n>_EL0, or of PMCCNTR_EL0
 * for 31. Where core types differ, a thread that moves between the two steps may
 * name a counter that its new CPU lacks, and get a signal: use the ioctl there.
 */
#ifndef _UAPI_PERFVAR_THREAD_PAGE_H
#define _UAPI_PERFVAR_THREAD_PAGE_H

#include <linux/types.h>

#include <perfvar/counters.h>

/* The mmap() offset of the thread page, which is a multiple of every page size. */
#define PERFVAR_MMAP_THREAD_PAGE 0x100000

#define PERFVAR_THREAD_PAGE_VERSION 1
#define PERFVAR_MAX_WATCHES_PER_THREAD 8

/* Noise is what delays a thread. Time in which several kinds overlap goes to the innermost. */
enum perfvar_noise_kind {
	/* The handlers of interrupts from devices, timers and other CPUs. */
	PERFVAR_NOISE_IRQ,
	PERFVAR_NOISE_SOFTIRQ,
	/* Non-maskable interrupts, which are counted on x86 only. */
	PERFVAR_NOISE_NMI,
	/* The thread was off its CPU although it could have run. */
	PERFVAR_NOISE_PREEMPTED,
	/* The thread was off its CPU, from going to sleep until it ran again. */
	PERFVAR_NOISE_BLOCKED,
	/* A fault that fails is counted but not timed. */
	PERFVAR_NOISE_PAGE_FAULT,
	/* Moves to another CPU. This kind and the next have a count and no time. */
	PERFVAR_NOISE_MIGRATION,
	/* Changes that cpufreq made to the frequency at which the thread runs. */
	PERFVAR_NOISE_FREQUENCY,
	PERFVAR_NR_NOISE_KINDS
};

#define PERFVAR_NOISE_SLOTS 16

struct perfvar_noise_total {
	__aligned_u64 count;
	__aligned_u64 ns;
};

/**
 * struct perfvar_counter_state - where an event is in the hardware
 * @index: the number of its counter plus one, or zero if user mode cannot read it now. The
 *	other fields mean nothing then.
 * @reserved: zero
 * @mask: the bits of the counter that are significant
 * @base: a past reading of the counter
 * @offset: the event's count at that reading
 * @enabled_ns: as in struct perfvar_count, at @time_ns
 * @running_ns: also at @time_ns. Add the time that has passed since then to both.
 * @time_ns: when these times were taken, on CLOCK_MONOTONIC_RAW
 */
struct perfvar_counter_state {
	__u32 index;
	__u32 reserved;
	__aligned_u64 mask;
	__aligned_u64 base;
	__aligned_u64 offset;
	__aligned_u64 enabled_ns;
	__aligned_u64 running_ns;
	__aligned_u64 time_ns;
};

/**
 * struct perfvar_thread_page - all zeros until the thread is watched
 * @version: PERFVAR_THREAD_PAGE_VERSION. Later versions only append fields.
 * @size: bytes of this structure that the module fills
 * @sequence: grows after every change to @noise or @counters
 * @noise_valid: bit N is set if @noise[N] is kept on this machine
 * @nr_counters: the entries of @counters in use, in the order of the request
 * @reserved: zero
 * @noise: the totals since the watch began, indexed by enum perfvar_noise_kind
 * @counters: the state of each event of the descriptor's set
 */
struct perfvar_thread_page {
	__u32 version;
	__u32 size;
	__u32 sequence;
	__u32 noise_valid;
	__u32 nr_counters;
	__u32 reserved[3];
	struct perfvar_noise_total noise[PERFVAR_NOISE_SLOTS];
	struct perfvar_counter_state counters[PERFVAR_MAX_COUNTERS];
};

/* Keep the thread's noise totals. */
#define PERFVAR_WATCH_NOISE (1U << 0)
/* Publish the descriptor's set, and let this process read hardware counters. */
#define PERFVAR_WATCH_COUNTERS (1U << 1)

/**
 * struct perfvar_watch_request - argument of PERFVAR_IOC_WATCH_THREAD
 * @size: in and out
 * @flags: in, at least one of PERFVAR_WATCH_*
 *
 *	ENXIO	the page is not mapped in this process; or counters are asked for,
 *		and the calling thread has not opened a set without flags
 *	EBUSY	the descriptor is watching already
 *	EMLINK	the thread has PERFVAR_MAX_WATCHES_PER_THREAD pages
 *	EDQUOT	the user is at the limit of kernel memory
 *	EPERM	as for <perfvar/counters.h>
 *	EOPNOTSUPP  the kernel lacks a tracepoint that the module needs
 */
struct perfvar_watch_request {
	__u32 size;
	__u32 flags;
};

#endif /* _UAPI_PERFVAR_THREAD_PAGE_H */
