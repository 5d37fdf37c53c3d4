/* SPDX-License-Identifier: MIT */
/* The rules that MPI and OpenMP share. The flags have the names that gfortran gives them. */
#ifndef PERFVAR_ADAPTERS_NPB_RULES_H
#define PERFVAR_ADAPTERS_NPB_RULES_H

#include "npb.h"

extern int __mg_data_MOD_timeron __attribute__((weak));
extern int __ft_data_MOD_timers_enabled __attribute__((weak));

/* clang-format off */
#define NPB_COMMON_RULES \
	{ "bt", "a time step", 1, NPB_ADI_CALLED, .ends = NPB_ADI_RETURNED }, \
	{ "sp", "a time step", 1, NPB_ADI_CALLED, .ends = NPB_ADI_RETURNED }, \
	{ "lu", "an SSOR iteration", 1, NPB_RHS_RETURNED, .follows_on = true, \
	  .begins_with_total = true }, \
	{ "ft", "evolve, inverse FFT and checksum", 1, NPB_START(4), NPB_STOP(5), \
	  .flag = &__ft_data_MOD_timers_enabled }
/* clang-format on */

#endif /* PERFVAR_ADAPTERS_NPB_RULES_H */
