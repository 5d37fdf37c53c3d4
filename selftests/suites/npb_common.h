/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The functions that NPB has in objects of their own, under the names that they link by. */
#ifndef PERFVAR_SUITES_NPB_COMMON_H
#define PERFVAR_SUITES_NPB_COMMON_H

/* How often its own timers were started. */
extern int nr_starts;

void timer_start(int slot);
void timer_stop(int slot);
int check_timer_flag(void);
void timer_start_(const int *slot);
void timer_stop_(const int *slot);
void check_timer_flag_(int *is_on);
void adi_(void);
void rhs_(void);
void ssor_(const int *nr_steps);
void vranlc_(const int *count, double *seed, const double *multiplier, double *numbers);
void mpi_allreduce_(void *in, void *out, int *count, int *type, int *operation, int *group,
		    int *result);

#endif /* PERFVAR_SUITES_NPB_COMMON_H */
