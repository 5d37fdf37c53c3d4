// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads regions.bin. Regions of one name are one region, in whatever process. */

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "analysis/summary/balance.h"
#include "analysis/summary/call_details.h"
#include "base/notes.h"
#include "base/text.h"
#include "runfile/mpi_regions.h"
#include "runfile/read/block_reader.h"
#include "runfile/read/file.h"

struct regions_reader {
	struct run_file file;
	struct details_reader details;
	struct steps_reader steps;
	/* From names to their index in the run. */
	json_t *indices;
	/* From this file's ids to that index plus one. */
	DECLARE_ARRAY(size_t, known);
	/* The range of the times at which this file's blocks end, and the sum of their checksums. */
	uint64_t earliest_ns, latest_ns;
	uint32_t checksum;
	/* If there is one, it gets the rows, and the run stays as it is. */
	struct call_visitor *visitor;
};

/* This stands for a region that the run does not show. */
#define HIDDEN SIZE_MAX

static int name_region(struct regions_reader *reader, uint32_t id, const char *raw)
{
	char name[TEXT_ESCAPED_SIZE(2 * NAME_MAX)];
	const json_t *index = json_object_get(reader->indices, text_escape(name, raw));
	struct run *run = reader->file.run;
	struct run_region *region;

	if (id >= BLOCK_MAX_REGIONS)
		return -EINVAL;
	if (id >= reader->known.count &&
	    !array_extend(&reader->known, id + 1 - reader->known.count))
		return -ENOMEM;

	if (index || reader->visitor || text_after(name, MPI_UNRANKED)) {
		reader->known.items[id] = index ? (size_t)json_integer_value(index) + 1 : HIDDEN;
		return 0;
	}

	region = array_push(&run->regions);
	if (!region)
		return -ENOMEM;
	region->name = strdup(name);
	reader->known.items[id] = run->regions.count;
	if (!region->name || json_object_set_new_nocheck(reader->indices, name,
							 json_integer(region - run->regions.items)))
		return -ENOMEM;
	return 0;
}

static int name_lost_region(struct regions_reader *reader, uint32_t id)
{
	char name[2 * NAME_MAX];

	snprintf(name, sizeof(name), "(name lost: %" PRIu32 " in %s)", id, reader->file.name);
	return name_region(reader, id, name);
}

static inline int find_region(struct regions_reader *reader, uint32_t id,
			      struct run_region **region)
{
	int err = id < reader->known.count && reader->known.items[id] ?
			  0 :
			  name_lost_region(reader, id);

	*region = NULL;
	if (!err && reader->known.items[id] != HIDDEN)
		*region = &reader->file.run->regions.items[reader->known.items[id] - 1];
	return err;
}

static int read_name(struct regions_reader *reader, const struct block_name *item)
{
	if (!memchr(item->name, '\0', sizeof(item->name)))
		return -EINVAL;
	return name_region(reader, item->region, item->name);
}

static int visit_row(struct regions_reader *reader, const struct row_unpacker *rows,
		     const struct block_header *block, size_t region, uint64_t length_ns)
{
	struct call_visitor *visitor = reader->visitor;
	const struct run_writer *writer = reader->file.writer;
	const struct region_row *row = &rows->row;
	struct run_region details;
	int64_t begin_ns;

	if (visitor->wants && !visitor->wants(visitor, region, length_ns))
		return 0;
	details = (struct run_region){ .lengths_ns = { .items = &length_ns, .count = 1 } };
	details_reader_add(&reader->details, &details, rows, length_ns);
	begin_ns = run_time_ns(reader->file.run, writer, row->begin_ns);
	return visitor->take(visitor,
			     &(struct call){ writer, region, block->pid, block->tid, row->begin_cpu,
					     row->end_cpu, begin_ns,
					     run_time_ns(reader->file.run, writer, row->end_ns),
					     length_ns, &details });
}

static int read_row(struct regions_reader *reader, const struct row_unpacker *rows,
		    const struct block_header *block)
{
	struct run *run = reader->file.run;
	const struct region_row *row = &rows->row;
	uint64_t length_ns = row->end_ns - row->begin_ns, *slot;
	struct run_region *region;
	int err;

	if (row->end_ns < row->begin_ns || row->end_ns > INT64_MAX)
		return -EINVAL;
	err = find_region(reader, row->region, &region);
	if (!region)
		return err;

	reader->file.rows++;
	for (const struct row_detail *at = rows->details; at < rows->details + rows->nr_details;
	     at++) {
		if (at->key == DETAIL_GAUGE)
			return reader->visitor ? 0 :
						 sample_add(&region->timer_noise,
							    (double)length_ns - (double)at->first);
		if (at->key == DETAIL_PAUSED)
			length_ns -= MIN(at->first, length_ns);
	}

	if (reader->visitor)
		return visit_row(reader, rows, block, region - run->regions.items, length_ns);

	slot = array_push(&region->lengths_ns);
	if (!slot)
		return -ENOMEM;
	*slot = length_ns;
	region->sum_ns += length_ns;
	region->max_ns = MAX(region->max_ns, length_ns);
	region->migrated += row->begin_cpu != row->end_cpu;
	details_reader_add(&reader->details, region, rows, length_ns);
	if (run->writers.count == 1)
		return 0;
	return steps_add_row(&reader->steps, run, reader->file.writer,
			     (struct region_row){ .begin_ns = row->begin_ns,
						  .end_ns = row->end_ns,
						  .region = region - run->regions.items },
			     block->tid);
}

static int read_rows(struct regions_reader *reader, const struct block_header *block)
{
	struct row_unpacker rows = block_rows(block);

	for (size_t i = 0; i < block->nr_rows; i++) {
		int err = row_unpack(&rows) ? read_row(reader, &rows, block) : -EINVAL;

		if (err)
			return err;
	}
	if (block->nr_rows) {
		reader->earliest_ns = MIN(reader->earliest_ns, rows.row.end_ns);
		reader->latest_ns = MAX(reader->latest_ns, rows.row.end_ns);
	}
	return 0;
}

static int read_tally(struct regions_reader *reader, const struct block_tally *tally)
{
	struct run_region *region;
	int err = find_region(reader, tally->region, &region);

	if (!region || reader->visitor)
		return err;

	region->dropped += tally->dropped;
	region->skipped += tally->skipped;
	region->unmatched += tally->unmatched;
	region->sum_ns += tally->dropped_sum_ns;
	region->max_ns = MAX(region->max_ns, tally->dropped_max_ns);
	return 0;
}

static int read_block(struct regions_reader *reader, const struct block_header *block)
{
	switch (block->type) {
	case BLOCK_ROWS:
		return read_rows(reader, block);
	case BLOCK_NAME:
		return read_name(reader, block_payload(block));
	case BLOCK_TALLY:
		return read_tally(reader, block_payload(block));
	case BLOCK_GAP:
		reader->file.run->region_gaps += !reader->visitor;
		return 0;
	default:
		return 0;
	}
}

static int read_blocks(struct regions_reader *reader)
{
	struct error *problem = &reader->file.problem;
	const struct block_header *block;
	struct region_file blocks;
	int err = region_file_open(&blocks, reader->file.stream);

	reader->earliest_ns = UINT64_MAX;
	reader->latest_ns = 0;
	reader->checksum = 0;
	while (!err && (block = region_file_next(&blocks))) {
		reader->checksum += block->checksum;
		err = read_block(reader, block);
		if (err == -EINVAL)
			err = error_set(problem, 0, "a block holds impossible values");
	}

	if (ferror(reader->file.stream))
		error_set(problem, 0, "%s", strerror(errno));
	else if (blocks.damaged_bytes)
		error_set(problem, 0,
			  "%" PRIu64 " bytes fail their checksum, the first at byte %" PRIu64,
			  blocks.damaged_bytes, blocks.first_damage);
	else if (blocks.cut_off)
		error_set(problem, 0, "it is cut off at byte %" PRIu64,
			  blocks.offset + blocks.filled);
	region_file_close(&blocks);
	return err;
}

/* The first release stored no checksum, and a recorder that was killed has stored none. */
static void check_origin(struct regions_reader *reader)
{
	struct run_file *file = &reader->file;
	const json_t *end = json_object_get(file->writer->manifest, "end");
	const json_t *checksum = json_object_get(end, "regions_checksum");

	/* A file that has lost blocks cannot match, and is reported as damaged. */
	if (checksum)
		file->is_foreign = !*file->problem.text &&
				   reader->checksum != json_integer_value(checksum);
	else if (reader->latest_ns)
		/* Only the earliest block must lie within the run, since processes may outlive it. */
		run_file_saw_time(file,
				  json_is_object(end) ? reader->earliest_ns : reader->latest_ns);
}

void run_describe_regions(struct run *run)
{
	uint64_t dropped = 0, unmatched = 0;

	array_for_each(region, &run->regions) {
		if (region->lengths_ns.count)
			region->distribution = statistics_describe(region->lengths_ns.items,
								   region->lengths_ns.count);
		dropped += region->dropped;
		unmatched += region->unmatched;
	}

	if (dropped)
		notes_add(
			run->missing, NOTE_ABSENT, "rows of some calls",
			"a full ring dropped %" PRIu64 " in %" PRIu64
			" gap%s; counts, sums and maxima still include them; fix: a larger --ring-rows, or --every",
			dropped, run->region_gaps, run->region_gaps == 1 ? "" : "s");
	if (unmatched)
		notes_add(run->missing, NOTE_ABSENT, "unmatched calls",
			  "%" PRIu64 " begins or ends had no partner in their thread", unmatched);
}

int run_read_regions(struct run *run)
{
	struct regions_reader reader = { .indices = json_object() };
	int err = 0;

	array_for_each(writer, &run->writers) {
		if (err || !run_file_open(&reader.file, run, writer, RUN_REGIONS))
			continue;
		reader.known.count = 0;
		details_reader_open(&reader.details, run, writer);
		err = run_read_interrupts(run, writer, &reader.details.interrupts) ?:
			      read_blocks(&reader);
		details_reader_close(&reader.details);
		check_origin(&reader);
		run_file_close(&reader.file);
		if (!err && run->writers.count > 1)
			err = steps_end_writer(&reader.steps, run, writer);
	}
	free(reader.steps.rows.items);
	free(reader.known.items);
	json_decref(reader.indices);

	if (!err) {
		steps_finish(run);
		run_describe_regions(run);
		details_note_gaps(run);
	}
	return err;
}

int run_visit_regions(struct run *run, struct run_writer *only, struct call_visitor *visitor)
{
	struct regions_reader reader = { .indices = json_object(), .visitor = visitor };
	struct run_writer *end = only ? only + 1 : run->writers.items + run->writers.count;
	int err = 0;

	for (size_t i = 0; !err && i < run->regions.count; i++)
		if (json_object_set_new_nocheck(reader.indices, run->regions.items[i].name,
						json_u64(i)))
			err = -ENOMEM;
	for (struct run_writer *writer = only ?: run->writers.items; !err && writer < end;
	     writer++) {
		if (!run_file_open(&reader.file, run, writer, RUN_REGIONS))
			continue;
		reader.known.count = 0;
		details_reader_open(&reader.details, run, writer);
		err = read_blocks(&reader);
		fclose(reader.file.stream);
	}
	free(reader.known.items);
	json_decref(reader.indices);
	return err;
}
