// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes regions.bin, which holds the calls of every thread, and the names of their regions. */

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/text.h"
#include "runfile/mpi_regions.h"
#include "runfile/read/block_reader.h"
#include "runfile/read/file.h"

/* A batch with its details fits the processor's first cache. */
#define BATCH_CALLS 256
#define BATCH_DETAILS (8 * ROW_MAX_DETAILS)

/* A backward scan takes the file in pieces of about this size, and keeps 8 bytes for each. */
#define PIECE_SIZE (256U << 10)

/* Each end of a call comes up to one period after the snapshot of energy that it reads. */
#define MIN_ENERGY_PERIODS 2

/* What a region's id in the file stands for, if that is not a region of the run. */
enum special_id {
	ID_UNNAMED = -1,
	ID_HIDDEN = -2,
	ID_FIRST_BARRIER = -3,
	ID_LAST_BARRIER = -4,
};

struct regions_file {
	struct run_file file;
	/* For each id in the file, its index in run.regions or an enum special_id. */
	DECLARE_ARRAY(ssize_t, ids);
	/* The range of the times at which blocks end, and the sum of the blocks' checksums. */
	uint64_t earliest_ns, latest_ns;
	uint32_t checksum;

	const struct block_header *block;
	struct call calls[BATCH_CALLS];
	struct row_detail details[BATCH_DETAILS];
	size_t nr_details;

	/*
	 * In a backward scan: copies of one piece's blocks, where each starts, and one block's
	 * calls.
	 */
	DECLARE_ARRAY(char, piece);
	DECLARE_ARRAY(size_t, block_starts);
	struct call *block_calls;
};

static int get_region_event(struct run *run, const json_t *description)
{
	const char *name = json_get_text(description, "name", "?");
	struct run_event *event;

	for (size_t i = 0; i < run->nr_region_events; i++)
		if (!strncmp(run->region_events[i].name, name, sizeof(event->name) - 1))
			return (int)i;
	if (run->nr_region_events == ARRAY_SIZE(run->region_events))
		return -1;

	event = &run->region_events[run->nr_region_events];
	snprintf(event->name, sizeof(event->name), "%s", name);
	event->is_time = json_is_true(json_object_get(description, "is_time"));
	return (int)run->nr_region_events++;
}

static void read_layout(struct run *run, struct run_rank *rank)
{
	const json_t *rows = json_object_get(rank->manifest, "rows");
	const json_t *events = json_object_get(rows, "events");
	json_int_t period_ns = json_integer_value(json_object_get(rows, "energy_period_ns"));
	struct detail_layout *layout = &rank->details;

	layout->noise_counted = noise_mask_from_json(json_object_get(rows, "noise_counted"));
	layout->noise_timed = noise_mask_from_json(json_object_get(rows, "noise_timed"));
	layout->infers_migration = !(layout->noise_counted & NOISE_BIT(MIGRATION)) &&
				   run_source(rank->manifest, "noise");
	layout->min_energy_ns = MIN_ENERGY_PERIODS * (uint64_t)MAX(period_ns, 0);
	for (size_t i = 0; i < ARRAY_SIZE(layout->events); i++)
		layout->events[i] = i < json_array_size(events) ?
					    get_region_event(run, json_array_get(events, i)) :
					    -1;
}

static int prepare(struct run *run)
{
	array_for_each(rank, &run->ranks)
		read_layout(run, rank);
	return 0;
}

static int name_region(struct regions_file *regions, uint32_t id, const char *raw_name)
{
	char name[TEXT_ESCAPED_SIZE(2 * NAME_MAX)];
	struct run *run = regions->file.run;
	ssize_t index = map_get(&run->region_indices, text_escape(name, raw_name));

	if (id >= BLOCK_MAX_REGIONS)
		return -EINVAL;
	while (regions->ids.count <= id) {
		ssize_t *added = array_push(&regions->ids);

		if (!added)
			return -ENOMEM;
		*added = ID_UNNAMED;
	}

	if (!strcmp(name, MPI_CLOCK_AT_START)) {
		index = ID_FIRST_BARRIER;
	} else if (!strcmp(name, MPI_CLOCK_AT_END)) {
		index = ID_LAST_BARRIER;
	} else if (text_after(name, MPI_UNRANKED)) {
		index = ID_HIDDEN;
	} else if (index == MAP_ABSENT) {
		index = scan_add_region(regions->file.scan, name, name);
		if (index < 0)
			return (int)index;
	}
	regions->ids.items[id] = index;
	return 0;
}

static int read_name(struct regions_file *regions, const struct block_name *payload)
{
	if (!memchr(payload->name, '\0', sizeof(payload->name)))
		return -EINVAL;
	return name_region(regions, payload->region, payload->name);
}

static inline ssize_t look_up(const struct regions_file *regions, uint32_t id)
{
	return id < regions->ids.count ? regions->ids.items[id] : ID_UNNAMED;
}

/* An id has no name if the block with its name is damaged. Its calls are still kept. */
static int ensure_named(struct regions_file *regions, uint32_t id)
{
	char name[2 * NAME_MAX];

	if (look_up(regions, id) != ID_UNNAMED)
		return 0;
	snprintf(name, sizeof(name), "(name lost: %" PRIu32 " in %s)", id, regions->file.name);
	return name_region(regions, id, name);
}

static int emit(const struct regions_file *regions, struct item item)
{
	item.rank = regions->file.rank;
	item.pid = regions->block->pid;
	item.tid = regions->block->tid;
	return scan_emit(regions->file.scan, &item);
}

/* Gives out the first @count calls, which leaves the batch empty. */
static int emit_batch(struct regions_file *regions, size_t count)
{
	struct call_batch batch = { regions->calls, count };

	regions->file.rows += batch.count;
	regions->nr_details = 0;
	return batch.count ? emit(regions, (struct item){ ITEM_CALLS, .calls = batch }) : 0;
}

/*
 * Completes @call from a row that has details, or whose id is not yet known to be a region's.
 * Returns 1 if the row is a call, and 0 if it is not and has been dealt with.
 */
static int read_special_row(struct regions_file *regions, struct call *call, uint32_t id)
{
	int err = ensure_named(regions, id);
	ssize_t index = look_up(regions, id);

	if (err || index == ID_HIDDEN)
		return err;
	if (index < 0) {
		struct barrier barrier = { call->begin_ns, call->end_ns, index == ID_LAST_BARRIER };

		regions->file.rows++;
		return emit(regions, (struct item){ ITEM_BARRIER, .barrier = barrier });
	}

	for (size_t i = 0; i < call->nr_details; i++) {
		const struct row_detail *detail = &call->details[i];

		if (detail->key == DETAIL_PAUSED)
			call->length_ns -= MIN(detail->first, call->length_ns);
		if (detail->key == DETAIL_GAUGE) {
			struct gauge gauge = { index,
					       (double)call->length_ns - (double)detail->first };

			regions->file.rows++;
			return emit(regions, (struct item){ ITEM_GAUGE, .gauge = gauge });
		}
	}
	call->region = index;
	regions->nr_details += call->nr_details;
	return 1;
}

/*
 * Unpacks at most @count rows into @calls, and returns how many it has. It stops after a row that
 * is not a plain call, or with -EINVAL in *@err before a bad one. Reading a run spends most of its
 * time in this loop, so the loop is kept apart, with its state in registers.
 */
static __attribute__((noinline)) size_t unpack_calls(const struct regions_file *regions,
						     struct row_unpacker *state, struct call *calls,
						     size_t count, int *err)
{
	const ssize_t *ids = regions->ids.items;
	size_t nr_ids = regions->ids.count;
	struct row_unpacker rows = *state;
	struct call *call = calls;

	while (call < calls + count) {
		ssize_t index;

		if (!row_unpack(&rows) || rows.row.end_ns < rows.row.begin_ns ||
		    rows.row.end_ns > INT64_MAX) {
			*err = -EINVAL;
			break;
		}
		index = rows.row.region < nr_ids ? ids[rows.row.region] : ID_UNNAMED;
		*call++ = (struct call){ .begin_ns = rows.row.begin_ns,
					 .end_ns = rows.row.end_ns,
					 .length_ns = rows.row.end_ns - rows.row.begin_ns,
					 .details = rows.details,
					 .region = index,
					 .begin_cpu = rows.row.begin_cpu,
					 .end_cpu = rows.row.end_cpu,
					 .nr_details = rows.nr_details,
					 .has_migrated = rows.row.begin_cpu != rows.row.end_cpu };
		if (index < 0 || rows.nr_details)
			break;
	}
	*state = rows;
	return call - calls;
}

static int read_rows(struct regions_file *regions)
{
	struct row_unpacker rows = block_rows(regions->block, regions->details);
	size_t left = regions->block->nr_rows, nr_calls = 0;
	int err = 0;

	while (!err && left) {
		size_t count;

		rows.details = regions->details + regions->nr_details;
		count = unpack_calls(regions, &rows, regions->calls + nr_calls,
				     MIN(left, BATCH_CALLS - nr_calls), &err);
		left -= count;
		nr_calls += count;
		if (!err && (rows.nr_details || look_up(regions, rows.row.region) < 0)) {
			int is_call = read_special_row(regions, &regions->calls[nr_calls - 1],
						       rows.row.region);

			nr_calls -= is_call <= 0;
			err = MIN(is_call, 0);
		}
		if (!err && (nr_calls == BATCH_CALLS ||
			     regions->nr_details > BATCH_DETAILS - ROW_MAX_DETAILS)) {
			err = emit_batch(regions, nr_calls);
			nr_calls = 0;
		}
	}

	if (!err && regions->block->nr_rows) {
		regions->earliest_ns = MIN(regions->earliest_ns, rows.row.end_ns);
		regions->latest_ns = MAX(regions->latest_ns, rows.row.end_ns);
	}
	return emit_batch(regions, nr_calls) ?: err;
}

static int read_tally(struct regions_file *regions, const struct block_tally *payload)
{
	struct item item = { ITEM_UNRECORDED, .unrecorded = *payload };
	int err = ensure_named(regions, payload->region);

	if (err || look_up(regions, payload->region) < 0)
		return err;
	item.unrecorded.region = look_up(regions, payload->region);
	return emit(regions, item);
}

static int read_block(struct regions_file *regions)
{
	switch (regions->block->type) {
	case BLOCK_ROWS:
		return read_rows(regions);
	case BLOCK_NAME:
		return read_name(regions, block_payload(regions->block));
	case BLOCK_TALLY:
		return read_tally(regions, block_payload(regions->block));
	case BLOCK_GAP:
		return emit(regions, (struct item){ ITEM_GAP });
	default:
		return 0;
	}
}

static int read_blocks(struct regions_file *regions)
{
	struct error *problem = &regions->file.problem;
	struct block_reader blocks;
	int err = block_reader_open(&blocks, regions->file.stream);

	blocks.size = run_file_extent(&regions->file);
	while (!err && (regions->block = block_reader_next(&blocks))) {
		regions->checksum += regions->block->checksum;
		err = read_block(regions);
		if (err == -EINVAL)
			err = error_set(problem, 0, "a block holds impossible values");
	}

	regions->file.run->has_lost_blocks |= blocks.damaged_bytes || *problem->text;
	if (ferror(regions->file.stream))
		error_set(problem, 0, "%s", strerror(errno));
	else if (blocks.damaged_bytes)
		error_set(problem, 0,
			  "%" PRIu64 " bytes fail their checksum, the first at byte %" PRIu64,
			  blocks.damaged_bytes, blocks.first_damage);
	else if (blocks.cut_off)
		error_set(problem, 0, "it is cut off at byte %" PRIu64,
			  blocks.offset + blocks.filled);
	err = err ?: run_file_keep_extent(&regions->file, blocks.offset + blocks.filled);
	block_reader_close(&blocks);
	return err;
}

/* Gives out all calls of a block as one batch. */
static int read_rows_at_once(struct regions_file *regions)
{
	struct row_unpacker rows = block_rows(regions->block, regions->details);
	struct call_batch batch = { regions->block_calls };
	size_t left = regions->block->nr_rows;
	int err = 0;

	while (!err && left) {
		size_t count = unpack_calls(regions, &rows, regions->block_calls + batch.count,
					    left, &err);

		left -= count;
		batch.count += count;
		if (!err && (rows.nr_details || look_up(regions, rows.row.region) < 0)) {
			struct call *last = &regions->block_calls[batch.count - 1];
			int is_call = read_special_row(regions, last, rows.row.region);

			last->nr_details = 0;
			batch.count -= is_call <= 0;
			err = MIN(is_call, 0);
		}
	}
	/* The first scan has noted a bad row, and has used the rows before it. */
	if (err && err != -EINVAL)
		return err;
	return batch.count ? emit(regions, (struct item){ ITEM_CALLS, .calls = batch }) : 0;
}

static int read_piece_backward(struct regions_file *regions, struct block_reader *blocks)
{
	const struct block_header *block;
	int err = 0;

	regions->piece.count = regions->block_starts.count = 0;
	while ((block = block_reader_next(blocks))) {
		size_t *start = array_push(&regions->block_starts),
		       size = sizeof(*block) + block->size;
		char *copy = start ? array_extend(&regions->piece, size) : NULL;

		if (!copy)
			return -ENOMEM;
		*start = copy - regions->piece.items;
		memcpy(copy, block, size);
	}

	for (size_t i = regions->block_starts.count; !err && i--;) {
		regions->block =
			(const void *)(regions->piece.items + regions->block_starts.items[i]);
		if (regions->block->type == BLOCK_ROWS)
			err = read_rows_at_once(regions);
		else if (regions->block->type == BLOCK_GAP)
			err = emit(regions, (struct item){ ITEM_GAP });
	}
	return err;
}

/*
 * A block can be found only from the one before it, so a walk forward first marks out the pieces.
 */
static int read_blocks_backward(struct regions_file *regions)
{
	DECLARE_ARRAY(uint64_t, starts) = { 0 };
	struct block_reader blocks;
	int err = block_reader_open(&blocks, regions->file.stream);
	uint64_t end = run_file_extent(&regions->file);

	blocks.size = end;
	regions->block_calls = malloc(UINT16_MAX * sizeof(*regions->block_calls));
	if (!regions->block_calls || !array_push(&starts))
		err = -ENOMEM;
	while (!err && (regions->block = block_reader_next(&blocks))) {
		uint64_t place = block_reader_tell(&blocks);

		if (regions->block->type == BLOCK_NAME)
			err = read_name(regions, block_payload(regions->block));
		if (err == -EINVAL)
			err = 0;
		if (place - starts.items[starts.count - 1] < PIECE_SIZE)
			continue;
		if (array_push(&starts))
			starts.items[starts.count - 1] = place;
		else
			err = -ENOMEM;
	}

	for (size_t i = starts.count; !err && i--; end = starts.items[i])
		err = block_reader_seek(&blocks, starts.items[i], end) ?:
			      read_piece_backward(regions, &blocks);
	block_reader_close(&blocks);
	free(starts.items);
	free(regions->piece.items);
	free(regions->block_starts.items);
	free(regions->block_calls);
	return err;
}

/* The first release stored no checksum, and neither does a recorder that is killed. */
static void check_origin(struct regions_file *regions)
{
	struct run_file *file = &regions->file;
	const json_t *end = run_rank_end(file->rank);
	const json_t *checksum = json_object_get(end, "regions_checksum");

	/* A file that has lost blocks cannot match, and is reported as damaged. */
	if (checksum)
		file->is_foreign = !*file->problem.text &&
				   regions->checksum != json_integer_value(checksum);
	else if (regions->latest_ns)
		/*
		 * Only the earliest block must lie within the run, since processes may outlive it.
		 */
		run_file_saw_time(file, end ? regions->earliest_ns : regions->latest_ns);
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	struct regions_file regions = { .earliest_ns = UINT64_MAX };
	int err;

	/* A process that was running already cannot have sent any rows. */
	if (run_is_attached(scan->run) || !run_file_open(&regions.file, scan, rank, RUN_REGIONS))
		return 0;
	err = scan->is_backward ? read_blocks_backward(&regions) : read_blocks(&regions);
	check_origin(&regions);
	run_file_close(&regions.file);
	free(regions.ids.items);
	return err;
}

const struct decoder_ops regions_decoder = {
	ITEM_CALLS | ITEM_UNRECORDED | ITEM_GAP | ITEM_GAUGE | ITEM_BARRIER, prepare, decode
};
