// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds page faults that a program could avoid, also if it has no regions. A process must fault
 * each of its pages in once, so only the faults beyond its largest size in memory count.
 */

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "analysis/explain/region_analysis.h"

#define MIN_RUN_SHARE 0.1

/*
 * Many short processes also fault much, but each page only once, so this looks at the process that
 * has most faults. *@next is the rank's first row among the threads, and is moved past its last.
 * Returns NAN without memory.
 */
static double most_faults_of_a_process(const struct summary *summary, const struct run_rank *rank,
				       size_t *next)
{
	int event = run_find_event(&summary->run, "page-faults");
	DECLARE_ARRAY(double, sums) = { 0 };
	struct map indices = { 0 };
	double most = 0;

	event = event < 0 ? run_find_event(&summary->run, "minor-faults") : event;
	for (; *next < summary->threads.count && summary->threads.items[*next].rank == rank;
	     ++*next) {
		const struct thread_summary *thread = &summary->threads.items[*next];
		ssize_t index = map_get_number(&indices, thread->pid);
		double *sum;

		if (!thread->pid)
			continue;
		sum = index != MAP_ABSENT && sums.items ? &sums.items[index] : array_push(&sums);
		if (!sum || map_put_number(&indices, thread->pid, sum - sums.items)) {
			most = NAN;
			break;
		}
		*sum += event < 0 ? 0 : (double)thread->counts[event].value;
		most = fmax(most, *sum);
	}
	if (sums.count == 1)
		most = (double)run_rank_total(rank, "minor_faults");
	free(sums.items);
	map_free(&indices);
	return most;
}

int find_repeated_faults(struct diagnosis *diagnosis, const struct summary *summary)
{
	struct finding finding = { .pattern = PATTERN_WHOLE_RUN,
				   .cause = (enum cause)PERFVAR_NOISE_PAGE_FAULT,
				   .share = 1,
				   .is_estimate = true,
				   .rank = RUN_UNKNOWN,
				   .cpu = RUN_UNKNOWN };
	double busy_ns = (double)(summary->usage.user_ns + summary->usage.system_ns),
	       explained_ns = 0;
	struct finding *kept;
	size_t next = 0;

	array_for_each(rank, &summary->run.ranks) {
		double faults = most_faults_of_a_process(summary, rank, &next);

		if (isnan(faults))
			return -ENOMEM;
		faults -= (double)run_rank_total(rank, "library_faults");
		faults -= (double)run_rank_total(rank, "largest_rss_pages");
		finding.lost_ns += fmax(faults, 0) * summary->usage.fault_ns;
	}
	/*
	 * Threads that work side by side each lose their part, and a program that waits loses less.
	 */
	finding.run_share = finding.lost_ns /
			    fmax(busy_ns,
				 (double)summary->elapsed_ns * (double)summary->run.ranks.count);

	array_for_each(other, &diagnosis->findings)
		explained_ns += other->cause == finding.cause ? other->lost_ns : 0;
	if (!(finding.run_share >= MIN_RUN_SHARE) || explained_ns > finding.lost_ns / 2)
		return 0;

	kept = array_push(&diagnosis->findings);
	if (!kept)
		return -ENOMEM;
	*kept = finding;
	return 0;
}
