// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes the rows of delays.csv. Short delays that follow each other closely share a row. */

#include "record/sources/delays/delays.h"

/* A delay below the first length is short. A row that is below the second is left out. */
#define SHORT_NS (100 * NS_PER_US)
#define MIN_LOST_NS (20 * NS_PER_US)
/* A row of short delays ends at a pause or at a length, so that it still tells which calls lost. */
#define MAX_PAUSE_NS (500 * NS_PER_US)
#define MAX_SUM_NS (5 * NS_PER_MS)
/* Tasks and files can make up names without end. */
#define MAX_NAMES 65536

const char *delays_name(struct delays *delays, const char *name)
{
	if (!*name ||
	    (map_count(&delays->names) == MAX_NAMES && map_get(&delays->names, name) == MAP_ABSENT))
		return NULL;
	return map_intern(&delays->names, name);
}

static void write_row(struct output *output, const struct delay *delay)
{
	const char *const texts[] = { delay_kind_names[delay->kind],
				      delay_evidence_names[delay->evidence], delay->name,
				      delay->detail, delay->waker };

	if (delay->lost_ns < MIN_LOST_NS)
		return;
	output_number(output, delay->begin_ns);
	output_cell(output, delay->end_ns);
	output_cell(output, delay->lost_ns);
	output_cell_if(output, delay->tid, delay->tid);
	output_cell(output, delay->cpu);
	for (size_t i = 0; i < ARRAY_SIZE(texts); i++) {
		output_text(output, ",");
		output_quoted(output, texts[i] ?: "", false);
	}
	output_cell_if(output, delay->culprit_pid, delay->culprit_pid);
	output_cell_if(output, delay->culprit_tid, delay->culprit_tid);
	output_end_row(output);
}

/* Equal names have one address, since each is a constant or comes from delays_name(). */
static bool is_alike(const struct delay *a, const struct delay *b)
{
	return a->kind == b->kind && a->name == b->name && a->detail == b->detail &&
	       a->waker == b->waker && a->culprit_tid == b->culprit_tid && a->cpu == b->cpu &&
	       a->evidence == b->evidence;
}

void delays_log(struct delays *delays, struct delayed_thread *thread, const struct delay *delay)
{
	struct delay *sum;

	if (!thread || delay->lost_ns >= SHORT_NS) {
		write_row(delays->output, delay);
		return;
	}

	sum = thread->sums;
	for (struct delay *at = sum; at < thread->sums + DELAYS_MAX_SUMS; at++) {
		if (is_alike(at, delay)) {
			sum = at;
			break;
		}
		sum = at->end_ns < sum->end_ns ? at : sum;
	}
	if (is_alike(sum, delay) && delay->begin_ns - sum->end_ns < MAX_PAUSE_NS &&
	    delay->end_ns - sum->begin_ns < MAX_SUM_NS) {
		sum->end_ns = delay->end_ns;
		sum->lost_ns += delay->lost_ns;
	} else {
		write_row(delays->output, sum);
		*sum = *delay;
	}
}

void delays_log_sums(struct delays *delays, struct delayed_thread *thread)
{
	for (size_t i = 0; i < DELAYS_MAX_SUMS; i++)
		write_row(delays->output, &thread->sums[i]);
	memset(thread->sums, 0, sizeof(thread->sums));
}
