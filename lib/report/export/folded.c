// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the stacks inside slow calls and those inside typical ones, in the folded format of
 * flame-graph tools: one stack on each line, with semicolons between its functions, and a count.
 */

#include <math.h>
#include <stdlib.h>

#include "report/export/formats.h"
#include "runfile/stacks.h"

static const char
	*const speed_names[NR_SPEEDS] = { [SPEED_TYPICAL] = "typical", [SPEED_SLOW] = "slow" };

/* A sample may lie in several nested calls. It counts once, and as slow if any of them is. */
static void mark_samples(const struct timeline *timeline, const struct explanation *explanation,
			 uint8_t *speeds)
{
	array_for_each(call, &explanation->calls) {
		struct stack_range stacks = stacks_during(timeline, call->thread, call->begin_ns,
							  end_of(call));
		bool is_slow = length_of(call) > explanation->slow_ns;

		array_for_each(stack, &stacks) {
			uint8_t *speed = &speeds[stack - timeline->stacks.items];

			if (*speed != SPEED_SLOW && (is_slow || call->is_uniform))
				*speed = is_slow ? SPEED_SLOW : SPEED_TYPICAL;
		}
	}
}

int folded_stacks_count(struct folded_stacks *folded, const struct summary *summary,
			const struct diagnosis *diagnosis)
{
	const struct timeline *timeline = &diagnosis->timeline;
	uint8_t *speeds = calloc(timeline->stacks.count + 1, sizeof(*speeds));

	*folded = (struct folded_stacks){ timeline, calloc(timeline->frames.count + 1,
							   sizeof(*folded->counts)) };
	if (!speeds || !folded->counts) {
		free(speeds);
		return -ENOMEM;
	}
	for (size_t i = 0; i < diagnosis->nr_regions; i++)
		if (diagnosis->regions[i].known && diagnosis_covers(diagnosis, summary, i) &&
		    !region_is_waiting(&summary->regions.items[i]))
			mark_samples(timeline, &diagnosis->regions[i], speeds);
	array_for_each(stack, &timeline->stacks)
		folded->counts[stack->frame][speeds[stack - timeline->stacks.items]]++;
	free(speeds);
	return 0;
}

/* A semicolon in a name would start another frame. */
static void put_stack(FILE *out, const struct timeline *timeline, uint32_t frame)
{
	uint32_t path[STACK_MAX_DEPTH];
	size_t depth = 0;

	for (; frame && depth < ARRAY_SIZE(path); frame = timeline->frames.items[frame].caller)
		path[depth++] = frame;
	while (depth--) {
		for (const char *at = timeline->frames.items[path[depth]].name; *at; at++)
			fputc(*at == ';' ? ':' : *at, out);
		if (depth)
			fputc(';', out);
	}
}

void folded_stacks_write(const struct folded_stacks *folded, enum call_speed speed, bool has_root,
			 FILE *out)
{
	for (size_t i = 1; i < folded->timeline->frames.count; i++) {
		if (!folded->counts[i][speed])
			continue;
		if (has_root)
			fprintf(out, "%s;", speed_names[speed]);
		put_stack(out, folded->timeline, i);
		fprintf(out, " %u\n", folded->counts[i][speed]);
	}
}
