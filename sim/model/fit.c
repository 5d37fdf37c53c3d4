// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <sys/param.h>

#include "sim/model/fit.h"

#define DEFAULT_MIN_KHZ 1200000
#define DEFAULT_MAX_KHZ 3000000
#define DEFAULT_STEP_KHZ 100000
#define DEFAULT_STATIC_SHARE 0.4
/* Misses overlap, so this is well below memory's latency. */
#define DEFAULT_MISS_S 20e-9
#define MAX_STALL_SHARE 0.95
/* Frequencies that vary less than this, as a standard deviation over the top, are one. */
#define MIN_VARIATION 0.03
/* A fit needs this many intervals, and must fix the share of stalls to within this much. */
#define MIN_INTERVALS 3
#define MAX_SHARE_ERROR 0.05
/* Each part stands for some time, so that a model cannot be endless to run. */
#define MIN_PHASE_S 1e-6
#define MAX_MODEL_S 3600

/* For y = a u + b v by least squares. */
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
 * In a steady program u and v rise and fall together, and only the few intervals at another
 * frequency tell them apart. So this fails unless the standard error of b's part of y is small.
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

/* Without the CPU's own states, the run is taken to have been at the top. */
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

/* A miss takes the same time at any frequency, and so more cycles at a higher one. */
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

/* A second with one instruction in each cycle that does not wait for memory. */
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

/* The run's mean power gives the level, and the intervals' energy the share that is static. */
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
