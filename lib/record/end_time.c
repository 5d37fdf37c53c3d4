// SPDX-License-Identifier: GPL-2.0-or-later
/* Finds the command's true end in perf's exit records, and says how uncertain it is. */

#include <sys/param.h>

#include "record/end_time.h"
#include "runtime/core/system_clock.h"

/* An uncertainty of less than one part in this many of the run is not mentioned. */
#define NEGLIGIBLE_SHARE 100
/*
 * Only a larger uncertainty marks the run as incomplete, since a job with thousands of threads
 * keeps the recorder busy for a while.
 */
#define LOSS_ABOVE_NS (250 * NS_PER_MS)

static void note_doubt(struct sampler *sampler, const char *what, const char *effect,
		       uint64_t doubt_ns)
{
	notes_set(
		sampler->missing, doubt_ns > LOSS_ABOVE_NS ? NOTE_LOSS : NOTE_ABSENT, what,
		"perfvar was stopped or stalled when the command ended, so %s up to %.3g s too much; fix: record again, with a core free for perfvar",
		effect, (double)doubt_ns / NS_PER_S);
}

/* Such a source goes on counting after the command has ended. */
static bool has_per_node_source(const struct sampler *sampler)
{
	array_for_each(source, &sampler->sources)
		if (source->is_in_use && source->ops->is_per_node)
			return true;
	return false;
}

uint64_t end_time_find(struct sampler *sampler, uint64_t start_ns, uint64_t now_ns)
{
	uint64_t allowed_ns = MAX(TARGET_MAX_DELAY_NS, (now_ns - start_ns) / NEGLIGIBLE_SHARE);
	const struct target *target = sampler->target;
	uint64_t exit_ns;

	if (now_ns - target->running_ns <= allowed_ns)
		return now_ns;

	exit_ns = task_events_exit_ns(&target->task_events, target->tree.root);
	if (exit_ns)
		exit_ns += perfvar_namespace_offset_ns();
	if (exit_ns < start_ns || exit_ns > now_ns) {
		note_doubt(sampler, "the time at which the command ended",
			   "the elapsed time may be", now_ns - target->running_ns);
		return now_ns;
	}

	/* The kernel writes the exit record before it has freed the process's memory. */
	exit_ns = MAX(exit_ns, target->running_ns);
	if (now_ns - exit_ns > allowed_ns && has_per_node_source(sampler))
		note_doubt(sampler, "energy and metrics at the command's end", "they cover",
			   now_ns - exit_ns);
	return exit_ns;
}
