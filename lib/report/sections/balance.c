// SPDX-License-Identifier: GPL-2.0-or-later
/* The imbalance between ranks in each region, and how the ranks' clocks were aligned. */

#include "base/text.h"
#include "report/sections/sections.h"
#include "runfile/mpi_regions.h"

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
			"The hosts' wall clocks are not known to agree; --mpi aligns them by barriers.");
	else if (source)
		document_footnote(document, "Clocks are aligned by %s, to within %s.", source,
				  format_time(error_ns).text);
}

void write_balance(const struct report *report, struct document *document)
{
	document_table(document, report->regions.count ? "Balance across ranks" : NULL);
	write_clocks(&report->summary->run, document);
	array_for_each(index, &report->regions) {
		const struct region_summary *region = begin_region_row(report, document, *index,
								       "Across ranks");

		document_json(document, "ranks", NULL);
		/* All ranks leave a collective together, so none is late from it. */
		if (!region->balance.nr_steps ||
		    text_after(region->name, MPI_WAITING_PREFIX "MPI_"))
			continue;
		document_enter(document, "ranks");
		write_steps(report->summary, document, *index);
		document_leave(document);
	}
	document_end_table(document);
}
