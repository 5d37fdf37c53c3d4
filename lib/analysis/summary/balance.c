// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "analysis/summary/balance.h"
#include "base/json.h"
#include "runfile/mpi_regions.h"

/* 0 for the barriers at the start, 1 for those at the end, and otherwise -1. */
static int moment_of(const struct run_region *region)
{
	if (*region->name != '(')
		return -1;
	if (!strcmp(region->name, MPI_CLOCK_AT_START))
		return 0;
	return strcmp(region->name, MPI_CLOCK_AT_END) == 0 ? 1 : -1;
}

int steps_add_row(struct steps_reader *reader, struct run *run, const struct run_writer *writer,
		  struct region_row row, uint32_t tid)
{
	struct run_region *region = &run->regions.items[row.region];
	struct run_balance *balance = &region->balance;
	int moment = moment_of(region);
	struct region_row *kept;

	if (moment >= 0) {
		if (reader->own[moment].count < STEPS_MAX_BARRIERS)
			reader->own[moment].rows[reader->own[moment].count++] = row;
		return 0;
	}

	/* One thread speaks for its rank. */
	if (balance->writer != writer) {
		balance->writer = writer;
		balance->tid = tid;
		balance->next_step = 0;
		balance->nr_ranks++;
	}
	if (balance->tid != tid)
		return 0;

	kept = array_push(&reader->rows);
	if (kept)
		*kept = row;
	return kept ? 0 : -ENOMEM;
}

/* The reference's time less this writer's, at @at_ns of the latter. */
struct offset {
	uint64_t at_ns;
	double ns, error_ns;
};

static bool bound_offset(const struct barriers *own, const struct barriers *reference,
			 struct offset *offset)
{
	int64_t least = INT64_MIN, most = INT64_MAX;

	if (!own->count || own->count != reference->count)
		return false;

	for (size_t i = 0; i < own->count; i++) {
		least = MAX(least, (int64_t)(reference->rows[i].begin_ns - own->rows[i].end_ns));
		most = MIN(most, (int64_t)(reference->rows[i].end_ns - own->rows[i].begin_ns));
	}
	*offset = (struct offset){ own->rows[own->count / 2].end_ns,
				   ((double)least + (double)most) / 2,
				   fabs((double)most - (double)least) / 2 };
	return true;
}

static bool align_by_barriers(const struct steps_reader *reader, struct run_writer *writer)
{
	struct offset first, last;

	if (!bound_offset(&reader->own[0], &reader->reference[0], &first))
		return false;
	if (!bound_offset(&reader->own[1], &reader->reference[1], &last) ||
	    last.at_ns <= first.at_ns)
		last = first;

	writer->clock = (struct run_clock){
		.source = "barriers",
		.at_ns = first.at_ns,
		.offset_ns = first.ns,
		.drift = (last.ns - first.ns) / MAX((double)(last.at_ns - first.at_ns), 1),
		.error_ns = fmax(first.error_ns, last.error_ns),
	};
	/* Two ranks of a host have one clock, unless the bounds say otherwise. */
	if (!strcmp(writer->host, reader->reference_writer->host) &&
	    fabs(first.ns) <= first.error_ns)
		writer->clock = (struct run_clock){ .source = "barriers" };
	return true;
}

struct wall_clock {
	json_int_t offset_ns;
	double drift, error_ns;
};

static struct wall_clock wall_clock_of(const struct run_writer *writer)
{
	const json_t *clock = json_object_get(writer->manifest, "clock");
	const json_t *error = json_object_get(clock, "realtime_error_ns");
	const json_t *at_end = json_object_get(json_object_get(writer->manifest, "end"),
					       "realtime_offset_ns");
	struct wall_clock wall = { json_integer_value(json_object_get(clock, "realtime_offset_ns")),
				   0, json_is_integer(error) ? json_number_value(error) : NAN };

	if (at_end && writer->last_ns > writer->start_ns)
		wall.drift =
			(double)(int64_t)((uint64_t)json_integer_value(at_end) - wall.offset_ns) /
			(double)(writer->last_ns - writer->start_ns);
	return wall;
}

static void align_by_wall_clocks(const struct run_writer *reference, struct run_writer *writer)
{
	struct wall_clock ours = wall_clock_of(writer), theirs = wall_clock_of(reference);
	double offset_ns = (double)(int64_t)((uint64_t)ours.offset_ns - theirs.offset_ns);
	double apart_ns = (double)writer->start_ns + offset_ns - (double)reference->start_ns;
	bool is_near = !strcmp(writer->host, reference->host);

	writer->clock = (struct run_clock){ .source = "wall clocks" };
	/* Unless it is in another time namespace. */
	if (is_near && fabs(offset_ns) < NS_PER_MS)
		return;

	writer->clock.at_ns = writer->start_ns;
	writer->clock.offset_ns = offset_ns - theirs.drift * apart_ns;
	writer->clock.drift = ours.drift - theirs.drift;
	writer->clock.error_ns = is_near ? 0 : ours.error_ns + theirs.error_ns;
}

static int add_step(struct run *run, const struct run_writer *writer, const struct region_row *row)
{
	struct run_balance *balance = &run->regions.items[row->region].balance;
	const struct run_clock *clock = &writer->clock;
	uint64_t length_ns = row->end_ns - row->begin_ns;
	double end_ns = (double)row->end_ns + clock->offset_ns +
			clock->drift * (double)(int64_t)(row->end_ns - clock->at_ns);
	struct run_step *step;

	if (balance->next_step == balance->steps.count && !array_push(&balance->steps))
		return -ENOMEM;

	step = &balance->steps.items[balance->next_step++];
	if (!step->nr_ranks++ || end_ns > step->last_end_ns) {
		step->last_end_ns = end_ns;
		step->late_rank = writer->rank;
	}
	step->sum_ns += length_ns;
	step->max_ns = MAX(step->max_ns, length_ns);
	return 0;
}

int steps_end_writer(struct steps_reader *reader, struct run *run, struct run_writer *writer)
{
	int err = 0;

	if (!reader->reference_writer) {
		reader->reference_writer = writer;
		memcpy(reader->reference, reader->own, sizeof(reader->reference));
	}
	if (!align_by_barriers(reader, writer))
		align_by_wall_clocks(reader->reference_writer, writer);

	array_for_each(row, &reader->rows)
		err = err ?: add_step(run, writer, row);
	reader->rows.count = 0;
	reader->own[0].count = 0;
	reader->own[1].count = 0;
	return err;
}

/* Steps match only if every rank that has the region has recorded all of them. */
static void judge(struct run_region *region)
{
	struct run_balance *balance = &region->balance;
	size_t count = balance->steps.count, *tally;
	double mean_ns = 0, max_ns = 0;
	int highest = 0;

	if (balance->nr_ranks < 2 || region->dropped || !count ||
	    balance->steps.items[count - 1].nr_ranks != balance->nr_ranks) {
		balance->steps.count = 0;
		return;
	}

	array_for_each(step, &balance->steps) {
		mean_ns += (double)step->sum_ns / step->nr_ranks;
		max_ns += (double)step->max_ns;
		highest = MAX(highest, step->late_rank);
	}
	balance->imbalance = mean_ns > 0 ? max_ns / mean_ns - 1 : 0;
	balance->lost_ns = max_ns - mean_ns;

	tally = calloc((size_t)highest + 1, sizeof(*tally));
	for (size_t i = 0; tally && i < count; i++) {
		int rank = balance->steps.items[i].late_rank;

		if (++tally[rank] > balance->times_late) {
			balance->times_late = tally[rank];
			balance->late_rank = rank;
		}
	}
	free(tally);
}

void steps_finish(struct run *run)
{
	size_t kept = 0;

	array_for_each(region, &run->regions) {
		if (moment_of(region) >= 0) {
			run_region_free(region);
			continue;
		}
		judge(region);
		run->regions.items[kept++] = *region;
	}
	run->regions.count = kept;
}
