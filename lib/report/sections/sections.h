/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The sections of a run's report, and what they share. report.c lists them in order. */
#ifndef PERFVAR_REPORT_SECTIONS_SECTIONS_H
#define PERFVAR_REPORT_SECTIONS_SECTIONS_H

#include "report/report.h"

#define SIMULATED_NOTE "simulated hardware: no figure here describes a real machine"

/* The entries of a list that a document has room for. */
struct selection {
	/* The indices of the chosen entries. If all are chosen, text keeps their order. */
	size_t *items;
	size_t count;
	size_t nr_left_out;
};

struct report {
	struct summary *summary;
	const struct diagnosis *diagnosis;
	const struct report_settings *settings;
	/* All tables of regions show the same ones. */
	struct selection regions;
};

void write_heading(const struct report *report, struct document *document);
void write_step(const struct report *report, struct document *document);
void write_findings(const struct report *report, struct document *document);
void write_slowest_calls(const struct report *report, struct document *document);
void write_threads(const struct report *report, struct document *document);
void write_energy(const struct report *report, struct document *document);
void write_metrics(const struct report *report, struct document *document);
void write_dvfs(const struct report *report, struct document *document);
void write_region_times(const struct report *report, struct document *document);
void write_nesting(const struct report *report, struct document *document);
void write_region_causes(const struct report *report, struct document *document);
void write_balance(const struct report *report, struct document *document);
void write_teams(const struct report *report, struct document *document);
void write_timing(const struct report *report, struct document *document);
void write_region_noise(const struct report *report, struct document *document);
void write_region_counts(const struct report *report, struct document *document);
void write_region_energy(const struct report *report, struct document *document);
void write_figures(const struct report *report, struct document *document);

/* Adds the one figure that is the best evidence for the finding with that @number. */
void write_finding_figure(const struct report *report, struct document *document,
			  const struct finding *finding, size_t number);

/* Adds the slowdown and the verdict on the budget to the table of write_dvfs(). */
void write_budget(struct document *document, const struct dvfs_summary *dvfs);

/* Returns how many rows of a list the document takes, if text takes @in_text. */
size_t report_row_limit(const struct report *report, const struct document *document,
			size_t in_text);

/*
 * Chooses the @limit heaviest of @total entries. With @always_sorts they are in order of weight
 * even if all are chosen. The caller frees the items. Without memory, the document fails.
 */
struct selection select_heaviest(const struct summary *summary, struct document *document,
				 size_t total, size_t limit, bool always_sorts,
				 uint64_t (*weigh)(const struct summary *summary, size_t index));

uint64_t weigh_region(const struct summary *summary, size_t index);

/* Chooses the @limit regions with the most time, and up to half as many with the most own time. */
struct selection select_regions(const struct summary *summary, struct document *document,
				size_t limit);

/* Adds a footnote on the @count rows that a table leaves out, if any. @noun is in the singular. */
void note_left_out(struct document *document, size_t count, const char *noun);

/*
 * Returns the heading of a column of regions. A table in text has no title, so there the heading
 * @in_text says what the table is about.
 */
const char *region_heading(const struct document *document, const char *in_text);

/* Starts the row of the region @index with its name, under @heading, and returns the region. */
const struct region_summary *begin_region_row(const struct report *report,
					      struct document *document, size_t index,
					      const char *heading);

/* Writes a cell for each of @events, and in JSON the members "counters" and "coverage". */
void write_count_cells(struct document *document, const struct run_event *events,
		       const struct count *counts, size_t nr_events);

/* Writes the words of a command as a shell would take them, cut to @size. Returns @line. */
char *command_to_text(char *line, size_t size, const json_t *words);

/* Returns a rank's number, which is missing outside a job. */
static inline struct value value_of_rank(int number)
{
	return value_if(number != RUN_UNKNOWN, value_whole(number, UNIT_PLAIN));
}

#endif /* PERFVAR_REPORT_SECTIONS_SECTIONS_H */
