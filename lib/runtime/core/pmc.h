/* SPDX-License-Identifier: MIT */
/* perfvar_pmc() reads a hardware counter from user mode, once earlier instructions are done. */
#ifndef PERFVAR_RUNTIME_CORE_PMC_H
#define PERFVAR_RUNTIME_CORE_PMC_H

#include <stdint.h>

#if defined(__x86_64__)
#define PERFVAR_HAS_PMC 1

static inline uint64_t perfvar_pmc(uint32_t number)
{
	uint64_t low, high;

	__asm__ __volatile__("lfence; rdpmc" : "=a"(low), "=d"(high) : "c"(number) : "memory");
	return high << 32 | low;
}

#elif defined(__aarch64__)
#define PERFVAR_HAS_PMC 1

/* The register's name is part of the instruction, so jump into a table with one for each. */
static inline uint64_t perfvar_pmc(uint32_t number)
{
	uint64_t value;

	__asm__ __volatile__("isb\n"
			     "adr %0, 1f\n"
			     "add %0, %0, %1, lsl #4\n"
			     "br %0\n"
			     "1:\n"
			     ".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12,13,14,15,"
			     "16,17,18,19,20,21,22,23,24,25,26,27,28,29,30\n"
			     /* This is BTI J, for programs with branch protection. */
			     "hint #36\n"
			     "mrs %0, pmevcntr\\n\\()_el0\n"
			     "b 2f\n"
			     "nop\n"
			     ".endr\n"
			     "hint #36\n"
			     "mrs %0, pmccntr_el0\n"
			     "2:"
			     : "=&r"(value)
			     : "r"((uint64_t)(number & 31))
			     : "memory");
	return value;
}

#else
#define PERFVAR_HAS_PMC 0

static inline uint64_t perfvar_pmc(uint32_t number)
{
	return 0;
}
#endif

#endif /* PERFVAR_RUNTIME_CORE_PMC_H */
