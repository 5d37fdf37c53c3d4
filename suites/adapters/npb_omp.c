// SPDX-License-Identifier: MIT
/* The rules that find the steps of NPB's OpenMP kernels. */

#include "npb_rules.h"

extern int __cg_data_MOD_timeron __attribute__((weak));

static const struct npb_rule rules[] = {
	NPB_COMMON_RULES,
	{ "cg", "an inverse power iteration", 2, NPB_START(3), .follows_on = true,
	  .flag = &__cg_data_MOD_timeron },
	{ "mg", "a V-cycle and its residual", 2, NPB_START(3), NPB_STOP(6),
	  .flag = &__mg_data_MOD_timeron },
	{ "is", "a ranking of the keys", 0, NPB_PARALLEL_CALLED, .ends = NPB_PARALLEL_RETURNED },
	{ "ep", "a batch of random pairs", 1, NPB_START(3), NPB_STOP(2), .is_in_threads = true },
	{ "ua", .total_slot = 1 },
	{ 0 },
};

const struct npb_suite tacvar_npb_suite = { "npb-omp", rules };
