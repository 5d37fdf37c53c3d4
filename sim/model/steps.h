/* SPDX-License-Identifier: GPL-2.0-or-later */
/* What it costs when each step of a job waits for the slowest of its tasks. */
#ifndef PERFVAR_SIM_MODEL_STEPS_H
#define PERFVAR_SIM_MODEL_STEPS_H

#include <gsl/gsl_rng.h>
#include <stddef.h>
#include <stdint.h>

struct steps;

/* Of at least one length, in order, with a sum above zero. Null without memory. */
struct steps *steps_new(const double *sorted_s, size_t count);
void steps_free(struct steps *steps);

/* Weighs the lengths anew, as another sample might have them; or with no @random as measured. */
void steps_resample(struct steps *steps, gsl_rng *random);

double steps_mean_s(const struct steps *steps);

/* The mean of the longest of @nr_tasks steps, over the mean step. */
double steps_slowdown(struct steps *steps, uint32_t nr_tasks);

/* The same for one job, which has as many steps as fit into @run_s. */
double steps_draw_slowdown(struct steps *steps, gsl_rng *random, uint32_t nr_tasks, double run_s);

#endif /* PERFVAR_SIM_MODEL_STEPS_H */
