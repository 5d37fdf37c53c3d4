// SPDX-License-Identifier: GPL-2.0-or-later
/* The imbalance between ranks, in all and in each region, and how the ranks' clocks were aligned. */

#include <stdlib.h>

#include "analysis/summary/rank_times.h"
#include "report/sections/sections.h"
#include "runfile/mpi_regions.h"

#define MAX_RANK_ROWS 8

static const struct step *step_of(struct summary *summary, size_t region, uint64_t number)
{
	return balance_get_step(&summary->steps, &summary->regions.items[region].balance, number);
}

static int get_late_rank(void *summary, size_t region, uint64_t number, int64_t *rank)
{
	const struct step *step = step_of(summary, region, number);

	if (!step)
		return -errno;
	*rank = step->late_rank;
	return 0;
}

static int get_lost_ns(void *summary, size_t region, uint64_t number, int64_t *ns)
{
	const struct step *step = step_of(summary, region, number);

	if (!step)
		return -errno;
	*ns = (int64_t)(step->max_ns - step->sum_ns / step->nr_ranks);
	return 0;
}

static void write_steps(struct summary *summary, struct document *document, size_t region)
{
	const struct balance *balance = &summary->regions.items[region].balance;
	char late[64];

	snprintf(late, sizeof(late), "rank %d (%zu)", balance->late_rank, balance->times_late);
	document_cell(document, NULL, "steps", value_whole(balance->nr_steps, UNIT_PLAIN));
	document_cell(document, "imbalance", "imbalance",
		      value_real(balance->imbalance, UNIT_SHARE));
	document_cell(document, "lost_ns", "lost", value_rounded(balance->lost_ns, UNIT_NS));
	document_cell(document, "late_rank", "most often late",
		      value_shown_as(late, value_of_rank(balance->late_rank)));
	document_series(document, "late_ranks",
			(struct document_series){ balance->nr_steps, get_late_rank, summary,
						  region });
	document_series(document, "step_lost_ns",
			(struct document_series){ balance->nr_steps, get_lost_ns, summary,
						  region });
}

/* JSON has each rank's clock. People are told only of the one that is least certain. */
static void write_clocks(const struct run *run, struct document *document)
{
	const char *source = NULL;
	double error_ns = 0;
	size_t count = 0;

	document_json(document, "clocks", json_array());
	array_for_each(rank, &run->ranks) {
		const struct run_clock *clock = &rank->clock;

		if (!clock->source)
			continue;
		document_enter_item(document, "clocks", count++);
		document_member(document, "rank", value_of_rank(rank->number));
		document_member(document, "host", value_text(rank->host));
		document_member(document, "source", value_text(clock->source));
		document_member(document, "offset_ns", value_rounded(clock->offset_ns, UNIT_NS));
		document_member(document, "drift_ppm", value_real(clock->drift * PPM, UNIT_PLAIN));
		document_member(document, "error_ns", value_rounded(clock->error_ns, UNIT_NS));
		document_leave(document);
		if (!isnan(error_ns) && !(clock->error_ns <= error_ns)) {
			error_ns = clock->error_ns;
			source = clock->source;
		}
	}

	if (isnan(error_ns))
		document_footnote(
			document,
			"The hosts' clocks are not known to agree, so the late rank may be wrong. Record with --mpi to align the clocks at barriers.");
	else if (source)
		document_footnote(document, "The hosts' times were aligned by %s, to within %s.",
				  source, format_time(error_ns).text);
}

static void write_rank_time(struct document *document, const struct rank_time *time, size_t index)
{
	document_row(document, "ranks", index);
	document_cell(document, "rank", "Rank", value_of_rank(time->rank));
	document_cell(document, "computing_ns", "computing",
		      value_whole(time->computing_ns, UNIT_NS));
	document_cell(document, "waiting_ns", "in MPI", value_whole(time->waiting_ns, UNIT_NS));
	document_cell(document, NULL, "share in MPI",
		      value_real((double)time->waiting_ns /
					 (double)(time->computing_ns + time->waiting_ns),
				 UNIT_SHARE));
}

static void write_rank_times(const struct report *report, struct document *document,
			     const struct rank_times *times)
{
	bool shows_all = times->ranks.count <= report_row_limit(report, document, MAX_RANK_ROWS);

	document_enter(document, "mpi");
	document_member(document, "imbalance", value_real(times->imbalance, UNIT_SHARE));
	document_member(document, "lost_ns", value_rounded(times->lost_ns, UNIT_NS));
	document_json(document, "ranks", json_array());
	document_table(document, "Computing and waiting");
	array_for_each(time, &times->ranks)
		if (shows_all || time == times->most || time == times->least)
			write_rank_time(document, time, time - times->ranks.items);

	document_footnote(document,
			  "The imbalance is %s: rank %d computes %s longer than the mean rank.",
			  format_in_unit(times->imbalance, UNIT_SHARE).text, times->most->rank,
			  format_time(times->lost_ns).text);
	if (!shows_all)
		document_footnote(
			document,
			"Only the ranks that compute the most and the least are shown; --all lists all %zu ranks.",
			times->ranks.count);
	document_end_table(document);
	document_leave(document);
}

static void write_mpi(const struct report *report, struct document *document)
{
	struct rank_times times;
	struct error error;
	int err = rank_times_load(&times, report->summary);

	document_json(document, "mpi", NULL);
	if (err)
		document_fail(document, summary_explain_error(report->summary, err, &error),
			      &error);
	if (times.ranks.count)
		write_rank_times(report, document, &times);
	if (times.lacks_rows) {
		document_gap(document);
		document_paragraph(
			document, PARAGRAPH_PLAIN,
			"The time that each rank spent computing and waiting is not known, since some calls were not recorded.");
	}
	free(times.ranks.items);
}

void write_balance(const struct report *report, struct document *document)
{
	write_mpi(report, document);
	document_table(document, report->regions.count ? "Balance across ranks" : NULL);
	write_clocks(&report->summary->run, document);
	array_for_each(index, &report->regions) {
		const struct region_summary *region = begin_region_row(report, document, *index,
								       "Across ranks");

		document_json(document, "ranks", NULL);
		/* A rank that waits for long is early, and not late. */
		if (!region->balance.nr_steps ||
		    mpi_region_kind(region->name) == MPI_REGION_WAITING)
			continue;
		document_enter(document, "ranks");
		write_steps(report->summary, document, *index);
		document_leave(document);
	}
	document_end_table(document);
}
