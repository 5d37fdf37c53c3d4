// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Records each CPU's interrupts from /proc, for a job that has regions but no module to tell which
 * call an interrupt hit.
 */

#include "record/sampler.h"
#include "record/sources/interrupts.h"
#include "record/sources/regions/regions_source.h"

/* The file is started when the first region appears, so a job without regions pays nothing. */
static uint64_t poll_interrupts(struct source *source, uint64_t now_ns)
{
	struct interrupts *interrupts = source->state;
	struct error why;

	if (interrupts->is_wanted || !regions_need_interrupts(source->sampler))
		return LOOP_NEVER;

	interrupts->is_wanted = true;
	if (sampler_create_file(source, 0, &why))
		notes_add(source->sampler->missing, NOTE_ABSENT, "interrupts", "%s", why.text);
	else
		interrupts_start(interrupts, source->files);
	return LOOP_NEVER;
}

static void sample_interrupts(struct source *source, uint64_t now_ns)
{
	interrupts_sample(source->state, false);
}

static void stop_interrupts(struct source *source, uint64_t end_ns)
{
	interrupts_sample(source->state, true);
}

static void close_interrupts(struct source *source)
{
	interrupts_free(source->state);
}

const struct source_ops interrupts_source = {
	.state_size = sizeof(struct interrupts),
	.files = { RUN_INTERRUPTS },
	.creates_files_on_demand = true,
	.poll = poll_interrupts,
	.sample = sample_interrupts,
	.stop = stop_interrupts,
	.close = close_interrupts,
};
