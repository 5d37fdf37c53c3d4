// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdlib.h>

#include "npb_common.h"

int nr_starts;

void timer_start(int slot)
{
	__atomic_add_fetch(&nr_starts, 1, __ATOMIC_RELAXED);
}

void timer_stop(int slot)
{
}

int check_timer_flag(void)
{
	return getenv("NPB_TIMER_FLAG") != NULL;
}

void timer_start_(const int *slot)
{
	timer_start(*slot);
}

void timer_stop_(const int *slot)
{
}

void check_timer_flag_(int *is_on)
{
	*is_on = check_timer_flag();
}

void adi_(void)
{
}

void rhs_(void)
{
}

void ssor_(const int *nr_steps)
{
}

void vranlc_(const int *count, double *seed, const double *multiplier, double *numbers)
{
}

void mpi_allreduce_(void *in, void *out, int *count, int *type, int *operation, int *group,
		    int *result)
{
}
