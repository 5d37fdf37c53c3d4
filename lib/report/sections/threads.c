// SPDX-License-Identifier: GPL-2.0-or-later
/* Each thread's counts, and the run's totals. */

#include <stdlib.h>

#include "report/sections/sections.h"

#define MAX_THREAD_ROWS 10

/* A thread's weight is its CPU time if the run has that, and otherwise its first count. */
static uint64_t weigh_thread(const struct summary *summary, size_t index)
{
	size_t event = summary->run.nr_events ? summary->run.nr_events - 1 : 0;

	while (event && !summary->run.events[event].is_time)
		event--;
	return summary->threads.items[index].counts[event].value;
}

static void write_thread(const struct run *run, struct document *document,
			 const struct thread_summary *thread, const char *rank_heading)
{
	document_member(document, "pid",
			value_if(thread->tid, value_whole(thread->pid, UNIT_PLAIN)));
	document_cell(document, "name", "Thread",
		      value_shown_as(*thread->name ? NULL : "?", value_text(thread->name)));
	document_cell(document, "rank", rank_heading, value_of_rank(thread->rank->number));
	document_cell(document, "tid", "tid",
		      value_if(thread->tid, value_whole(thread->tid, UNIT_PLAIN)));
	document_member(document, "host", value_text(thread->rank->host));
	write_count_cells(document, run->events, thread->counts, run->nr_events);
}

void write_threads(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	const struct run *run = &summary->run;
	const char *rank_heading = run->ranks.items->number == RUN_UNKNOWN ? NULL : "rank";
	struct selection shown =
		select_heaviest(summary, document, summary->threads.count,
				report_row_limit(report, document, MAX_THREAD_ROWS), false,
				weigh_thread);

	document_json(document, "threads", json_array());
	document_table(document, summary->threads.count && run->nr_events ? "Threads" : NULL);
	note_left_out(document, shown.nr_left_out, "smaller row");
	if (shown.nr_left_out)
		document_footnote(document, "The total includes all rows.");
	array_for_each(index, &shown) {
		document_row(document, "threads", *index);
		write_thread(run, document, &summary->threads.items[*index], rank_heading);
	}
	free(shown.items);

	document_row(document, NULL, 0);
	document_cell(document, NULL, "Thread", value_total("total"));
	document_cell(document, NULL, rank_heading, value_text(""));
	document_cell(document, NULL, "tid", value_text(""));
	document_enter(document, "totals");
	write_count_cells(document, run->events, summary->totals, run->nr_events);
	document_leave(document);
	document_end_table(document);
}
