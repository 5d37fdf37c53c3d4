/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The analysis of a campaign: a verdict and two figures for each group of results, and the files
 * that hold them.
 */
#ifndef PERFVAR_CAMPAIGN_SUMMARY_H
#define PERFVAR_CAMPAIGN_SUMMARY_H

#include <stdio.h>

#include "base/staged.h"
#include "campaign/group_verdict.h"
#include "campaign/histograms.h"

#define SUMMARY_FIGURES "summary/figures"
#define SUMMARY_NAME_SIZE (2 * CAMPAIGN_NAME_SIZE + 8)

struct summary_settings {
	const char *folder, *font;
	/* Unless this is set, a cell that has failed or not run makes the analysis fail. */
	bool allows_partial;
	/* This shows which figure is being drawn. A null @format removes what it has shown. */
	void (*show_progress)(const char *format, ...) __printf(1, 2);
};

/* The results of one kernel and profile, from @first up to but without @end. Some have steps. */
struct summary_group {
	/* KERNEL_PROFILE, in characters that are safe in a path and in Markdown. */
	char name[SUMMARY_NAME_SIZE];
	const struct result *first, *end;
	struct histograms_bins bins;
	struct group_verdict verdict;
};

struct campaign_summary {
	const struct summary_settings *settings;
	struct results results;
	/* How many of the results have each outcome. */
	size_t counts[CELL_NR_OUTCOMES];
	DECLARE_ARRAY(struct summary_group, groups);
	/* The numbers in the figures, with a member for each group, as their files store them. */
	json_t *histograms, *quantiles;
};

/*
 * Reads the results, finds the verdicts and draws the figures. Free @summary also after a failure.
 */
int campaign_summary_make(struct campaign_summary *summary, const struct summary_settings *settings,
			  struct error *error);
void campaign_summary_free(struct campaign_summary *summary);

/* Writes the tables, the JSON files and REPORT.md, in place of earlier ones. */
int campaign_summary_write(const struct campaign_summary *summary, struct error *error);

/* Prints a line with each group's verdict. */
void campaign_summary_print(FILE *out, const struct campaign_summary *summary);

/* Returns the verdicts as a new reference, or null without memory. */
json_t *campaign_summary_to_json(const struct campaign_summary *summary);

/* A step of campaign_summary_make(): draws the figures of @group, and keeps their numbers. */
int campaign_draw_figures(struct campaign_summary *summary, const struct summary_group *group,
			  struct error *error);

/* A step of campaign_summary_write(): writes the CSV files of the folder "summary". */
void campaign_write_tables(struct staged_files *files, const struct results *results);

#endif /* PERFVAR_CAMPAIGN_SUMMARY_H */
