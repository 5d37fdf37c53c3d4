// SPDX-License-Identifier: GPL-2.0-or-later
/* Walks a campaign's folders, or TacVar's, and pools the runs that it finds there. */

#include <errno.h>
#include <glob.h>
#include <gsl/gsl_statistics_double.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "analysis/summary/summary.h"
#include "campaign/npb_log.h"
#include "campaign/results.h"

#define COPY_NAME(name, text) snprintf(name, sizeof(name), "%.*s", (int)sizeof(name) - 1, text)

static void keep_worst_outcome(struct result *result, enum cell_outcome outcome,
			       const struct error *why)
{
	if (outcome <= result->outcome)
		return;
	result->outcome = outcome;
	result->why = *why;
}

/* Adds the lengths of the run's steps and of its other calls, and the median of its steps. */
static int add_lengths(struct result *result, struct summary *summary)
{
	struct sample **samples = calloc(summary->regions.count + 1, sizeof(struct sample *));
	struct sample steps = { 0 };
	int err = samples ? 0 : -ENOMEM;

	for (size_t i = 0; !err && i < summary->regions.count; i++)
		samples[i] = summary->run.regions.items[i].is_step ? &steps : &result->totals;
	err = err ?: summary_collect_lengths(summary, samples);
	if (!err && steps.values.count)
		err = sample_sort(&steps) ?:
			      sample_add(&result->run_medians, sample_quantile(&steps, 0.5));
	array_for_each(step, &steps.values)
		err = err ?: sample_add(&result->steps, *step);
	free(steps.values.items);
	free(samples);
	return err;
}

static int read_rows(struct result *result, const char *folder)
{
	struct error why;
	struct summary summary;
	int err = summary_load(&summary, folder, SUMMARY_SUMS, &why);

	if (err && err != -ENOMEM)
		error_set(&why, 0, "%.900s has no rows", folder);
	else if (notes_count(summary.run.damage))
		error_set(&why, 0, "%s", notes_get(summary.run.damage, 0)->why);
	if (err || notes_count(summary.run.damage))
		keep_worst_outcome(result, CELL_FAIL, &why);

	err = err ?: add_lengths(result, &summary);
	summary_free(&summary);
	return err == -ENOMEM ? err : 0;
}

/*
 * Adds one run to @result. Its rows are in @rows_folder, which in TacVar's tree is below @folder,
 * and in ours is the same.
 */
static int read_run(struct result *result, const char *folder, const char *rows_folder)
{
	struct tacvar_config config = { 0 };
	char path[CELL_PATH_SIZE];
	struct error why;
	enum cell_outcome outcome = cell_read_status(folder, &why);

	snprintf(path, sizeof(path), "%s/" CELL_CONFIG, folder);
	if (tacvar_config_read(&config, path)) {
		COPY_NAME(result->backend, config.values[TACVAR_KEY_BACKEND].text);
		COPY_NAME(result->events, config.values[TACVAR_KEY_NAMES].text);
	}
	keep_worst_outcome(result, outcome, &why);
	return outcome == CELL_PASS ?
		       npb_log_read(result, folder) ?: read_rows(result, rows_folder) :
		       0;
}

/* Finds the folders in @folder that match @pattern. Wildcards in @folder itself are escaped. */
static int find_folders(glob_t *found, const char *folder, const char *pattern)
{
	char path[2 * PATH_MAX + CAMPAIGN_NAME_SIZE], *out = path;

	for (const char *c = folder; *c && out < path + 2 * PATH_MAX; *out++ = *c++)
		if (strchr("*?[\\", *c))
			*out++ = '\\';
	snprintf(out, CAMPAIGN_NAME_SIZE - 1, "/%s", pattern);
	return glob(path, GLOB_ONLYDIR, NULL, found) == GLOB_NOSPACE ? -ENOMEM : 0;
}

/*
 * Reads the runs of one timer, profile and kernel. In our tree they are data_r1 and so on. TacVar
 * has the STATUS in @folder itself, and only the last of its data folders counts. Without a
 * campaign.json, @repeats is zero and the tree is taken to be TacVar's.
 */
static int read_cell(struct result *result, const char *folder, size_t repeats)
{
	char path[CELL_PATH_SIZE];
	glob_t found = { 0 };
	int err = 0;

	snprintf(path, sizeof(path), "%s/" CELL_STATUS, folder);
	if (!access(path, F_OK) || !repeats) {
		err = find_folders(&found, folder, "data_*");
		if (!err)
			err = read_run(result, folder,
				       found.gl_pathc ? found.gl_pathv[found.gl_pathc - 1] :
							folder);
		globfree(&found);
		result->is_from_tacvar = true;
		repeats = 0;
	}
	for (size_t repeat = 1; !err && repeat <= repeats; repeat++) {
		snprintf(path, sizeof(path), "%s/data_r%zu", folder, repeat);
		err = read_run(result, path, path);
	}

	err = err ?: sample_sort(&result->times);
	err = err ?: sample_sort(&result->totals);
	return err ?: sample_sort(&result->steps);
}

/* Loads the results that @campaign plans, so that cells which have not run show as missing. */
static int load_planned(struct results *results, const struct campaign *campaign)
{
	size_t repeats = json_integer_value(json_object_get(campaign->spec, "repeats"));
	struct cells cells = { 0 };
	int err = cells_plan(&cells, campaign, false);

	/* The first repeat has each combination once. */
	for (size_t i = 0; !err && i < cells.list.count / repeats; i++) {
		const struct cell *cell = &cells.list.items[i];
		struct result *result = array_push(&results->cells);
		char folder[PATH_MAX];

		if (!result) {
			err = -ENOMEM;
			break;
		}
		COPY_NAME(result->timer, cell->timer);
		COPY_NAME(result->profile, json_get_text(cell->profile, "name", ""));
		campaign_lower_case(result->kernel, cell->kernel);
		cell_folder(folder, campaign, cell);
		*strrchr(folder, '/') = '\0';
		err = read_cell(result, folder, repeats);
	}
	free(cells.list.items);
	return err;
}

/*
 * Takes the names from a @path that ends in runs/TIMER_PROFILE/KERNEL, and overwrites @path. A
 * timer's name may have underscores too, so the profile starts after the last one.
 */
static void set_names_from_path(struct result *result, char *path)
{
	char *kernel = strrchr(path, '/'), *setting, *profile;

	campaign_lower_case(result->kernel, kernel + 1);
	*kernel = '\0';
	setting = strrchr(path, '/') + 1;
	profile = strrchr(setting, '_');
	COPY_NAME(result->profile, profile ? profile + 1 : "unknown");
	if (profile)
		*profile = '\0';
	COPY_NAME(result->timer, setting);
}

/* Loads whatever results are in a tree that has no campaign.json. */
static int load_found(struct results *results, const char *folder)
{
	glob_t found = { 0 };
	int err = find_folders(&found, folder, "runs/*/*");

	for (size_t i = 0; !err && i < found.gl_pathc; i++) {
		struct result *result = array_push(&results->cells);

		err = result ? read_cell(result, found.gl_pathv[i], 0) : -ENOMEM;
		if (!err)
			set_names_from_path(result, found.gl_pathv[i]);
	}
	globfree(&found);
	return err;
}

static int compare_groups(const struct result *a, const struct result *b)
{
	return strcmp(a->kernel, b->kernel) ?: strcmp(a->profile, b->profile);
}

static int compare_results(const void *a, const void *b)
{
	return compare_groups(a, b) ?:
		       strcmp(((const struct result *)a)->timer, ((const struct result *)b)->timer);
}

int results_load(struct results *results, const char *folder, struct error *error)
{
	struct campaign campaign = { 0 };
	char path[CELL_PATH_SIZE];
	int err;

	*results = (struct results){ 0 };
	snprintf(path, sizeof(path), "%s/" CAMPAIGN_SPEC, folder);
	if (access(path, F_OK))
		err = load_found(results, folder);
	else
		err = campaign_open(&campaign, folder, error) ?: load_planned(results, &campaign);
	memcpy(results->digest, campaign.digest, sizeof(results->digest));
	campaign_close(&campaign);

	if (err)
		return err == -ENOMEM ? error_no_memory(error) : err;
	if (!results->cells.count)
		return error_set(error, -ENOENT,
				 "%s has neither " CAMPAIGN_SPEC " nor runs/TIMER_PROFILE/KERNEL; "
				 "give the folder of a campaign",
				 folder);
	qsort(results->cells.items, results->cells.count, sizeof(struct result), compare_results);
	return 0;
}

void results_free(struct results *results)
{
	array_for_each(result, &results->cells) {
		free(result->times.values.items);
		free(result->totals.values.items);
		free(result->steps.values.items);
		free(result->run_medians.values.items);
		free(result->details.items);
	}
	free(results->cells.items);
}

const struct result *results_end_of_group(const struct results *results, const struct result *first)
{
	const struct result *end = first;

	while (end < results->cells.items + results->cells.count && !compare_groups(end, first))
		end++;
	return end;
}

double results_mean(const struct sample *sample)
{
	return gsl_stats_mean(sample->values.items, 1, sample->values.count);
}

double results_variation(const struct sample *sample)
{
	double mean = results_mean(sample);

	if (mean <= 0)
		return 0;
	return gsl_stats_sd_with_fixed_mean(sample->values.items, 1, sample->values.count, mean) /
	       mean;
}
