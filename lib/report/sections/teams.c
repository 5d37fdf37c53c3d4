// SPDX-License-Identifier: GPL-2.0-or-later
/* The imbalance between threads in each OpenMP construct, and each thread's work and wait. */

#include <inttypes.h>
#include <stdlib.h>

#include "report/sections/sections.h"

#define MAX_CONSTRUCT_ROWS 10
#define MAX_THREAD_ROWS 8

struct thread_name {
	char text[64];
};

static struct thread_name name_thread(const struct team_thread *thread)
{
	struct thread_name name;

	snprintf(name.text, sizeof(name.text),
		 thread->rank->number == RUN_UNKNOWN ? "thread %u" : "thread %u of rank %d",
		 thread->tid, thread->rank->number);
	return name;
}

static double waiting_share(const struct team_thread *sums)
{
	double wait_ns = (double)(sums->inner_wait_ns + sums->closing_wait_ns);

	return wait_ns / (wait_ns + (double)(sums->start_delay_ns + sums->work_ns));
}

static void write_sums(struct document *document, const struct team_thread *sums, bool is_shown)
{
	document_cell(document, "start_delay_ns", is_shown ? "start delay" : NULL,
		      value_whole(sums->start_delay_ns, UNIT_NS));
	document_cell(document, "work_ns", is_shown ? "work" : NULL,
		      value_whole(sums->work_ns, UNIT_NS));
	document_cell(document, "inner_wait_ns", is_shown ? "inner barriers" : NULL,
		      value_minor_if(!sums->inner_wait_ns,
				     value_whole(sums->inner_wait_ns, UNIT_NS)));
	document_cell(document, "closing_wait_ns", is_shown ? "closing barrier" : NULL,
		      value_whole(sums->closing_wait_ns, UNIT_NS));
}

static void write_thread_list(struct document *document, const struct team_balance *team)
{
	document_json(document, "each", NULL);
	array_for_each(thread, &team->threads) {
		document_enter_item(document, "each", thread - team->threads.items);
		document_member(document, "rank", value_of_rank(thread->rank->number));
		document_member(document, "pid", value_whole(thread->pid, UNIT_PLAIN));
		document_member(document, "tid", value_whole(thread->tid, UNIT_PLAIN));
		write_sums(document, thread, false);
		document_member(document, "times_late",
				value_whole(thread->times_late, UNIT_PLAIN));
		document_leave(document);
	}
}

static void write_team(struct document *document, const struct team_balance *team)
{
	document_cell(document, "size", "threads", value_whole(team->nr_threads, UNIT_PLAIN));
	document_member(document, "calls", value_whole(team->nr_calls, UNIT_PLAIN));
	document_cell(document, "steps", "steps", value_whole(team->nr_steps, UNIT_PLAIN));
	document_cell(document, "imbalance", "imbalance",
		      value_real(team->longest_ns / team->mean_ns - 1, UNIT_SHARE));
	document_cell(document, "lost_ns", "lost", value_rounded(team_lost_ns(team), UNIT_NS));
	document_cell(document, NULL, "waiting",
		      value_real(waiting_share(&team->total), UNIT_SHARE));
	document_text_cell(document, "most often late", "%s (%" PRIu64 ")",
			   name_thread(&team->late).text, team->late.times_late);
	document_member(document, "late_rank", value_of_rank(team->late.rank->number));
	document_member(document, "late_tid", value_whole(team->late.tid, UNIT_PLAIN));
	write_sums(document, &team->total, false);
	write_thread_list(document, team);
}

/* A construct that has a balance comes before all that have none. */
static uint64_t weigh_team(const struct summary *summary, size_t index)
{
	const struct team_balance *team = &summary->teams.items[index];

	return team->late.rank ? 1 + (uint64_t)fmax(team_lost_ns(team), 0) : 0;
}

static void write_constructs(const struct report *report, struct document *document,
			     const struct selection *chosen)
{
	const struct summary *summary = report->summary;
	size_t nr_left_out = 0;

	for (size_t i = 0; i < summary->teams.count; i++)
		nr_left_out += weigh_team(summary, i) != 0;
	document_table(document, "Balance across threads");
	array_for_each(index, chosen) {
		const struct team_balance *team = &summary->teams.items[*index];

		if (!weigh_team(summary, *index))
			break;
		begin_region_row(report, document, team->region, "Across threads");
		document_enter(document, "threads");
		write_team(document, team);
		document_leave(document);
		nr_left_out--;
	}
	if (nr_left_out)
		document_footnote(
			document,
			"The constructs that lose less time are left out (%zu); --all lists them.",
			nr_left_out);
	document_end_table(document);
}

static uint64_t work_of(const struct team_balance *team, size_t index)
{
	return team->threads.items[index].work_ns;
}

static int busiest_first(const void *left, const void *right, void *team)
{
	size_t a = *(const size_t *)left, b = *(const size_t *)right;

	if (work_of(team, a) != work_of(team, b))
		return work_of(team, a) > work_of(team, b) ? -1 : 1;
	return (a > b) - (a < b);
}

/* Of a large team, the threads with the most work and those with the least are shown. */
static void write_threads_of(const struct report *report, struct document *document,
			     struct team_balance *team)
{
	const char *label = report->summary->regions.items[team->region].label;
	size_t count = team->threads.count,
	       limit = report_row_limit(report, document, MAX_THREAD_ROWS);
	size_t *order = calloc(count + 1, sizeof(*order));

	if (!order) {
		document_fail(document, -ENOMEM, NULL);
		return;
	}
	for (size_t i = 0; i < count; i++)
		order[i] = i;
	qsort_r(order, count, sizeof(*order), busiest_first, team);

	document_table(document, "Work and waiting of each thread");
	for (size_t i = 0; i < count; i++) {
		const struct team_thread *thread = &team->threads.items[order[i]];
		struct thread_name name = name_thread(thread);
		struct value value = value_text(name.text);

		if (i >= limit / 2 && count - i > limit / 2)
			continue;
		value.indent = 1;
		document_row(document, NULL, 0);
		document_cell(document, NULL, label, value);
		write_sums(document, thread, true);
		document_cell(document, NULL, "waiting",
			      value_real(waiting_share(thread), UNIT_SHARE));
	}
	if (count > limit)
		document_footnote(
			document,
			"Threads between the busiest and the idlest are left out (%zu); --all lists them.",
			count - limit);
	document_end_table(document);
	free(order);
}

static void explain_omissions(const struct summary *summary, struct document *document)
{
	uint64_t nr_overlapping = 0;
	bool lacks_rows = false;

	array_for_each(team, &summary->teams) {
		nr_overlapping += team->nr_overlapping;
		lacks_rows |= team->lacks_rows;
	}
	if (nr_overlapping || lacks_rows)
		document_gap(document);
	if (nr_overlapping)
		document_paragraph(
			document, PARAGRAPH_PLAIN,
			"The balance across threads leaves out %" PRIu64
			" calls in which several teams ran one construct at once, since their threads cannot be told apart.",
			nr_overlapping);
	if (lacks_rows)
		document_paragraph(
			document, PARAGRAPH_PLAIN,
			"The balance across threads leaves out the constructs whose calls were not all recorded; fix: record without --every, or with a larger --ring-rows.");
}

void write_teams(const struct report *report, struct document *document)
{
	struct summary *summary = report->summary;
	struct selection chosen =
		select_heaviest(summary, document, summary->teams.count,
				report_row_limit(report, document, MAX_CONSTRUCT_ROWS), true,
				weigh_team);

	for (size_t i = 0; i < summary->regions.count; i++) {
		document_enter_item(document, "regions", i);
		document_json(document, "threads", NULL);
		document_leave(document);
	}
	write_constructs(report, document, &chosen);
	for (size_t i = 0; i < chosen.count && (!i || report->settings->lists_all); i++)
		write_threads_of(report, document, &summary->teams.items[chosen.items[i]]);
	explain_omissions(summary, document);
	free(chosen.items);
}
