// SPDX-License-Identifier: GPL-2.0-or-later

#include <sys/param.h>

#include "base/notes.h"
#include "record/end_time.h"

/* A doubt about less than one part in this many of the run is not mentioned. */
#define NEGLIGIBLE_SHARE 100
/* A job with thousands of threads keeps us busy for a while, which does not spoil its run. */
#define SPOILING_DOUBT_NS (250 * NS_PER_MS)

static void note_doubt(struct sampler *sampler, const char *what, const char *effect,
		       uint64_t doubt_ns)
{
	notes_set(
		sampler->missing, doubt_ns > SPOILING_DOUBT_NS ? NOTE_LOSS : NOTE_ABSENT, what,
		"perfvar was stopped or stalled when the command ended, so %s up to %.3g s too much; fix: record again, with a core free for perfvar",
		effect, (double)doubt_ns / NS_PER_S);
}

uint64_t end_time_find(struct sampler *sampler, uint64_t start_ns, uint64_t running_ns,
		       uint64_t now_ns)
{
	uint64_t allowed_ns = MAX(END_TIME_MAX_DELAY_NS, (now_ns - start_ns) / NEGLIGIBLE_SHARE),
		 exit_ns;

	if (now_ns - running_ns <= allowed_ns)
		return now_ns;

	exit_ns = task_events_exit_ns(&sampler->counters.task_events, sampler->counters.tree->root);
	if (exit_ns)
		exit_ns += sampler->collector.context.namespace_offset_ns;
	if (exit_ns < start_ns || exit_ns > now_ns) {
		note_doubt(sampler, "the time at which the command ended",
			   "the elapsed time may be", now_ns - running_ns);
		return now_ns;
	}

	/* The kernel writes that record before it has freed the process's memory. */
	exit_ns = MAX(exit_ns, running_ns);
	if (now_ns - exit_ns > allowed_ns && (sampler->energy.source || sampler->metrics.output))
		note_doubt(sampler, "energy and metrics at the command's end", "they cover",
			   now_ns - exit_ns);
	return exit_ns;
}
