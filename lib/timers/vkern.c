// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Takes Vkern's samples with each timer, stores them, and scores them against the intended lengths.
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "base/staged.h"
#include "platform/timer_cost.h"
#include "runtime/core/ring_client.h"
#include "timers/sample_file.h"
#include "timers/vkern.h"

/* A timer's first samples find its code and data outside the caches. */
#define DISCARDED_SAMPLES 2
#define MIN_DEFAULT_SAMPLES 1000
/* By default, the gauges and kernels of one series should take about this long. */
#define DEFAULT_TIME_NS 2e8
/* A kernel passes through about ten bytes in a nanosecond. */
#define KERNEL_NS_PER_KIB 100
#define REGION_NAME "vkern"

struct vkern {
	struct gauge_timing timing;
	/* The number of lengths that one member times. */
	size_t count;
	double median_ns;
	/* Whole nanoseconds. The root has the samples of all members, by rank. */
	double *intended, *measured, *noise;
	struct staged_files files;
};

uint64_t vkern_default_samples(double length_ns, struct cache_kernel_settings kernel)
{
	double each_ns = length_ns + (double)cache_kernel_real_kib(kernel) * KERNEL_NS_PER_KIB;

	return fmax(fmin(DEFAULT_TIME_NS / each_ns, VKERN_DEFAULT_SAMPLES), MIN_DEFAULT_SAMPLES);
}

static int copy_sorted(struct sample *sample, const double *values, size_t count)
{
	double *copy = array_extend(&sample->values, count);

	if (!copy)
		return -ENOMEM;
	memcpy(copy, values, count * sizeof(*values));
	return sample_sort(sample);
}

static int set_lengths(struct vkern *vkern, const struct vkern_settings *settings,
		       struct error *error)
{
	const struct team_member *member = vkern->timing.member;
	double ns_per_unit = settings->in_steps ? vkern->timing.gauge.ns_per_step : 1;
	struct sample sorted = { 0 };
	int err;

	/* All members must intend the same times, so steps are converted at the root's rate. */
	member->operations->broadcast(member, &ns_per_unit, 1);
	for (size_t i = 0; i < vkern->count; i++)
		vkern->intended[i] = round(settings->lengths.values.items[i] * ns_per_unit);

	err = copy_sorted(&sorted, vkern->intended, vkern->count);
	if (!err)
		vkern->median_ns = round(sample_quantile(&sorted, 0.5));
	free(sorted.values.items);
	team_pool(member, vkern->intended, vkern->count);
	return member->operations->any(member, err) ? error_no_memory(error) : 0;
}

static int prepare(struct vkern *vkern, const struct team_member *member,
		   const struct vkern_settings *settings, struct error *error)
{
	static const struct cache_kernel_settings no_kernel;
	double **samples[] = { &vkern->intended, &vkern->measured, &vkern->noise };
	int err = gauge_timing_open(&vkern->timing, member, 0, settings->kernel, no_kernel, error);

	vkern->count = settings->lengths.values.count;
	for (size_t i = 0; !err && i < ARRAY_SIZE(samples); i++)
		err = team_allocate(member, samples[i], vkern->count, error);
	return err ?: set_lengths(vkern, settings, error);
}

/*
 * A sample of noise is the timer's error on a gauge of the median length. The lengths and the noise
 * are measured in turns, so that both meet the same conditions.
 */
static void take_samples(struct vkern *vkern)
{
	struct gauge_timing *timing = &vkern->timing;

	for (int i = 0; i < DISCARDED_SAMPLES; i++)
		gauge_timing_measure(timing, vkern->median_ns);
	for (size_t i = 0; i < vkern->count; i++) {
		vkern->measured[i] = round(gauge_timing_measure(timing, vkern->intended[i]));
		vkern->noise[i] = round(gauge_timing_measure(timing, vkern->median_ns)) -
				  vkern->median_ns;
	}
	team_pool(timing->member, vkern->measured, vkern->count);
	team_pool(timing->member, vkern->noise, vkern->count);
}

/* The first timer's files have the names that perfvar filter reads by default. */
static void write_samples(struct vkern *vkern, size_t count, bool is_first)
{
	const char *dash = is_first ? "" : "-", *name = is_first ? "" : vkern->timing.timer->name;
	struct staged_files *files = &vkern->files;

	if (is_first)
		sample_file_write(staged_open(files, "intended.csv"), vkern->intended, count);
	sample_file_write(staged_open(files, "met%s%s.csv", dash, name), vkern->measured, count);
	sample_file_write(staged_open(files, "tf%s%s.csv", dash, name), vkern->noise, count);
}

static void compare(struct vkern_score *score, const struct filter_result *filtered,
		    const struct sample *intended, const struct sample *measured)
{
	*score = (struct vkern_score){
		.raw_median_ns = sample_quantile(measured, 0.5),
		.filtered_median_ns = filter_median(filtered)->estimate,
	};
	for (int i = 0; i < FILTER_TILES; i++) {
		double p = (i + 0.5) / FILTER_TILES, true_ns = sample_quantile(intended, p);

		score->raw_error_ns += fabs(sample_quantile(measured, p) - true_ns) / FILTER_TILES;
		score->filtered_error_ns += fabs(curve_quantile(&filtered->estimate, p) - true_ns) /
					    FILTER_TILES;
	}
}

/* Filters the @count pooled samples of the current timer. Fails with -ENOMEM. */
static int find_score(struct vkern_score *score, const struct vkern *vkern, size_t count)
{
	struct sample intended = { 0 }, measured = { 0 }, noise = { 0 };
	struct timer_cost cost = timer_cost_measure(vkern->timing.timer);
	double cost_ns = verdict_cost_ns(cost.overhead_ns, cost.step_ns);
	struct filter_result *filtered = NULL;

	if (!copy_sorted(&intended, vkern->intended, count) &&
	    !copy_sorted(&measured, vkern->measured, count) &&
	    !copy_sorted(&noise, vkern->noise, count))
		filtered = filter_run(&measured, &noise);
	if (filtered) {
		compare(score, filtered, &intended, &measured);
		score->timer = vkern->timing.timer->name;
		score->verdict = verdict_of_filtered(filtered, &noise, cost_ns).kind;
	}
	free(intended.values.items);
	free(measured.values.items);
	free(noise.values.items);
	free(filtered);
	return filtered ? 0 : -ENOMEM;
}

static int measure_timers(struct vkern *vkern, const struct vkern_settings *settings,
			  struct vkern_result *result, struct error *error)
{
	const struct team_member *member = vkern->timing.member;

	for (unsigned int i = 0; i < settings->nr_timers; i++) {
		int err;

		if (!member->rank)
			settings->show_progress("timer %u of %u", i + 1, settings->nr_timers);
		err = gauge_timing_use_timer(&vkern->timing, settings->timers[i], error);
		if (err && settings->needs_all_timers)
			return err;
		if (err)
			continue;

		take_samples(vkern);
		if (!member->rank) {
			write_samples(vkern, result->nr_samples, !result->nr_scores);
			err = find_score(&result->scores[result->nr_scores++], vkern,
					 result->nr_samples);
		}
		if (member->operations->any(member, err))
			return error_no_memory(error);
	}
	return 0;
}

/* Runs the same gauges as calls of a region, so that a report can be held against the truth. */
static void run_as_region(struct vkern *vkern)
{
	int id = perfvar_region(REGION_NAME);

	for (size_t i = 0; i < vkern->count; i++) {
		uint64_t steps = gauge_timing_prepare(&vkern->timing, vkern->intended[i]);

		perfvar_begin(id);
		perfvar_gauge_subtract(steps);
		perfvar_end(id);
	}
}

int vkern_run(struct vkern_result *result, const struct team_member *member,
	      const struct vkern_settings *settings, const char *folder, struct error *error)
{
	struct vkern vkern = { .files.folder = folder };
	int err = prepare(&vkern, member, settings, error);

	*result = (struct vkern_result){
		.nr_members = member->size,
		.nr_samples = vkern.count * member->size,
		.intended_median_ns = vkern.median_ns,
	};
	if (!err)
		err = measure_timers(&vkern, settings, result, error);
	if (!err && perfvar_ring_client_settings())
		run_as_region(&vkern);

	gauge_timing_close(&vkern.timing);
	free(vkern.intended);
	free(vkern.measured);
	free(vkern.noise);
	return staged_finish(&vkern.files, err, error);
}
