// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds each thread's counts and the run's totals. The last row of each running total wins. */

#include <stdio.h>
#include <sys/param.h>

#include "analysis/summary/parts.h"
#include "base/text.h"

/* Two perf events on one thread differ a little, so less than this part is not another thread. */
#define OTHER_MIN_PART 1000

struct rank_counts {
	struct accumulator accumulator;
	struct summary *summary;
	/* Where the rank's threads start among the summary's. */
	size_t first_thread;
	struct count job[RUN_MAX_EVENTS];
};

/* Escaping makes a name longer, so the name is shortened until its escaped form fits. */
static void set_name(struct thread_summary *thread, const char *name)
{
	char shortened[sizeof(thread->name)], escaped[TEXT_ESCAPED_SIZE(sizeof(thread->name))];
	size_t length = sizeof(shortened);

	do
		snprintf(shortened, length--, "%s", name);
	while (strlen(text_escape(escaped, shortened)) >= sizeof(thread->name));
	memcpy(thread->name, escaped, strlen(escaped) + 1);
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct rank_counts *counts = container_of(accumulator, struct rank_counts, accumulator);
	struct summary *summary = counts->summary;
	size_t index = counts->first_thread + item->counts.thread;
	struct thread_summary *thread;

	if (item->counts.is_job) {
		memcpy(counts->job, item->counts.values, sizeof(counts->job));
		return 0;
	}
	if (index == summary->threads.count && !array_push(&summary->threads))
		return -ENOMEM;

	thread = &summary->threads.items[index];
	*thread = (struct thread_summary){ item->rank, item->pid, item->tid };
	set_name(thread, item->counts.thread_name);
	memcpy(thread->counts, item->counts.values, sizeof(thread->counts));
	return 0;
}

static void add_count(struct count *sum, struct count count)
{
	if (!count.known)
		return;
	sum->coverage_ppm = sum->known ? MIN(sum->coverage_ppm, count.coverage_ppm) :
					 count.coverage_ppm;
	sum->value += count.value;
	sum->known = true;
}

/* Adds the rank's totals to the run's, and a row for what its threads do not account for. */
static int add_totals(const struct rank_counts *counts, const struct run_rank *rank)
{
	struct thread_summary other = { rank, .name = "other" }, *added;
	struct summary *summary = counts->summary;
	bool matters = false;

	for (size_t i = 0; i < summary->run.nr_events; i++) {
		struct count job = counts->job[i], threads = { 0 };

		for (size_t t = counts->first_thread; t < summary->threads.count; t++)
			add_count(&threads, summary->threads.items[t].counts[i]);

		/* The difference of two estimates would be mostly error. */
		if (!job.known || job.coverage_ppm < PPM ||
		    (threads.known && threads.coverage_ppm < PPM)) {
			add_count(&summary->totals[i], job.known ? job : threads);
			continue;
		}

		/* The job's row comes last, so it is behind in a file that is cut off. */
		job.value = MAX(job.value, threads.value);
		add_count(&summary->totals[i], job);
		other.counts[i] = (struct count){ job.value - threads.value, PPM, true };
		matters |= other.counts[i].value > job.value / OTHER_MIN_PART;
	}
	if (!matters)
		return 0;

	added = array_push(&summary->threads);
	if (!added)
		return -ENOMEM;
	*added = other;
	return 0;
}

int summarise_counters(struct summary *summary)
{
	int err = 0;

	array_for_each(rank, &summary->run.ranks) {
		struct rank_counts counts = { { ITEM_COUNTS, take },
					      summary,
					      summary->threads.count };

		err = err ?: summary_scan(summary, rank, &counts.accumulator);
		err = err ?: add_totals(&counts, rank);
	}
	return err;
}
