// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar export */

#include <errno.h>
#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/staged.h"
#include "cli.h"
#include "report/export/export.h"

enum format {
	FORMAT_CSV,
	FORMAT_OTF2,
	FORMAT_PERFETTO,
};

static const char help[] =
	"usage: perfvar export [--format FORMAT] [-o PATH] DIR\n\n"
	"Converts a run: its calls with their disturbances, and its counters, energy,\n"
	"frequencies and metrics.\n\n"
	"  csv       for pandas (the default). The folder PATH gets calls.csv and\n"
	"            readings.csv; without -o the calls are printed, or if the run has\n"
	"            no regions the readings\n"
	"  otf2      for Vampir. The new folder PATH, or DIR-otf2, gets traces.otf2\n"
	"  perfetto  JSON for its viewer, in the file PATH or on standard output\n\n"
	"Example: perfvar export --format perfetto first >first.json\n";

static const char *format_name(unsigned int format)
{
	static const char *const names[] = { "csv", "otf2", "perfetto", NULL };

	return names[format];
}

static int write_csv(struct run *run, const char *path, struct error *error)
{
	struct staged_files files = { .folder = path };
	FILE *out;
	int err;

	if (!path)
		return (run->regions.count ? export_calls_csv : export_readings_csv)(run, stdout);
	out = staged_open(&files, "calls.csv");
	err = out ? export_calls_csv(run, out) : 0;
	out = staged_open(&files, "readings.csv");
	if (out && !err)
		err = export_readings_csv(run, out);
	return staged_finish(&files, err, error);
}

static int write_perfetto(struct run *run, const char *path, struct error *error)
{
	struct staged_files files = { 0 };
	FILE *out = stdout;

	if (path) {
		files.folder = dirname(strdupa(path));
		out = staged_open(&files, "%s", basename(strdupa(path)));
	}
	return staged_finish(&files, out ? export_perfetto(run, out) : 0, error);
}

#ifdef HAVE_OTF2
static int write_otf2(struct run *run, const char *path, struct error *error)
{
	char folder[PATH_MAX], part[2 * PATH_MAX];
	int length = (int)strlen(run->path), err;
	const char *const parts[] = { "traces", "traces.def", "traces.otf2" };

	while (length > 1 && run->path[length - 1] == '/')
		length--;
	if (path)
		snprintf(folder, sizeof(folder), "%s", path);
	else
		snprintf(folder, sizeof(folder), "%.*s-otf2", length, run->path);
	for (size_t i = 0; i < ARRAY_SIZE(parts); i++) {
		snprintf(part, sizeof(part), "%s/%s", folder, parts[i]);
		if (!access(part, F_OK))
			return error_set(error, -EEXIST,
					 "%s is already there; choose another folder with -o",
					 part);
	}
	err = file_make_folders(folder);
	if (err < 0)
		return error_set(error, err, "cannot make %s: %s", folder, strerror(-err));

	err = export_otf2(run, folder, error);
	for (size_t i = 0; err && i < ARRAY_SIZE(parts); i++) {
		snprintf(part, sizeof(part), "%s/%s", folder, parts[i]);
		file_remove_tree(part);
	}
	if (!err)
		puts(part);
	return err;
}
#else
static int write_otf2(struct run *run, const char *path, struct error *error)
{
	return error_set(
		error, -ENOSYS,
		"this build has no OTF2, since version 3 was not found; install it and build again");
}
#endif

static int convert(struct run *run, enum format format, const char *path, struct error *error)
{
	int err;

	if (run->tacvar_ranks)
		return error_set(
			error, -EINVAL,
			"%s is TacVar's data, which is CSV already and has no common clock; record with perfvar run",
			run->path);
	cli_warn_of_notes(run->damage);
	if (run->simulated)
		cli_message("this run was on simulated hardware");
	if (run->region_gaps)
		cli_message("warning: a full ring has dropped some calls; see perfvar report");
	err = (format == FORMAT_CSV  ? write_csv :
	       format == FORMAT_OTF2 ? write_otf2 :
				       write_perfetto)(run, path, error);
	return err == -ENOMEM ? error_no_memory(error) : err;
}

int export_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "format", required_argument, NULL, 'f' },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	enum format format = FORMAT_CSV;
	const char *path = NULL;
	struct error error;
	struct run run;
	int option, err;

	while ((option = cli_next_option_old(argc, argv, ":o:h", options)) != -1) {
		if (option == 'h')
			cli_help_old(help);
		if (option == 'f')
			format = cli_choose("format", optarg, format_name);
		if (option == 'o')
			path = cli_path("-o");
	}
	if (argc - optind != 1)
		cli_wrong_usage("give one run folder, as made by perfvar run");

	err = run_load(&run, argv[optind], &error) ?: convert(&run, format, path, &error);
	if (err)
		cli_message("%s", error.text);
	run_free(&run);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}
