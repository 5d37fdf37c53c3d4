// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <gsl/gsl_cdf.h>
#include <gsl/gsl_sort_double.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/statistics.h"
#include "base/text.h"
#include "sim/engine/experiment.h"

/* Of the busy power of the thriftiest profile. */
#define DEFAULT_IDLE_SHARE 0.25
#define CONFIDENCE 0.95
#define NR_RESAMPLES 400
#define STEPS_PER_TASK 10

/* Each use of chance has its own stream, so that one option does not shift another's draws. */
enum stream {
	STREAM_PROFILES,
	STREAM_SCALES,
	STREAM_NOISE,
};

static uint64_t mix(uint64_t value)
{
	value = (value ^ value >> 30) * 0xbf58476d1ce4e5b9ULL;
	value = (value ^ value >> 27) * 0x94d049bb133111ebULL;
	return value ^ value >> 31;
}

static uint64_t seed_of(const struct study *study, uint32_t stream)
{
	return mix((uint64_t)study->seed << 32 | (stream + 1));
}

static int choose_profile(struct study *study, uint32_t index, struct error *error)
{
	const struct workload *workload = study->scenario.workload;
	const struct job *job = &workload->jobs.items[index];
	const char *name = workload_text(workload, job->profile);
	struct text_match match = { .wanted = name };
	uint64_t number = UINT64_MAX - index;

	if (study->nr_profiles == 0)
		return 0;
	for (size_t i = 0; *name && i < study->nr_profiles; i++)
		if (!strcmp(name, study->profiles[i].name))
			return (int)i;
	/* The jobs of one application get the same draw. */
	if (!*name || !text_to_u64(name, &number))
		return (int)(mix(seed_of(study, STREAM_PROFILES) + mix(number)) %
			     study->nr_profiles);

	for (size_t i = 0; i < study->nr_profiles; i++)
		text_match_offer(&match, study->profiles[i].name);
	return error_set(
		error, -EINVAL,
		"%s: line %u: job %s has the profile '%s', which is not given; add --profile %s=RUN, or did you mean '%s'?",
		workload->name, job->line, workload_text(workload, job->id), name, name,
		match.nearest);
}

static int assign_profiles(struct study *study, struct error *error)
{
	size_t nr_jobs = study->scenario.workload->jobs.count;
	bool varies = false;

	if (!study->profiles->path) {
		study->nr_jobs_of[0] = nr_jobs;
		return 0;
	}
	for (size_t i = 0; i < study->nr_profiles; i++)
		varies |= !!study->profiles[i].steps;
	study->profile_of = malloc(nr_jobs + 1);
	study->noise = varies ? calloc(nr_jobs + 1, sizeof(*study->noise)) : NULL;
	study->random = gsl_rng_alloc(gsl_rng_mt19937);
	if (!study->profile_of || !study->random || (varies && !study->noise))
		return error_no_memory(error);

	for (uint32_t job = 0; job < nr_jobs; job++) {
		int profile = choose_profile(study, job, error);

		if (profile < 0)
			return profile;
		study->profile_of[job] = profile;
		study->nr_jobs_of[profile]++;
	}
	return 0;
}

static int settle_power(struct study *study, struct error *error)
{
	uint32_t nr_sockets = study->scenario.cluster->nr_sockets;
	double least_w = INFINITY;

	for (size_t i = 0; i < study->nr_profiles; i++)
		least_w = fmin(least_w, study->profiles[i].model.busy_w);
	if (isnan(study->idle_w))
		study->idle_w = DEFAULT_IDLE_SHARE * least_w;
	if (study->idle_w > least_w)
		return error_set(
			error, -EINVAL,
			"an idle socket would draw %g W, and a busy one only %g W; lower --idle-power",
			study->idle_w, least_w);

	study->scenario.idle_mw = llround(study->idle_w * MW_PER_W);
	study->scenario.cap_mw = llround(study->cap_w * MW_PER_W);
	if (study->cap_w && study->scenario.cap_mw <= study->scenario.idle_mw * nr_sockets)
		return error_set(
			error, -EINVAL,
			"the cap of %g W is for the whole machine, whose %u sockets draw %g W when idle; raise it, or lower --idle-power",
			study->cap_w, nr_sockets, study->idle_w * nr_sockets);
	return 0;
}

int study_prepare(struct study *study, struct error *error)
{
	int err = assign_profiles(study, error) ?: settle_power(study, error);

	if (err)
		return err;
	study->paces = calloc(2 * study->nr_profiles, sizeof(*study->paces));
	if (!study->paces)
		return error_no_memory(error);
	study->free_paces = study->paces + study->nr_profiles;

	for (size_t i = 0; !err && i < study->nr_profiles; i++) {
		const struct job_model *model = &study->profiles[i].model;

		err = pace_find(&study->free_paces[i], model, NULL, study->idle_w, false, error);
		err = err   ?:
			      pace_find(&study->paces[i], model, study->governor, study->idle_w,
					study->cap_w > 0, error);
	}
	study->scenario.paces = study->paces;
	study->scenario.pace_of = study->profile_of;
	study->scenario.noise = study->noise;
	return err;
}

void study_free(struct study *study)
{
	free(study->profile_of);
	free(study->paces);
	free(study->noise);
	if (study->random)
		gsl_rng_free(study->random);
}

/* Repeat zero takes the steps as they were measured. */
static void draw_noise(struct study *study, uint32_t repeat)
{
	const struct workload *workload = study->scenario.workload;

	gsl_rng_set(study->random, (uint32_t)seed_of(study, STREAM_NOISE + repeat));
	for (size_t i = 0; i < study->nr_profiles; i++)
		if (study->profiles[i].steps)
			steps_resample(study->profiles[i].steps, repeat ? study->random : NULL);
	for (size_t i = 0; i < workload->jobs.count; i++) {
		struct steps *steps = study->profiles[study->profile_of[i]].steps;
		const struct job *job = &workload->jobs.items[i];

		study->noise[i] = steps ? steps_draw_slowdown(steps, study->random, job->tasks,
							      ticks_seconds(job->run_us)) :
					  1;
	}
}

/* Where one more repeat would fall. */
static int find_ranges(struct study *study, const struct scenario *scenario,
		       struct findings *findings, struct error *error)
{
	double means[NR_FIGURES] = { 0 }, squares[NR_FIGURES] = { 0 }, count = study->nr_repeats;
	struct outcome outcome;

	for (uint32_t repeat = 1; repeat <= study->nr_repeats; repeat++) {
		int err;

		if (study->progress)
			study->progress(study, repeat);
		draw_noise(study, repeat);
		err = simulate(scenario, &outcome, error);
		if (err)
			return err;
		for (size_t i = 0; i < NR_FIGURES; i++) {
			double step = outcome.figures[i] - means[i];

			means[i] += step / repeat;
			squares[i] += step * (outcome.figures[i] - means[i]);
		}
	}
	for (size_t i = 0; count > 1 && i < NR_FIGURES; i++) {
		double reach = gsl_cdf_tdist_Pinv((1 + CONFIDENCE) / 2, count - 1) *
			       sqrt(squares[i] / (count - 1) * (1 + 1 / count));

		findings->ranges[i] = (struct range){ means[i] - MIN(reach, means[i]),
						      means[i] + reach };
	}
	return 0;
}

int study_run(struct study *study, struct findings *findings, struct error *error)
{
	struct scenario unseen = study->scenario, other;
	const struct cluster *cluster = unseen.cluster;
	int err;

	*findings = (struct findings){ .policy = unseen.policy,
				       .has_unlimited = study->governor || study->cap_w,
				       .has_steady = study->noise };
	for (size_t i = 0; i < NR_FIGURES; i++)
		findings->ranges[i] = (struct range){ NAN, NAN };
	unseen.observer = NULL;
	unseen.follows_sockets = cluster->layout_path || cluster->reuses;

	if (study->noise)
		draw_noise(study, 0);
	err = simulate(&study->scenario, &findings->outcome, error);
	if (!err && findings->has_unlimited) {
		other = unseen;
		other.paces = study->free_paces;
		other.cap_mw = 0;
		err = simulate(&other, &findings->unlimited, error);
	}
	if (err || !study->noise)
		return err;

	other = unseen;
	other.noise = NULL;
	return simulate(&other, &findings->steady, error) ?:
		       find_ranges(study, &unseen, findings, error);
}

static uint32_t largest_job(const struct study *study)
{
	uint32_t nr_tasks = 0;

	array_for_each(job, &study->scenario.workload->jobs)
		nr_tasks = MAX(nr_tasks, job->tasks);
	return nr_tasks;
}

size_t study_scales(struct study *study, const struct profile *profile,
		    struct scale scales[STUDY_MAX_SCALES])
{
	static const uint32_t sizes[] = { 2, 10, 100, 1000, 10000 };
	double resampled[STUDY_MAX_SCALES][NR_RESAMPLES];
	size_t count = ARRAY_SIZE(sizes);

	for (size_t i = 0; i < count; i++)
		scales[i].nr_tasks = sizes[i];
	scales[count].nr_tasks = largest_job(study);
	count += scales[count].nr_tasks > scales[count - 1].nr_tasks;

	gsl_rng_set(study->random, (uint32_t)seed_of(study, STREAM_SCALES));
	for (size_t resample = 0; resample < NR_RESAMPLES; resample++) {
		steps_resample(profile->steps, study->random);
		for (size_t i = 0; i < count; i++)
			resampled[i][resample] = steps_slowdown(profile->steps, scales[i].nr_tasks);
	}
	steps_resample(profile->steps, NULL);
	for (size_t i = 0; i < count; i++) {
		gsl_sort(resampled[i], 1, NR_RESAMPLES);
		scales[i].slowdown = steps_slowdown(profile->steps, scales[i].nr_tasks);
		scales[i].range = (struct range){
			statistics_quantile(resampled[i], NR_RESAMPLES, (1 - CONFIDENCE) / 2),
			statistics_quantile(resampled[i], NR_RESAMPLES, (1 + CONFIDENCE) / 2),
		};
		scales[i].is_lower_bound = scales[i].nr_tasks > profile->nr_steps / STEPS_PER_TASK;
	}
	return count;
}
