// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar campaign, and its init. */

#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "campaign.h"
#include "cli.h"

static const char init_help[] =
	"usage: perfvar campaign init DIR [--spec FILE]\n\n"
	"Checks a campaign, fills in its defaults, and freezes it as DIR/campaign.json. Without\n"
	"--spec it takes that file, or else makes an example for this machine.\n\n"
	"Example: perfvar campaign init timers && perfvar campaign pretest timers\n";

const char *campaign_folder_argument(int argc, char **argv)
{
	if (argc - optind != 1 || !*argv[optind])
		cli_wrong_usage("give the campaign's folder, and nothing else");
	return argv[optind];
}

int campaign_exit_status(int err, const struct error *error)
{
	if (err)
		cli_warn(error->text);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

static json_t *example_spec(void)
{
	json_t *spec = cli_need(json_loads(
		"{\"kernels\":[\"stencil\",\"cg\",\"syscall\"],\"timers\":[\"native\",\"clock_gettime\",\"page\"],"
		"\"counter_profiles\":[{\"name\":\"e0\",\"backend\":\"none\",\"events\":[]},"
		"{\"name\":\"e2\",\"backend\":\"asm\",\"events\":[\"cycles\",\"instructions\"]}],"
		"\"commands\":{\"stencil\":[\"perfvar-workload\",\"stencil\"],\"cg\":[\"perfvar-workload\",\"cg\"],"
		"\"syscall\":[\"perfvar-workload\",\"syscall\"]},"
		"\"class\":\"S\",\"mpi_home\":\"\",\"papi_home\":\"\",\"repeats\":5}",
		0, NULL));
	char host[HOST_NAME_MAX + 1] = "";

	gethostname(host, HOST_NAME_MAX);
	json_put(spec, "hostname", json_text(host));
	json_put(spec, "cores", json_integer(sysconf(_SC_NPROCESSORS_ONLN)));
	return spec;
}

/* Commands run in the workspace, and a campaign may be run from anywhere. */
static void make_absolute(json_t *spec, const char *key, const char *fallback)
{
	const char *path = json_get_text(spec, key, "");
	char *whole = *path || fallback ? realpath(*path ? path : fallback, NULL) : NULL;

	if (whole && *path != '/')
		json_put(spec, key, json_text(whole));
	free(whole);
}

static bool is_other_file(const char *path, const struct stat *file)
{
	struct stat other;

	return !stat(path, &other) &&
	       (other.st_dev != file->st_dev || other.st_ino != file->st_ino);
}

static bool is_sound(json_t *spec, const char *name)
{
	struct notes *problems = cli_need(campaign_complete(spec));
	size_t count = notes_count(problems);

	notes_for_each(problem, problems)
		cli_message("%s: %s", name, problem->why);
	notes_free(problems);
	return !count;
}

int campaign_init_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "spec", required_argument, NULL, 's' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	const char *path = NULL, *folder;
	struct error error;
	int option, err = -1;
	char own[PATH_MAX];
	struct stat found;
	json_t *spec;

	while ((option = cli_next_option_old(argc, argv, ":h", options)) != -1) {
		if (option == 'h')
			cli_help_old(init_help);
		path = optarg;
	}
	folder = campaign_folder_argument(argc, argv);

	snprintf(own, sizeof(own), "%s/" CAMPAIGN_SPEC, folder);
	if (!stat(own, &found)) {
		if (path && is_other_file(path, &found)) {
			cli_message("%s would be replaced; choose another folder", own);
			return EXIT_FAILURE;
		}
		path = path ?: own;
	}

	spec = path ? campaign_read_json(path, &error) : example_spec();
	if (spec && !is_sound(spec, path ?: "the example")) {
		error_set(&error, 0, "nothing is frozen; perfvar-campaign(1) describes the fields");
	} else if (spec) {
		make_absolute(spec, "workspace", ".");
		make_absolute(spec, "suite_root", NULL);
		err = campaign_freeze(folder, spec, &error);
	}
	json_decref(spec);
	if (!err)
		cli_message("frozen; next: perfvar campaign pretest %s", folder);
	return campaign_exit_status(err, &error);
}

int campaign_main(int argc, char **argv)
{
	static const struct cli_command commands[] = {
		{ "init", campaign_init_main, "check and freeze a campaign.json" },
		{ "pretest", campaign_pretest_main, "try each timer and profile on one workload" },
		{ "run", campaign_run_main, "run what is left of it, here or through Slurm" },
		{ "analyze", campaign_analyze_main, "write its tables, figures and REPORT.md" },
	};
	static const struct cli_menu menu = {
		commands, ARRAY_SIZE(commands),
		"A campaign runs timers x counter profiles x workloads.\n\n"
		"Example: for step in init pretest run analyze; do perfvar campaign $step timers; done\n"
	};

	return cli_dispatch(&menu, argc - 1, argv + 1);
}
