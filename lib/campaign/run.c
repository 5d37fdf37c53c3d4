// SPDX-License-Identifier: GPL-2.0-or-later
/* Runs a campaign's cells, or those of its pretest, one after another, and lists their outcomes. */

#include <errno.h>
#include <stdlib.h>

#include "base/file.h"
#include "base/staged.h"
#include "base/text.h"
#include "campaign/run.h"

static int run_cells(const struct campaign *campaign, const struct cell *cells, size_t count,
		     const struct campaign_console *console, size_t counts[CELL_NR_OUTCOMES],
		     struct error *error)
{
	for (size_t i = 0; i < count; i++) {
		const struct cell *cell = &cells[i];
		const char *profile = json_get_text(cell->profile, "name", "");
		char shown[TEXT_ESCAPED_SIZE(sizeof(error->text))];
		struct error why;
		enum cell_outcome outcome = cell_read_outcome(campaign, cell, &why);

		if (outcome == CELL_MISSING) {
			int err;

			console->show_progress("%zu of %zu: %s_%s/%s", i + 1, count, cell->timer,
					       profile, cell->kernel);
			err = cell_run(campaign, cell, error);
			console->show_progress(NULL);
			if (err)
				return err;

			outcome = cell_read_outcome(campaign, cell, &why);
			fprintf(console->out, "%zu/%zu %s %s_%s/%s r%u%s%s\n", i + 1, count,
				cell_outcome_names[outcome], cell->timer, profile, cell->kernel,
				cell->repeat, *why.text ? ": " : "", text_escape(shown, why.text));
			fflush(console->out);
		}
		counts[outcome]++;
	}
	fprintf(console->out, "%zu passed, %zu skipped, %zu failed\n", counts[CELL_PASS],
		counts[CELL_SKIP], counts[CELL_FAIL]);
	if (!counts[CELL_FAIL])
		return 0;
	return error_set(error, -EIO,
			 "some runs have failed; see the " CELL_LOG " in their folders, under %s",
			 campaign->folder);
}

int campaign_run_cells(const struct campaign *campaign, const struct cell *cells, size_t count,
		       const struct campaign_console *console, struct error *error)
{
	size_t counts[CELL_NR_OUTCOMES] = { 0 };

	return run_cells(campaign, cells, count, console, counts, error);
}

int campaign_pretest(const struct campaign *campaign, const struct campaign_console *console,
		     struct error *error)
{
	size_t counts[CELL_NR_OUTCOMES] = { 0 };
	char folder[PATH_MAX];
	struct staged_files files = { .folder = folder };
	struct cells cells = { 0 };
	struct error ignored;
	FILE *out;
	int err;

	/* A pretest must show the machine's present state, so it never resumes an earlier one. */
	snprintf(folder, sizeof(folder), "%s/" CAMPAIGN_PRETEST, campaign->folder);
	file_remove_tree(folder);
	if (cells_plan(&cells, campaign, true))
		return error_no_memory(error);

	err = run_cells(campaign, cells.list.items, cells.list.count, console, counts, error);
	free(cells.list.items);
	if (!err && !counts[CELL_PASS])
		err = error_set(error, -EIO,
				"every setting was skipped, so the pretest has failed; "
				"perfvar doctor shows what this machine can measure");

	out = staged_open(&files, CELL_STATUS);
	if (out)
		fprintf(out, "%s\n", cell_outcome_names[err ? CELL_FAIL : CELL_PASS]);
	out = staged_open(&files, CAMPAIGN_DIGEST);
	if (out)
		fprintf(out, "%s\n", campaign->digest);
	return staged_finish(&files, 0, err ? &ignored : error) ?: err;
}
