// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "platform/timer_cost.h"
#include "timers/vkern.h"

#define DISCARDED_SAMPLES 2

static int copy_sorted(struct sample *sample, const double *values, size_t count)
{
	double *copy = array_extend(&sample->values, count);

	if (!copy)
		return -ENOMEM;
	memcpy(copy, values, count * sizeof(*values));
	return sample_sort(sample);
}

static int set_lengths(struct vkern *vkern, const struct sample *lengths, bool in_steps,
		       struct error *error)
{
	const struct team_member *member = vkern->timing.member;
	double ns_per_unit = in_steps ? vkern->timing.gauge.ns_per_step : 1;
	struct sample sorted = { 0 };
	int err;

	member->operations->broadcast(member, &ns_per_unit, 1);
	for (size_t i = 0; i < vkern->count; i++)
		vkern->intended[i] = round(lengths->values.items[i] * ns_per_unit);

	err = copy_sorted(&sorted, vkern->intended, vkern->count);
	if (!err)
		vkern->typical_ns = round(sample_quantile(&sorted, 0.5));
	free(sorted.values.items);
	team_pool(member, vkern->intended, vkern->count);
	return member->operations->any(member, err) ? error_no_memory(error) : 0;
}

int vkern_open(struct vkern *vkern, const struct team_member *member, const struct sample *lengths,
	       bool in_steps, struct cache_kernel_settings kernel, struct error *error)
{
	double **samples[] = { &vkern->intended, &vkern->measured, &vkern->noise };
	int err = gauge_timing_open(&vkern->timing, member, 0, kernel,
				    (struct cache_kernel_settings){ 0 }, error);

	vkern->count = lengths->values.count;
	for (size_t i = 0; !err && i < ARRAY_SIZE(samples); i++)
		err = team_allocate(member, samples[i], vkern->count, error);
	return err ?: set_lengths(vkern, lengths, in_steps, error);
}

/* In turns, so that both samples meet the same conditions. */
int vkern_measure(struct vkern *vkern, unsigned int timer, struct error *error)
{
	struct gauge_timing *timing = &vkern->timing;
	int err = gauge_timing_use_timer(timing, timer, error);

	if (err)
		return err;

	for (int i = 0; i < DISCARDED_SAMPLES; i++)
		gauge_timing_measure(timing, vkern->typical_ns);
	for (size_t i = 0; i < vkern->count; i++) {
		vkern->measured[i] = round(gauge_timing_measure(timing, vkern->intended[i]));
		vkern->noise[i] = round(gauge_timing_measure(timing, vkern->typical_ns)) -
				  vkern->typical_ns;
	}
	team_pool(timing->member, vkern->measured, vkern->count);
	team_pool(timing->member, vkern->noise, vkern->count);
	return 0;
}

void vkern_run_as_region(struct vkern *vkern, const char *name)
{
	int id = perfvar_region(name);

	for (size_t i = 0; i < vkern->count; i++) {
		uint64_t steps = gauge_timing_prepare(&vkern->timing, vkern->intended[i]);

		perfvar_begin(id);
		perfvar_gauge_subtract(steps);
		perfvar_end(id);
	}
}

void vkern_close(struct vkern *vkern)
{
	gauge_timing_close(&vkern->timing);
	free(vkern->intended);
	free(vkern->measured);
	free(vkern->noise);
}

static void compare(struct vkern_score *score, const struct filter_result *result,
		    const struct sample *intended, const struct sample *measured)
{
	*score = (struct vkern_score){
		.raw_median_ns = sample_quantile(measured, 0.5),
		.filtered_median_ns = filter_median(result)->estimate,
	};
	for (int i = 0; i < FILTER_TILES; i++) {
		double p = (i + 0.5) / FILTER_TILES, true_ns = sample_quantile(intended, p);

		score->raw_ns += fabs(sample_quantile(measured, p) - true_ns) / FILTER_TILES;
		score->filtered_ns += fabs(curve_quantile(&result->estimate, p) - true_ns) /
				      FILTER_TILES;
	}
}

int vkern_score(const struct vkern *vkern, struct vkern_score *score)
{
	struct sample intended = { 0 }, measured = { 0 }, noise = { 0 };
	size_t count = vkern->count * vkern->timing.member->size;
	struct timer_cost cost = timer_cost_measure(vkern->timing.timer);
	struct filter_result *result = NULL;

	if (!copy_sorted(&intended, vkern->intended, count) &&
	    !copy_sorted(&measured, vkern->measured, count) &&
	    !copy_sorted(&noise, vkern->noise, count))
		result = filter_run(&measured, &noise);
	if (result) {
		compare(score, result, &intended, &measured);
		score->timer = vkern->timing.timer->name;
		score->verdict =
			verdict_of_filtered(result, &noise,
					    verdict_cost_ns(cost.overhead_ns, cost.step_ns))
				.kind;
	}
	free(intended.values.items);
	free(measured.values.items);
	free(noise.values.items);
	free(result);
	return result ? 0 : -ENOMEM;
}
