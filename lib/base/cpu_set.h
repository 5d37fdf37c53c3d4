/* SPDX-License-Identifier: MIT */
/*
 * A set of CPUs. It replaces cpu_set_t, with which sched_getaffinity() fails on a kernel that
 * has room for more than 1024 CPUs. A zeroed set is empty, and a set is copied by assignment.
 * The functions are inline for the libraries that stand alone.
 */
#ifndef PERFVAR_BASE_CPU_SET_H
#define PERFVAR_BASE_CPU_SET_H

#include <errno.h>
#include <sched.h>
#include <stdbool.h>

/* Twice the most that Linux can be configured for, so that no set needs an allocation. */
#define CPU_SET_LIMIT 16384

struct cpu_set {
	cpu_set_t parts[CPU_SET_LIMIT / CPU_SETSIZE];
};

/* NOLINTBEGIN(bugprone-macro-parentheses): @cpu is declared here. */
#define cpu_set_for_each(cpu, set) \
	for (int cpu = cpu_set_next(set, 0); cpu >= 0; cpu = cpu_set_next(set, cpu + 1))
/* NOLINTEND(bugprone-macro-parentheses) */

/* A @cpu outside the limits is in no set, and is not added to one. */
static inline bool cpu_set_has(const struct cpu_set *set, int cpu)
{
	return CPU_ISSET_S(cpu, sizeof(*set), set->parts);
}

static inline void cpu_set_add(struct cpu_set *set, int cpu)
{
	CPU_SET_S(cpu, sizeof(*set), set->parts);
}

static inline void cpu_set_add_all(struct cpu_set *set, const struct cpu_set *others)
{
	CPU_OR_S(sizeof(*set), set->parts, set->parts, others->parts);
}

static inline int cpu_set_count(const struct cpu_set *set)
{
	return CPU_COUNT_S(sizeof(*set), set->parts);
}

static inline bool cpu_set_equal(const struct cpu_set *a, const struct cpu_set *b)
{
	return CPU_EQUAL_S(sizeof(*a), a->parts, b->parts);
}

/* Returns the lowest CPU of @set that is @from or above, or -1. */
static inline int cpu_set_next(const struct cpu_set *set, int from)
{
	for (int cpu = from; cpu < CPU_SET_LIMIT; cpu++) {
		if (cpu % CPU_SETSIZE == 0 && !CPU_COUNT(&set->parts[cpu / CPU_SETSIZE]))
			cpu += CPU_SETSIZE - 1;
		else if (cpu_set_has(set, cpu))
			return cpu;
	}
	return -1;
}

/* Gets the CPUs on which the thread @tid, or with zero the caller, may run. Fails with -errno. */
static inline int cpu_set_get_affinity(struct cpu_set *set, pid_t tid)
{
	return sched_getaffinity(tid, sizeof(*set), set->parts) ? -errno : 0;
}

static inline int cpu_set_set_affinity(const struct cpu_set *set, pid_t tid)
{
	return sched_setaffinity(tid, sizeof(*set), set->parts) ? -errno : 0;
}

#endif /* PERFVAR_BASE_CPU_SET_H */
