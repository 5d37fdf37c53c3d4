// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Finds page faults that a program could avoid, also if it has no regions. A process must fault
 * each of its pages in once, so only the faults beyond its largest size in memory count.
 */

#include <errno.h>
#include <math.h>

#include "analysis/explain/region_analysis.h"

#define MIN_RUN_SHARE 0.1

static int find_fault_event(const struct run *run)
{
	for (size_t i = 0; i < run->nr_events; i++)
		if (!strcmp(run->events[i].name, "page-faults") ||
		    !strcmp(run->events[i].name, "minor-faults"))
			return (int)i;
	return -1;
}

/*
 * Many short processes also fault much, but each page only once, so this looks at the process that
 * has most faults. *@next is the writer's first row among the run's threads, and is moved on.
 */
static double most_faults_of_a_process(const struct run *run, size_t writer, size_t *next)
{
	json_t *sums = json_object();
	int event = find_fault_event(run);
	double most = 0;
	char pid[16];

	for (; *next < run->threads.count && run->threads.items[*next].writer == writer; ++*next) {
		const struct run_thread *thread = &run->threads.items[*next];
		double sum;

		if (!thread->pid)
			continue;
		snprintf(pid, sizeof(pid), "%u", thread->pid);
		sum = json_number_value(json_object_get(sums, pid)) +
		      (event < 0 ? 0 : (double)thread->counts[event].value);
		json_object_set_new(sums, pid, json_real(sum));
		most = fmax(most, sum);
	}
	if (json_object_size(sums) == 1)
		most = (double)run_writer_total(&run->writers.items[writer], "minor_faults");
	json_decref(sums);
	return most;
}

int find_repeated_faults(struct diagnosis *diagnosis, const struct run *run)
{
	struct finding finding = { .pattern = PATTERN_WHOLE_RUN,
				   .cause = (enum cause)PERFVAR_NOISE_PAGE_FAULT,
				   .share = 1,
				   .is_estimate = true,
				   .rank = RUN_UNKNOWN,
				   .cpu = RUN_UNKNOWN };
	double busy_ns = (double)(run->usage.user_ns + run->usage.system_ns), told_ns = 0;
	struct finding *kept;
	size_t next = 0;

	array_for_each(writer, &run->writers) {
		double faults = most_faults_of_a_process(run, writer - run->writers.items, &next);

		faults -= (double)run_writer_total(writer, "library_faults");
		faults -= (double)run_writer_total(writer, "largest_rss_pages");
		finding.lost_ns += fmax(faults, 0) * run->usage.fault_ns;
	}
	/* Threads that work side by side each lose their part, and a program that waits loses less. */
	finding.run_share = finding.lost_ns /
			    fmax(busy_ns, (double)run->elapsed_ns * (double)run->writers.count);

	array_for_each(other, &diagnosis->findings)
		told_ns += other->cause == finding.cause ? other->lost_ns : 0;
	if (!(finding.run_share >= MIN_RUN_SHARE) || told_ns > finding.lost_ns / 2)
		return 0;

	kept = array_push(&diagnosis->findings);
	if (!kept)
		return -ENOMEM;
	*kept = finding;
	return 0;
}
