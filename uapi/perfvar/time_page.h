/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The timestamp page: CLOCK_MONOTONIC_RAW from the cycle counter, without a
 * system call.
 *
 * Map one page of /dev/perfvar at PERFVAR_MMAP_TIME_PAGE, PROT_READ and
 * MAP_SHARED. Any right will do. A writable or executable mapping fails with
 * EPERM, and another offset or length with EINVAL. The mapping stays good after
 * the descriptor is closed.
 *
 * To read the time:
 *
 *	do {
 *		sequence = load_acquire(page->sequence);
 *		if (!(page->flags & PERFVAR_TIME_VALID))
 *			return the time from clock_gettime();
 *		scaled = (u128)counter() * page->mult + page->offset_fraction;
 *		ns = page->offset_ns + (u64)(scaled >> PERFVAR_TIME_SHIFT);
 *		read_barrier();
 *	} while ((sequence & 1) || sequence != page->sequence);
 *
 * counter() is RDTSC or RDTSCP on x86-64, and CNTVCT_EL0 on arm64. The result
 * equals the kernel's own, to the nanosecond. It is the time of the initial time
 * namespace, like every time in this ABI: a process in another one adds its
 * monotonic offset.
 */
#ifndef _UAPI_PERFVAR_TIME_PAGE_H
#define _UAPI_PERFVAR_TIME_PAGE_H

#include <linux/types.h>

#define PERFVAR_DEVICE_PATH "/dev/perfvar"
#define PERFVAR_MMAP_TIME_PAGE 0

#define PERFVAR_TIME_PAGE_VERSION 1
#define PERFVAR_TIME_SHIFT 32

/* The kernel keeps time with the cycle counter, so the conversion holds. */
#define PERFVAR_TIME_VALID (1U << 0)

/**
 * struct perfvar_time_page - the conversion from cycles to nanoseconds
 * @version: PERFVAR_TIME_PAGE_VERSION. Later versions only append fields.
 * @size: bytes of this structure that the writer fills
 * @sequence: odd during an update. Changes only when the fields below do,
 *	which is at a change of clocksource and after suspend.
 * @flags: PERFVAR_TIME_*
 * @mult: nanoseconds per cycle, shifted left by PERFVAR_TIME_SHIFT
 * @offset_ns: the time at cycle 0, modulo 2^64
 * @offset_fraction: the fractional part of that time, in the unit of @mult
 */
struct perfvar_time_page {
	__u32 version;
	__u32 size;
	__u32 sequence;
	__u32 flags;
	__aligned_u64 mult;
	__aligned_u64 offset_ns;
	__aligned_u64 offset_fraction;
};

#endif /* _UAPI_PERFVAR_TIME_PAGE_H */
