// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdio.h>
#include <stdlib.h>
#include <sys/wait.h>

#include "analysis/run.h"
#include "campaign/cell.h"

/* What the adapters say when the machine or the workload cannot do what was asked. */
static const char *const skip_messages[] = {
	"tacvar: cannot count ",
	"tacvar: cannot use the timer ",
	": it is only for ",
};

static enum cell_outcome outcome_of_log(const char *folder, struct error *why)
{
	enum cell_outcome outcome = CELL_PASS;
	char path[PATH_MAX + sizeof(CELL_LOG)], *line = NULL;
	size_t size = 0;
	FILE *log;

	snprintf(path, sizeof(path), "%s/" CELL_LOG, folder);
	log = fopen(path, "re");
	while (log && outcome != CELL_FAIL && getline(&line, &size, log) > 0) {
		line[strcspn(line, "\n")] = '\0';
		if (strstr(line, "UNSUCCESSFUL") || strstr(line, "a name is unknown"))
			outcome = error_set(why, CELL_FAIL, "%s", line + strspn(line, " "));
		for (size_t i = 0; outcome == CELL_PASS && i < ARRAY_SIZE(skip_messages); i++)
			if (strstr(line, "tacvar: ") && strstr(line, skip_messages[i]))
				outcome = error_set(why, CELL_SKIP, "%s",
						    strstr(line, "TACVAR_TIMER=") ?: line);
	}
	if (log)
		fclose(log);
	free(line);
	return outcome;
}

static enum cell_outcome outcome_of_rows(const char *folder, struct error *why)
{
	enum cell_outcome outcome = CELL_PASS;
	uint64_t counted = 0;
	struct run run;

	if (run_load(&run, folder, why) || !run.regions.count)
		outcome = error_set(why, CELL_FAIL,
				    "it recorded no rows; is it linked with an adapter?");
	else if (notes_count(run.damage))
		outcome = error_set(why, CELL_FAIL, "%s", notes_get(run.damage, 0)->why);

	array_for_each(region, &run.regions)
		for (size_t i = 0; i < run.nr_region_events; i++)
			counted |= region->counters[i].value;
	if (outcome == CELL_PASS && run.nr_region_events && !counted)
		outcome = error_set(why, CELL_FAIL, "every counter stayed at zero");
	if (outcome == CELL_PASS)
		*why->text = '\0';
	run_free(&run);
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
