// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Estimates the cost of a cache miss and the static power by least squares. A run that cannot
 * determine them gets default values.
 */

#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "sim/model/fit.h"

#define DEFAULT_MIN_KHZ 1200000
#define DEFAULT_MAX_KHZ 3000000
#define DEFAULT_STEP_KHZ 100000
#define DEFAULT_STATIC_SHARE 0.4
/* Misses overlap, so the time that one costs is well below the latency of memory. */
#define DEFAULT_MISS_S 20e-9
#define MAX_STALL_SHARE 0.95
/*
 * A run counts as having one frequency if the standard deviation of its frequencies is less than
 * this share of the top frequency.
 */
#define MIN_VARIATION 0.03
/* A fit needs this many intervals, and a standard error of at most this share; see solve(). */
#define MIN_INTERVALS 3
#define MAX_SHARE_ERROR 0.05
/* These limits on a phase and on their sum bound the time that it takes to run a model. */
#define MIN_PHASE_S 1e-6
#define MAX_MODEL_S 3600

/* The sums that are needed to fit y = a u + b v by least squares. */
struct sums {
	double count, v, y, uu, uv, vv, uy, vy, yy;
};

static void add_point(struct sums *sums, double u, double v, double y)
{
	sums->count++;
	sums->v += v;
	sums->y += y;
	sums->yy += y * y;
	sums->uu += u * u;
	sums->uv += u * v;
	sums->vv += v * v;
	sums->uy += u * y;
	sums->vy += v * y;
}

/*
 * Finds @a and @b. In a steady program u and v rise and fall together, and only the few intervals
 * at another frequency tell them apart. So this returns false unless the standard error of the term
 * b v is at most MAX_SHARE_ERROR of y.
 */
static bool solve(const struct sums *sums, double *a, double *b)
{
	double determinant = sums->uu * sums->vv - sums->uv * sums->uv, variance;

	if (sums->count < MIN_INTERVALS || !(determinant > 1e-9 * sums->uu * sums->vv))
		return false;
	*a = (sums->uy * sums->vv - sums->vy * sums->uv) / determinant;
	*b = (sums->vy * sums->uu - sums->uy * sums->uv) / determinant;
	variance = fmax(sums->yy - *a * sums->uy - *b * sums->vy, 0) / (sums->count - 2);
	return sqrt(variance * sums->uu / determinant) * sums->v <= MAX_SHARE_ERROR * sums->y;
}

static bool is_counted(const struct perfvar_decision *interval)
{
	return interval->instructions && interval->cycles && interval->duration_ns && interval->khz;
}

/* If the CPU's frequencies are unknown, the run is taken to have been at the top one. */
static double share_of_top(const struct profile *profile, const struct perfvar_decision *interval)
{
	if (!profile->has_own_states)
		return 1;
	return fmin((double)interval->khz / governor_fastest(&profile->model.states), 1);
}

static bool varies_frequency(const struct profile *profile, const struct trace_group *group)
{
	double count = 0, sum = 0, squares = 0;

	array_for_each(interval, &group->intervals) {
		double share = share_of_top(profile, interval);

		if (!is_counted(interval))
			continue;
		count++;
		sum += share;
		squares += share * share;
	}
	return count && squares / count - pow(sum / count, 2) > MIN_VARIATION * MIN_VARIATION;
}

/*
 * Returns the time that one miss costs. A miss takes the same time at any frequency, and so more
 * cycles at a higher one: cycles = a * instructions + miss_s * misses * frequency.
 */
static double fit_miss_s(struct profile *profile, const struct trace_group *group)
{
	double per_instruction, miss_s;
	struct sums sums = { 0 };

	array_for_each(interval, &group->intervals)
		if (is_counted(interval))
			add_point(&sums, (double)interval->instructions,
				  (double)interval->misses * interval->khz * 1e3,
				  (double)interval->cycles);
	if (!varies_frequency(profile, group) || !solve(&sums, &per_instruction, &miss_s) ||
	    per_instruction < 0)
		return DEFAULT_MISS_S;
	profile->response_source = PROFILE_FITTED;
	return fmax(miss_s, 0);
}

/* Makes a phase of each interval that has counts. */
static int add_phases(struct profile *profile, const struct trace_group *group)
{
	double miss_s, all_s = 0;

	profile->response_source = PROFILE_MEASURED;
	miss_s = fit_miss_s(profile, group);
	array_for_each(interval, &group->intervals) {
		double wall_s = (double)interval->duration_ns / NS_PER_S, busy_s, stall_s, nr_cpus;
		struct job_phase *phase;

		if (!is_counted(interval) || wall_s < MIN_PHASE_S || all_s + wall_s > MAX_MODEL_S)
			continue;
		phase = array_push(&profile->model.phases);
		if (!phase)
			return -ENOMEM;
		busy_s = (double)interval->cycles / interval->khz / 1e3;
		stall_s = fmin((double)interval->misses * miss_s, MAX_STALL_SHARE * busy_s);
		nr_cpus = fmax(busy_s / wall_s, 1);
		*phase = (struct job_phase){
			.compute_s = (busy_s - stall_s) / nr_cpus * share_of_top(profile, interval),
			.stall_s = stall_s / nr_cpus,
			.idle_s = fmax(wall_s - busy_s, 0),
			.instructions = (double)interval->instructions,
			.misses = (double)interval->misses,
			.nr_cpus = nr_cpus,
		};
		all_s += wall_s;
	}
	return 0;
}

/* Adds one second of a program that runs one instruction in each cycle, except in its stalls. */
static int add_default_phase(struct profile *profile, double memory_share)
{
	struct job_phase *phase = array_push(&profile->model.phases);

	if (!phase)
		return -ENOMEM;
	*phase = (struct job_phase){
		.compute_s = 1 - memory_share,
		.stall_s = memory_share,
		.instructions = (1 - memory_share) * governor_fastest(&profile->model.states) * 1e3,
		.misses = memory_share / DEFAULT_MISS_S,
		.nr_cpus = 1,
	};
	profile->response_source = PROFILE_DEFAULT;
	return 0;
}

/* The run's mean power gives the level, and the energy of its intervals the static share. */
static void fit_power(struct profile *profile, const struct trace_group *group, double socket_w)
{
	double static_share = DEFAULT_STATIC_SHARE, static_w, dynamic_w, all_s = 0, dynamic_s = 0;
	struct sums sums = { 0 };

	for (size_t i = 0; group && i < group->intervals.count; i++) {
		const struct perfvar_decision *interval = &group->intervals.items[i];
		double dynamic = job_model_dynamic_power(share_of_top(profile, interval));
		double seconds = (double)interval->duration_ns / NS_PER_S;

		if (!is_counted(interval))
			continue;
		all_s += seconds;
		dynamic_s += seconds * dynamic;
		if (interval->energy_uj)
			add_point(&sums, seconds, seconds * dynamic,
				  (double)interval->energy_uj / PPM);
	}
	profile->power_source = PROFILE_MEASURED;
	if (group && varies_frequency(profile, group) && solve(&sums, &static_w, &dynamic_w) &&
	    static_w >= 0 && dynamic_w > 0) {
		static_share = static_w / (static_w + dynamic_w);
		profile->power_source = PROFILE_FITTED;
	}
	profile->model.busy_w =
		socket_w / (static_share + (1 - static_share) * (all_s ? dynamic_s / all_s : 1));
	profile->model.static_w = static_share * profile->model.busy_w;
}

int profile_fit(struct profile *profile, const struct trace_group *group, double socket_w,
		const struct profile_defaults *defaults)
{
	struct job_model *model = &profile->model;
	int err;

	profile->has_own_states = group && group->offered.count > 1;
	if (profile->has_own_states)
		model->states = group->offered;
	for (uint32_t khz = DEFAULT_MIN_KHZ; !profile->has_own_states && khz <= DEFAULT_MAX_KHZ;
	     khz += DEFAULT_STEP_KHZ)
		governor_states_add(&model->states, khz);

	model->busy_w = defaults->busy_w;
	model->static_w = DEFAULT_STATIC_SHARE * defaults->busy_w;
	if (socket_w > 0)
		fit_power(profile, group, socket_w);

	err = group ? add_phases(profile, group) : 0;
	return err || model->phases.count ? err :
					    add_default_phase(profile, defaults->memory_share);
}
