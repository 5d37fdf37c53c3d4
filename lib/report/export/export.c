// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the files of an export, and puts them in place only once they are complete. */

#include <libgen.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/staged.h"
#include "report/export/formats.h"

const char *export_format_name(unsigned int format)
{
	static const char *const names[] = { "csv", "otf2", "perfetto", "folded", NULL };

	return names[format];
}

/* Only the findings tell which calls were slow, and which function made them so. */
unsigned int export_needs(const char *path, enum export_format format)
{
	struct error ignored;
	struct run run;
	bool has_stacks;

	if (format != EXPORT_PERFETTO && format != EXPORT_FOLDED)
		return SUMMARY_SUMS;
	has_stacks = !run_open(&run, path, &ignored) && run_has_setting(&run, "stacks");
	run_close(&run);
	return has_stacks ? SUMMARY_VERDICTS : SUMMARY_SUMS;
}

static int write_csv(struct summary *summary, const char *path, FILE *out, struct error *error)
{
	struct staged_files files = { .folder = path };
	int err;

	if (!path && summary->regions.count)
		return export_calls_csv(summary, out, error);
	if (!path)
		return export_readings_csv(summary, out, error);

	out = staged_open(&files, "calls.csv");
	err = out ? export_calls_csv(summary, out, error) : 0;
	out = staged_open(&files, "readings.csv");
	if (out && !err)
		err = export_readings_csv(summary, out, error);
	return staged_finish(&files, err, error);
}

static int write_perfetto(struct summary *summary, const char *path, FILE *out, struct error *error)
{
	struct staged_files files = { 0 };

	if (path) {
		files.folder = dirname(strdupa(path));
		out = staged_open(&files, "%s", basename(strdupa(path)));
	}
	return staged_finish(&files, out ? export_perfetto(summary, out, error) : 0, error);
}

static int write_folded_files(const struct folded_stacks *folded, const char *path,
			      struct error *error)
{
	struct staged_files files = { .folder = path };
	FILE *out = staged_open(&files, "slow.folded");

	if (out)
		folded_stacks_write(folded, SPEED_SLOW, false, out);
	out = staged_open(&files, "typical.folded");
	if (out)
		folded_stacks_write(folded, SPEED_TYPICAL, false, out);
	return staged_finish(&files, 0, error);
}

static int write_folded(struct summary *summary, const char *path, FILE *out, struct error *error)
{
	struct folded_stacks folded = { 0 };
	struct diagnosis diagnosis;
	int err;

	if (!run_has_setting(&summary->run, "stacks"))
		return error_set(
			error, -EINVAL,
			"%s has no call stacks; record with perfvar explain, or with perfvar run --stacks",
			summary->run.path);
	if (!summary->regions.count)
		return error_set(
			error, -EINVAL,
			"%s has no calls, so none are slow or typical; record with perfvar explain, or add --step or --function",
			summary->run.path);

	err = diagnosis_make(&diagnosis, summary) ?:
						    folded_stacks_count(&folded, summary, &diagnosis);
	if (!summary_explain_error(summary, err, error) && path) {
		err = write_folded_files(&folded, path, error);
	} else if (!err) {
		folded_stacks_write(&folded, SPEED_SLOW, true, out);
		folded_stacks_write(&folded, SPEED_TYPICAL, true, out);
	}
	free(folded.counts);
	diagnosis_free(&diagnosis);
	return err;
}

#ifdef HAVE_OTF2
static int write_otf2(struct summary *summary, const char *path, FILE *out, struct error *error)
{
	static const char *const parts[] = { "traces", "traces.def", "traces.otf2" };
	const char *run_path = summary->run.path;
	char folder[PATH_MAX], part[2 * PATH_MAX];
	int length = (int)strlen(run_path), err;

	while (length > 1 && run_path[length - 1] == '/')
		length--;
	if (path)
		snprintf(folder, sizeof(folder), "%s", path);
	else
		snprintf(folder, sizeof(folder), "%.*s-otf2", length, run_path);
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

	err = export_otf2(summary, folder, error);
	for (size_t i = 0; err && i < ARRAY_SIZE(parts); i++) {
		snprintf(part, sizeof(part), "%s/%s", folder, parts[i]);
		file_remove_tree(part);
	}
	if (!err)
		fprintf(out, "%s\n", part);
	return err;
}
#else
static int write_otf2(struct summary *summary, const char *path, FILE *out, struct error *error)
{
	return error_set(
		error, -ENOSYS,
		"this build has no OTF2, since version 3 was not found; install it and build again");
}
#endif

int export_run(struct summary *summary, enum export_format format, const char *path, FILE *out,
	       struct error *error)
{
	if (summary->run.format->lacks_clock)
		return error_set(
			error, -EINVAL,
			"%s is TacVar's data, which is CSV already and has no common clock; record with perfvar run",
			summary->run.path);
	if (format == EXPORT_CSV)
		return write_csv(summary, path, out, error);
	if (format == EXPORT_FOLDED)
		return write_folded(summary, path, out, error);
	return (format == EXPORT_OTF2 ? write_otf2 : write_perfetto)(summary, path, out, error);
}
