// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar campaign pretest and run. */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/program.h"
#include "base/text.h"
#include "campaign.h"
#include "cli.h"

/* Slurm's default limit is 1001. */
#define ARRAY_SIZE_LIMIT 1000
#define SBATCH_WORDS 8

static const char pretest_help[] =
	"usage: perfvar campaign pretest DIR\n\n"
	"Runs each timer and profile once on one workload. It passes if none fails, and not all\n"
	"are skipped.\n\n"
	"Example: perfvar campaign pretest timers && perfvar campaign run timers\n";

static const char run_help[] =
	"usage: perfvar campaign run DIR [--slurm [-- SBATCH_OPTION...]]\n\n"
	"Runs the cells that have no outcome yet, so it also resumes. It needs a passed pretest.\n\n"
	"      --slurm   submit them as a job array, each on a node of its own\n"
	"      --cell N  run only that one, counted from 0 in the campaign's order\n\n"
	"Example: perfvar campaign run timers --slurm -- --partition=short --time=30\n";

static bool is_launcher(const char *name)
{
	static const char *const launchers[] = { "mpirun", "mpiexec", "orterun", "prterun" };

	for (size_t i = 0; i < ARRAY_SIZE(launchers); i++)
		if (text_after(name, launchers[i]))
			return true;
	return false;
}

static int check_for_other_jobs(struct error *error)
{
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	struct stat status;
	char text[128];
	uint64_t pid;
	int err = 0;

	while (processes && !err && (entry = readdir(processes))) {
		if (text_to_u64(entry->d_name, &pid) ||
		    fstatat(dirfd(processes), entry->d_name, &status, 0) ||
		    status.st_uid != geteuid() ||
		    file_read(text, sizeof(text), "/proc/%s/stat", entry->d_name) ||
		    !strchr(text, '(') || strstr(text, ") Z ") ||
		    !is_launcher(strchr(text, '(') + 1))
			continue;
		err = error_set(
			error, -EBUSY,
			"your MPI job with process %s would disturb the times; wait for it, or end it",
			entry->d_name);
	}
	if (processes)
		closedir(processes);
	return err;
}

static int check_machine(const struct campaign *campaign, struct error *error)
{
	const char *wanted = json_get_text(campaign->spec, "hostname", "");
	char host[HOST_NAME_MAX + 1] = "";
	size_t length = strcspn(wanted, ".");

	gethostname(host, HOST_NAME_MAX);
	if (length && (strcspn(host, ".") != length || strncmp(host, wanted, length) != 0))
		return error_set(
			error, -EINVAL,
			"the campaign is for %s, and this is %s; an empty \"hostname\" allows any",
			wanted, host);
	return check_for_other_jobs(error);
}

static enum cell_outcome outcome_of(const struct campaign *campaign, const struct cell *cell,
				    struct error *why)
{
	char folder[PATH_MAX];

	cell_folder(folder, campaign, cell);
	return cell_read_status(folder, why);
}

static int run_cells(const struct campaign *campaign, const struct cell *cells, size_t count,
		     size_t counts[CELL_NR_OUTCOMES], struct error *error)
{
	for (size_t i = 0; i < count; i++) {
		const struct cell *cell = &cells[i];
		const char *profile = json_get_text(cell->profile, "name", "");
		char shown[TEXT_ESCAPED_SIZE(sizeof(error->text))];
		struct error why;
		enum cell_outcome outcome = outcome_of(campaign, cell, &why);

		if (outcome == CELL_MISSING) {
			int err;

			cli_progress("%zu of %zu: %s_%s/%s", i + 1, count, cell->timer, profile,
				     cell->kernel);
			err = cell_run(campaign, cell, error);
			cli_progress(NULL);
			if (err)
				return err;

			outcome = outcome_of(campaign, cell, &why);
			printf("%zu/%zu %s %s_%s/%s r%u%s%s\n", i + 1, count,
			       cell_outcome_names[outcome], cell->timer, profile, cell->kernel,
			       cell->repeat, *why.text ? ": " : "", text_escape(shown, why.text));
			fflush(stdout);
		}
		counts[outcome]++;
	}
	printf("%zu passed, %zu skipped, %zu failed\n", counts[CELL_PASS], counts[CELL_SKIP],
	       counts[CELL_FAIL]);
	if (!counts[CELL_FAIL])
		return 0;
	return error_set(error, -EIO, "each run's " CELL_LOG " is in its folder, under %s",
			 campaign->folder);
}

static int pretest(const struct campaign *campaign, struct error *error)
{
	size_t counts[CELL_NR_OUTCOMES] = { 0 };
	char folder[PATH_MAX];
	struct staged_files files = { .folder = folder };
	struct cells cells = { 0 };
	struct error ignored;
	FILE *out;
	int err;

	/* A pretest is of the machine as it is now. */
	snprintf(folder, sizeof(folder), "%s/" CAMPAIGN_PRETEST, campaign->folder);
	file_remove_tree(folder);
	if (cells_plan(&cells, campaign, true))
		return error_no_memory(error);

	err = run_cells(campaign, cells.list.items, cells.list.count, counts, error);
	free(cells.list.items);
	if (!err && !counts[CELL_PASS])
		err = error_set(error, -EIO, "every setting was skipped; see perfvar doctor");

	out = staged_open(&files, CELL_STATUS);
	if (out)
		fprintf(out, "%s\n", cell_outcome_names[err ? CELL_FAIL : CELL_PASS]);
	out = staged_open(&files, CAMPAIGN_DIGEST);
	if (out)
		fprintf(out, "%s\n", campaign->digest);
	return staged_finish(&files, 0, err ? &ignored : error) ?: err;
}

int campaign_pretest_main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, { 0 } };
	struct campaign campaign;
	struct error error;
	int err;

	if (cli_next_option_old(argc, argv, ":h", options) != -1)
		cli_help_old(pretest_help);

	err = campaign_open(&campaign, campaign_folder_argument(argc, argv), &error);
	err = err ?: check_machine(&campaign, &error);
	err = err ?: pretest(&campaign, &error);
	campaign_close(&campaign);
	return campaign_exit_status(err, &error);
}

static int check_pretest(const struct campaign *campaign, struct error *error)
{
	char folder[PATH_MAX], digest[CAMPAIGN_DIGEST_SIZE];

	snprintf(folder, sizeof(folder), "%s/" CAMPAIGN_PRETEST, campaign->folder);
	file_read(digest, sizeof(digest), "%s/" CAMPAIGN_DIGEST, folder);
	if (cell_read_status(folder, error) == CELL_PASS && !strcmp(digest, campaign->digest))
		return 0;
	return error_set(
		error, -EINVAL,
		"this campaign.json has not passed a pretest; fix: perfvar campaign pretest %s",
		campaign->folder);
}

/* Paths travel in the environment, so that the script needs no quoting. */
static int submit_array(const struct campaign *campaign, const char *indices, size_t first,
			char **extra, size_t nr_extra, struct error *error)
{
	const char **argv = cli_need(calloc(SBATCH_WORDS + nr_extra, sizeof(*argv)));
	const char *own[SBATCH_WORDS - 1] = { "sbatch",	      "--job-name=perfvar",
					      "--nodes=1",    "--exclusive",
					      "--export=ALL", "--output=slurm/%A_%a.out",
					      indices };
	char script[256], said[sizeof(error->text)];
	int err;

	memcpy(mempcpy(argv, own, sizeof(own)), extra, nr_extra * sizeof(*argv));
	snprintf(
		script, sizeof(script),
		"#!/bin/sh\nexec \"$PERFVAR_PROGRAM\" campaign run --cell $((%zu + SLURM_ARRAY_TASK_ID)) \"$PERFVAR_CAMPAIGN\"\n",
		first);
	err = program_filter(argv, campaign->folder, script, said, sizeof(said), error);
	if (!err)
		puts(said);
	free(argv);
	return err;
}

static int submit(const struct campaign *campaign, const struct cells *cells, char **extra,
		  size_t nr_extra, struct error *error)
{
	char path[PATH_MAX], indices[16 + 4 * ARRAY_SIZE_LIMIT];
	size_t left = 0;
	int err = 0;

	setenv("PERFVAR_PROGRAM", realpath("/proc/self/exe", path) ?: "perfvar", true);
	setenv("PERFVAR_CAMPAIGN", campaign->folder, true);
	snprintf(path, sizeof(path), "%s/slurm", campaign->folder);
	file_make_folders(path);

	for (size_t first = 0; !err && first < cells->list.count; first += ARRAY_SIZE_LIMIT) {
		char *start = stpcpy(indices, "--array="), *end = start;

		for (size_t i = 0; i < ARRAY_SIZE_LIMIT && first + i < cells->list.count; i++)
			if (outcome_of(campaign, &cells->list.items[first + i], error) ==
			    CELL_MISSING)
				end += sprintf(end, "%s%zu", end > start ? "," : "", i);
		left += end > start;
		if (end > start)
			err = submit_array(campaign, indices, first, extra, nr_extra, error);
	}
	if (!left)
		puts("Every cell has run.");
	return err;
}

int campaign_run_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "slurm", no_argument, NULL, 's' },
		{ "cell", required_argument, NULL, 'c' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	size_t counts[CELL_NR_OUTCOMES] = { 0 }, only = SIZE_MAX;
	struct cells cells = { 0 };
	bool uses_slurm = false;
	struct campaign campaign;
	struct error error;
	int option, err;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h')
			cli_help_old(run_help);
		if (option == 'c')
			only = cli_number("--cell", 0, CAMPAIGN_MAX_CELLS);
		uses_slurm |= option == 's';
	}

	err = campaign_open(&campaign,
			    campaign_folder_argument(uses_slurm && optind < argc ? optind + 1 :
										   argc,
						     argv),
			    &error);
	err = err ?: check_pretest(&campaign, &error);
	if (!err && cells_plan(&cells, &campaign, false))
		err = error_no_memory(&error);
	if (!err && only != SIZE_MAX && (uses_slurm || only >= cells.list.count))
		cli_wrong_usage("--cell is from 0 to %zu, and not for --slurm",
				cells.list.count - 1);

	if (!err && uses_slurm)
		err = submit(&campaign, &cells, argv + optind + 1, argc - optind - 1, &error);
	else if (!err && only != SIZE_MAX)
		err = check_for_other_jobs(&error) ?:
			      run_cells(&campaign, cells.list.items + only, 1, counts, &error);
	else if (!err)
		err = check_machine(&campaign, &error) ?:
			      run_cells(&campaign, cells.list.items, cells.list.count, counts,
					&error);
	free(cells.list.items);
	campaign_close(&campaign);
	return campaign_exit_status(err, &error);
}
