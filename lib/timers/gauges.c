// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Implements the gauges that repeat a fused multiply-add (FMA), for each architecture. The
 * subtraction is the runtime's, which calibrates with it too.
 */

#include "base/macros.h"
#include "timers/gauges.h"

enum {
	SUBTRACT,
	FMA_SCALAR,
	FMA_AVX2,
	FMA_AVX512,
};

#ifdef __x86_64__

#include <immintrin.h>

/* Each step computes value * 0.5 + 0.5, so the value stays at 1 and never overflows. */
#define DEFINE_FMA(name, feature, type, instruction)                                               \
	static __attribute__((target(feature))) void name(uint64_t steps)                          \
	{                                                                                          \
		type half = (type){ 0 } + 0.5, value = half + half;                                \
                                                                                                   \
		while (steps--)                                                                    \
			__asm__ __volatile__(instruction " %1, %1, %0" : "+x"(value) : "x"(half)); \
	}

DEFINE_FMA(fma_scalar, "fma", double, "vfmadd213sd")
DEFINE_FMA(fma_avx2, "avx2,fma", __m256d, "vfmadd213pd")
DEFINE_FMA(fma_avx512, "avx512f", __m512d, "vfmadd213pd")

static void choose_fma(struct perfvar_gauge *gauge, unsigned int index)
{
	if (index == FMA_SCALAR && __builtin_cpu_supports("fma"))
		gauge->run = fma_scalar;
	if (index == FMA_AVX2 && __builtin_cpu_supports("fma") && __builtin_cpu_supports("avx2"))
		gauge->run = fma_avx2;
	if (index == FMA_AVX512 && __builtin_cpu_supports("avx512f"))
		gauge->run = fma_avx512;
}

#elif defined(__aarch64__)

static void fma_scalar(uint64_t steps)
{
	double half = 0.5, value = 1;

	while (steps--)
		__asm__ __volatile__("fmadd %d0, %d0, %d1, %d1" : "+w"(value) : "w"(half));
}

static void choose_fma(struct perfvar_gauge *gauge, unsigned int index)
{
	if (index == FMA_SCALAR)
		gauge->run = fma_scalar;
}

#else

static void choose_fma(struct perfvar_gauge *gauge, unsigned int index)
{
}

#endif

const char *gauge_name(unsigned int index)
{
	static const char *const names[] = { "sub_scalar", "fma_scalar", "fma_avx2", "fma_avx512" };

	return index < ARRAY_SIZE(names) ? names[index] : NULL;
}

struct perfvar_gauge gauge_of(unsigned int index)
{
	struct perfvar_gauge gauge = { .run = index == SUBTRACT ? perfvar_gauge_subtract : NULL };

	choose_fma(&gauge, index);
	return gauge;
}
