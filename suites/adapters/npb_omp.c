// SPDX-License-Identifier: MIT

#include "npb_rules.h"

extern int __cg_data_MOD_timeron __attribute__((weak));

static const struct npb_rule rules[] = {
	NPB_COMMON_RULES,
	{ "cg", 2, "an inverse power iteration", NPB_START(3), .follows_on = true,
	  .flag = &__cg_data_MOD_timeron },
	{ "mg", 2, "a V-cycle and its residual", NPB_START(3), NPB_STOP(6),
	  .flag = &__mg_data_MOD_timeron },
	{ "is", 0, "a ranking of the keys", NPB_PARALLEL_CALLED, .ends = NPB_PARALLEL_RETURNED },
	{ "ep", 1, "a batch of random pairs", NPB_START(3), NPB_STOP(2), .is_in_threads = true },
	{ "ua", .total_slot = 1 },
	{ 0 },
};

const struct npb_suite tacvar_npb_suite = { "npb-omp", rules };
