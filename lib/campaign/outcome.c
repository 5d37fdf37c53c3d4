// SPDX-License-Identifier: GPL-2.0-or-later
/* Decides whether a cell has passed, was skipped or has failed, and reads stored outcomes. */

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "analysis/summary/summary.h"
#include "base/file.h"
#include "base/text.h"
#include "campaign/cell.h"
#include "compat/tacvar/messages.h"

/* NPB prints this word if its result is wrong. */
#define NPB_WRONG_RESULT "UNSUCCESSFUL"

/* These mean that the machine or the workload cannot do what the cell asks for. */
static const char *const skip_messages[] = {
	TACVAR_SAYS_PREFIX TACVAR_SAYS_NO_COUNTERS,
	TACVAR_SAYS_PREFIX TACVAR_SAYS_NO_TIMER,
	(": " TACVAR_SAYS_ONLY_FOR),
};

const char *const cell_outcome_names[CELL_NR_OUTCOMES] = { "PASS", "SKIP", "MISSING", "FAIL" };

/*
 * Looks for the messages of NPB and of TacVar's library. A failure counts before a reason to skip,
 * since a misspelt event is a fault in the campaign and not a limit of the machine.
 */
static enum cell_outcome outcome_of_log(const char *folder, struct error *why)
{
	enum cell_outcome outcome = CELL_PASS;
	char path[PATH_MAX + sizeof(CELL_LOG)], *line = NULL;
	size_t size = 0;
	FILE *log;

	snprintf(path, sizeof(path), "%s/" CELL_LOG, folder);
	log = fopen(path, "re");
	while (log && outcome != CELL_FAIL && getline(&line, &size, log) > 0) {
		bool is_from_tacvar = strstr(line, TACVAR_SAYS_PREFIX);

		line[strcspn(line, "\n")] = '\0';
		if (strstr(line, NPB_WRONG_RESULT) ||
		    (is_from_tacvar && strstr(line, TACVAR_SAYS_UNKNOWN_EVENT)))
			outcome = error_set(why, CELL_FAIL, "%s", line + strspn(line, " "));
		for (size_t i = 0; outcome == CELL_PASS && i < ARRAY_SIZE(skip_messages); i++)
			if (is_from_tacvar && strstr(line, skip_messages[i]))
				outcome = error_set(why, CELL_SKIP, "%s",
						    strstr(line, "TACVAR_TIMER=") ?: line);
	}
	if (log)
		fclose(log);
	free(line);
	return outcome;
}

/* Checks that the run has recorded undamaged rows, and that some of its counters have counted. */
static enum cell_outcome outcome_of_rows(const char *folder, struct error *why)
{
	enum cell_outcome outcome = CELL_PASS;
	uint64_t counted = 0;
	struct summary summary;

	if (summary_load(&summary, folder, SUMMARY_SUMS, why) || !summary.regions.count)
		outcome = error_set(why, CELL_FAIL,
				    "it recorded no rows; is it linked with an adapter?");
	else if (notes_count(summary.run.damage))
		outcome = error_set(why, CELL_FAIL, "%s", notes_get(summary.run.damage, 0)->why);

	array_for_each(region, &summary.regions)
		for (size_t i = 0; i < summary.run.nr_region_events; i++)
			counted |= region->details.counters[i].value;
	if (outcome == CELL_PASS && summary.run.nr_region_events && !counted)
		outcome = error_set(why, CELL_FAIL, "every counter stayed at zero");
	if (outcome == CELL_PASS)
		*why->text = '\0';
	summary_free(&summary);
	return outcome;
}

enum cell_outcome cell_find_outcome(const char *folder, int wait_status, struct error *why)
{
	*why->text = '\0';
	if (WIFSIGNALED(wait_status))
		return error_set(why, CELL_FAIL, "it was ended by signal %d",
				 WTERMSIG(wait_status));
	if (wait_status)
		return error_set(why, CELL_FAIL, "its exit status was %d",
				 WEXITSTATUS(wait_status));
	return outcome_of_log(folder, why) ?: outcome_of_rows(folder, why);
}

enum cell_outcome cell_read_status(const char *folder, struct error *why)
{
	char text[sizeof(why->text)];

	*why->text = '\0';
	if (file_read(text, sizeof(text), "%s/" CELL_STATUS, folder))
		return CELL_MISSING;

	text[strcspn(text, "\r\n")] = '\0';
	for (enum cell_outcome outcome = 0; outcome < CELL_NR_OUTCOMES; outcome++) {
		const char *rest = text_after(text, cell_outcome_names[outcome]);

		if (rest) {
			error_set(why, 0, "%s", rest + strspn(rest, ": "));
			return outcome;
		}
	}
	return CELL_FAIL;
}

enum cell_outcome cell_read_outcome(const struct campaign *campaign, const struct cell *cell,
				    struct error *why)
{
	char folder[PATH_MAX];

	cell_folder(folder, campaign, cell);
	return cell_read_status(folder, why);
}
