// SPDX-License-Identifier: GPL-2.0-or-later
/* Picks the class, the ranks, the time and the table of timers out of a workload's output. */

#include <errno.h>
#include <regex.h>
#include <stdio.h>
#include <stdlib.h>

#include "campaign/npb_log.h"

/* This matches a line such as " timer 3(psinv ) : 0.1000 0.3000 0.2000". */
#define DETAIL_PATTERN "^ *timer +([0-9]+) *\\(([^)]*)\\) *:? *([0-9.]+) +([0-9.]+) +([0-9.]+)"
#define DETAIL_PARTS 6

/* Returns what follows "LABEL =" at the start of @line, or null. */
static const char *value_in(const char *line, const char *label)
{
	line += strspn(line, " ");
	if (strncmp(line, label, strlen(label)) != 0)
		return NULL;
	line += strlen(label) + strspn(line + strlen(label), " ");
	return *line == '=' ? line + 1 + strspn(line + 1, " ") : NULL;
}

static int add_detail(struct result *result, const char *line, const regmatch_t *parts)
{
	struct result_detail *detail = array_push(&result->details);
	size_t length = 0;

	if (!detail)
		return -ENOMEM;
	detail->id = (int)strtol(line + parts[1].rm_so, NULL, 10);
	for (regoff_t i = parts[2].rm_so; i < parts[2].rm_eo && length + 1 < sizeof(detail->name);
	     i++)
		if (line[i] != ' ')
			detail->name[length++] = line[i];
	detail->min_s = strtod(line + parts[3].rm_so, NULL);
	detail->max_s = strtod(line + parts[4].rm_so, NULL);
	detail->mean_s = strtod(line + parts[5].rm_so, NULL);
	return 0;
}

int npb_log_read(struct result *result, const char *folder)
{
	char path[CELL_PATH_SIZE], *line = NULL;
	regmatch_t parts[DETAIL_PARTS];
	size_t size = 0;
	regex_t detail;
	int err = 0;
	FILE *log;

	snprintf(path, sizeof(path), "%s/" CELL_LOG, folder);
	if (regcomp(&detail, DETAIL_PATTERN, REG_EXTENDED))
		return -ENOMEM;
	log = fopen(path, "re");
	while (log && !err && getline(&line, &size, log) > 0) {
		const char *time = value_in(line, "Time in seconds"),
			   *klass = value_in(line, "Class");
		const char *ranks = value_in(line, "Total processes");

		line[strcspn(line, "\r\n")] = '\0';
		if (time)
			err = sample_add(&result->times, strtod(time, NULL));
		else if (klass)
			snprintf(result->klass, sizeof(result->klass), "%.1s", klass);
		else if (ranks)
			result->nr_ranks = strtol(ranks, NULL, 10);
		else if (!regexec(&detail, line, DETAIL_PARTS, parts, 0))
			err = add_detail(result, line, parts);
	}
	if (log)
		fclose(log);
	regfree(&detail);
	free(line);
	return err;
}
