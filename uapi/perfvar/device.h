/* SPDX-License-Identifier: (GPL-2.0 WITH Linux-syscall-note) OR MIT */
/*
 * The ioctls of /dev/perfvar.
 *
 * Rights
 * ------
 * The node's mode grants nothing. The module gives each right to CAP_SYS_ADMIN
 * in the initial user namespace, and to the members of the group named in
 * /sys/module/perfvar/parameters/RIGHT_gid. Opening needs at least one right.
 * Every call tests the opener's credentials against the groups in force at
 * that moment, and fails with EACCES.
 *
 * Arguments
 * ---------
 * Every argument starts with @size and @flags. Zero the structure and set @size
 * to its sizeof. Structures grow at the end only. The kernel accepts one larger
 * than it knows if the excess is zero, and answers with the size that it filled.
 *
 *	EINVAL	@size is below that of the first release, or an unknown flag or
 *		a reserved field is set
 *	E2BIG	the excess is not zero, or @size is above a page
 *	ENOTTY	this module does not have the ioctl
 */
#ifndef _UAPI_PERFVAR_DEVICE_H
#define _UAPI_PERFVAR_DEVICE_H

#include <linux/ioctl.h>
#include <linux/types.h>

#include <perfvar/time_page.h>

/* The numbers hold no size, so that they survive a structure's growth. */
#define PERFVAR_IOC_TYPE 0xBD
#define PERFVAR_IOC_GET_INFO _IO(PERFVAR_IOC_TYPE, 0x00)
#define PERFVAR_IOC_GET_ENERGY _IO(PERFVAR_IOC_TYPE, 0x01)

/* One's own threads and their descendants. */
#define PERFVAR_RIGHT_MEASURE (1U << 0)
/* Energy readings, which are a side channel. */
#define PERFVAR_RIGHT_ENERGY (1U << 1)
/* Processor frequency. */
#define PERFVAR_RIGHT_FREQUENCY (1U << 2)

#define PERFVAR_FEATURE_TIME_PAGE (1ULL << 0)
#define PERFVAR_FEATURE_ENERGY (1ULL << 1)
/* Subscriptions and the multicast group of <perfvar/netlink.h>. */
#define PERFVAR_FEATURE_NOTIFICATIONS (1ULL << 2)

/* The clocksource is the cycle counter: the timestamp page is valid. */
#define PERFVAR_HARDWARE_CYCLE_CLOCK (1ULL << 0)
/* perf can count cycles. */
#define PERFVAR_HARDWARE_PMU (1ULL << 1)
/* The kernel's "power" PMU has at least one domain. */
#define PERFVAR_HARDWARE_RAPL (1ULL << 2)
/* A cpufreq driver manages at least one CPU. */
#define PERFVAR_HARDWARE_CPUFREQ (1ULL << 3)

#define PERFVAR_CLOCKSOURCE_SIZE 32

/**
 * struct perfvar_info - argument of PERFVAR_IOC_GET_INFO, for any right
 * @size: in and out, see above
 * @flags: in, none defined
 * @features: out, PERFVAR_FEATURE_*: what this module implements
 * @hardware: out, PERFVAR_HARDWARE_*: what the machine offers now
 * @rights: out, PERFVAR_RIGHT_*: what the caller may do
 * @reserved: in, zero
 * @clocksource: out, the name of the kernel's clocksource, NUL-terminated
 */
struct perfvar_info {
	__u32 size;
	__u32 flags;
	__aligned_u64 features;
	__aligned_u64 hardware;
	__u32 rights;
	__u32 reserved;
	char clocksource[PERFVAR_CLOCKSOURCE_SIZE];
};

/*
 * A machine's energy is PACKAGE plus DRAM. CORES and GPU are parts of PACKAGE.
 * PSYS is the whole platform and is given once, with the first package.
 */
enum perfvar_energy_kind {
	PERFVAR_ENERGY_PACKAGE = 1,
	PERFVAR_ENERGY_CORES = 2,
	PERFVAR_ENERGY_GPU = 3,
	PERFVAR_ENERGY_DRAM = 4,
	PERFVAR_ENERGY_PSYS = 5,
};

/**
 * struct perfvar_energy_domain - one domain of one package
 * @kind: enum perfvar_energy_kind
 * @package: the physical package id. Dies that count apart are added up.
 * @gaps: grows whenever a counter is found stopped, because all its CPUs were
 *	offline. If it differs between two snapshots, energy between them is
 *	missing.
 * @reserved: zero
 * @energy_uj: microjoules since &perfvar_energy_snapshot.since_ns. Never wraps.
 */
struct perfvar_energy_domain {
	__u32 kind;
	__u32 package;
	__u32 gaps;
	__u32 reserved;
	__aligned_u64 energy_uj;
};

/**
 * struct perfvar_energy_snapshot - argument of PERFVAR_IOC_GET_ENERGY
 * @size: in and out, see above
 * @flags: in, none defined
 * @domains: in, the address of an array of struct perfvar_energy_domain
 * @domain_size: in, the sizeof of one element, at most a page. Bytes that the
 *	kernel does not know are zeroed.
 * @nr_domains: in, the length of the array; out, the number of domains
 * @time_ns: out, CLOCK_MONOTONIC_RAW halfway through the reading
 * @since_ns: out, CLOCK_MONOTONIC_RAW when counting began
 *
 * Needs the energy right. A descriptor's first call makes the module hold the
 * events of the kernel's "power" PMU until that descriptor is closed. While
 * anyone holds them, @since_ns and the list of domains stay the same; the list
 * covers the packages that had a CPU online at @since_ns.
 *
 *	ENOSPC	the array is too short. @nr_domains is set to the length needed.
 *	ENODEV	there is no "power" PMU, or it has no domain
 */
struct perfvar_energy_snapshot {
	__u32 size;
	__u32 flags;
	__aligned_u64 domains;
	__u32 domain_size;
	__u32 nr_domains;
	__aligned_u64 time_ns;
	__aligned_u64 since_ns;
};

#endif /* _UAPI_PERFVAR_DEVICE_H */
