/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The cost of barriers. A job runs in steps, and each step waits for the slowest of its tasks. Each
 * task's length is drawn from the lengths that a run has measured.
 */
#ifndef PERFVAR_SIM_MODEL_STEPS_H
#define PERFVAR_SIM_MODEL_STEPS_H

#include <gsl/gsl_rng.h>
#include <stddef.h>
#include <stdint.h>

struct steps;

/*
 * Makes the distribution of @count lengths, which are in ascending order. There must be at least
 * one, and their sum must be above zero. Returns null without memory.
 */
struct steps *steps_new(const double *sorted_s, size_t count);
void steps_free(struct steps *steps);

/*
 * Gives the lengths random weights, as another sample of the same program might have them. A null
 * @random restores the weights that were measured.
 */
void steps_resample(struct steps *steps, gsl_rng *random);

double steps_mean_s(const struct steps *steps);

/* Returns the expected longest of @nr_tasks steps, divided by the mean step. */
double steps_slowdown(struct steps *steps, uint32_t nr_tasks);

/* Draws the slowdown of one job, which has as many steps as the mean step fits into @run_s. */
double steps_draw_slowdown(struct steps *steps, gsl_rng *random, uint32_t nr_tasks, double run_s);

#endif /* PERFVAR_SIM_MODEL_STEPS_H */
