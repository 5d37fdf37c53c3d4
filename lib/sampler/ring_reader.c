// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "control/device.h"
#include "format/notes.h"
#include "format/region_rows.h"
#include "sampler/ring_reader.h"
#include "sampler/timer_cost.h"

/* A block runs on past this to the row that its last details belong to. */
#define SLOTS_PER_BLOCK (BLOCK_MAX_PAYLOAD / ROW_MAX_PACKED_SIZE - ROW_MAX_DETAILS)
#define MARK_FLAGS (PERFVAR_ROW_THREAD | PERFVAR_ROW_GAP)

#define SAME_KEY(kind) ((int)DETAIL_##kind == (int)PERFVAR_DETAIL_##kind)

_Static_assert(SAME_KEY(NOISE) && SAME_KEY(COUNTER) && SAME_KEY(UNCOUNTED) && SAME_KEY(ENERGY) &&
		       SAME_KEY(PAUSED) && SAME_KEY(GAUGE),
	       "keys pass from the ring to the file unchanged");

static void note_overwritten(const struct ring_reader *reader)
{
	notes_add(reader->context->missing, "some region rows",
		  "process %d wrote over its ring, which suggests a stray pointer", reader->pid);
}

/* Lets the thread reuse the rows before the tail. */
static void release_rows(struct ring_reader *reader)
{
	uint64_t limit = perfvar_ring_limit(reader->tail, reader->nr_rows);
	enum perfvar_unit unit = reader->context->unit;
	struct perfvar_ring *ring = reader->ring;

	PERFVAR_RELEASE(ring->unit, unit);
	PERFVAR_RELEASE(ring->tail, reader->tail);
	PERFVAR_RELEASE(ring->limit, unit == PERFVAR_UNIT_CYCLES ? limit : 0);
}

int ring_reader_open(struct ring_reader *reader, struct ring_context *context, int memfd, pid_t pid)
{
	int seals = fcntl(memfd, F_GET_SEALS);
	struct stat file;
	uint64_t nr_rows;
	void *ring;

	/* A file that can shrink could kill us with SIGBUS. */
	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(memfd, &file) ||
	    pread(memfd, &nr_rows, sizeof(nr_rows), offsetof(struct perfvar_ring, nr_rows)) !=
		    sizeof(nr_rows) ||
	    !perfvar_ring_length_is_valid(nr_rows) ||
	    (size_t)file.st_size < perfvar_ring_bytes(nr_rows))
		return -EPROTO;

	ring = mmap(NULL, perfvar_ring_bytes(nr_rows), PROT_READ | PROT_WRITE, MAP_SHARED, memfd,
		    0);
	if (ring == MAP_FAILED)
		return -errno;

	*reader = (struct ring_reader){
		.context = context, .ring = ring, .nr_rows = nr_rows, .pid = pid
	};
	release_rows(reader);
	return 0;
}

void ring_reader_close(struct ring_reader *reader)
{
	munmap(reader->ring, perfvar_ring_bytes(reader->nr_rows));
	free(reader->regions.items);
}

uint64_t ring_reader_waiting(const struct ring_reader *reader)
{
	return PERFVAR_ACQUIRE(reader->ring->head) - reader->tail;
}

static void learn_names(struct ring_reader *reader)
{
	uint64_t count = PERFVAR_ACQUIRE(reader->ring->nr_regions);

	for (size_t i = reader->regions.count; i < MIN(count, PERFVAR_MAX_REGIONS); i++) {
		struct ring_region *region = array_push(&reader->regions);
		char name[PERFVAR_MAX_NAME_LENGTH + 1] = "";

		if (!region)
			return;
		memcpy(name, reader->ring->regions[i].name, PERFVAR_MAX_NAME_LENGTH);
		region->id = region_log_id(&reader->context->log, name);
		if (region->id < 0)
			notes_add(reader->context->missing, "some regions",
				  "a run holds at most %d names", BLOCK_MAX_REGIONS);
	}
}

static uint64_t to_ns(const struct ring_context *context, uint64_t time, uint32_t flags)
{
	if (flags & PERFVAR_ROW_IN_NS)
		return time + context->namespace_offset_ns;
	return perfvar_page_to_ns(&context->line, time);
}

static struct region_row convert(const struct ring_context *context, struct perfvar_row row,
				 uint32_t region)
{
	return (struct region_row){
		.begin_ns = to_ns(context, row.begin, row.region),
		/* Two CPUs' counters may differ by a few cycles. */
		.end_ns = to_ns(context, MAX(row.begin, row.end), row.region),
		.region = region,
		.begin_cpu = row.begin_cpu,
		.end_cpu = row.end_cpu,
	};
}

static struct perfvar_row row_at(const struct ring_reader *reader, uint64_t position)
{
	return perfvar_ring_rows(reader->ring)[position & (reader->nr_rows - 1)];
}

static struct block_header header_for(const struct ring_reader *reader, enum block_type type,
				      size_t size)
{
	return (struct block_header){
		.type = type,
		.size = size,
		.pid = reader->pid,
		.tid = type == BLOCK_TALLY ? 0 : reader->tid,
	};
}

static void take_mark(struct ring_reader *reader, struct perfvar_row mark)
{
	struct block_gap gap = { to_ns(reader->context, mark.begin, mark.region) };

	if (mark.region & PERFVAR_ROW_THREAD)
		reader->tid = (pid_t)mark.begin;
	else
		region_log_write(&reader->context->log, header_for(reader, BLOCK_GAP, sizeof(gap)),
				 &gap);
	reader->tail++;
}

/* Returns how many there are before the next row, which it leaves in the ring. */
static size_t take_details(struct ring_reader *reader, uint64_t head, struct row_detail *details)
{
	size_t count = 0;

	for (; count < ROW_MAX_DETAILS && reader->tail + 1 < head; reader->tail++) {
		struct perfvar_row slot = row_at(reader, reader->tail);
		uint32_t key = slot.region ^ PERFVAR_ROW_DETAIL;

		if (key >= PERFVAR_ROW_DETAIL)
			break;
		details[count++] = (struct row_detail){ key, slot.begin, slot.end };
	}
	return count;
}

/* Takes one block of rows, up to @head or the next mark. */
static void take_rows(struct ring_reader *shared, uint64_t head)
{
	/* Copies stay in registers; the originals could alias the bytes written. */
	struct ring_context context = *shared->context;
	struct ring_reader reader = *shared;
	uint64_t end = MIN(head, reader.tail + SLOTS_PER_BLOCK);
	uint8_t *payload =
		region_log_begin(&shared->context->log,
				 (end - reader.tail + ROW_MAX_DETAILS) * ROW_MAX_PACKED_SIZE);
	struct block_header header = header_for(shared, BLOCK_ROWS, 0);
	struct row_packer packer = { .next = payload };
	struct row_detail details[ROW_MAX_DETAILS];

	for (; reader.tail < end; reader.tail++) {
		size_t nr_details = take_details(&reader, head, details);
		struct perfvar_row row = row_at(&reader, reader.tail);
		uint32_t region = row.region & ~PERFVAR_ROW_IN_NS;

		if (region >= reader.regions.count) {
			if (region & MARK_FLAGS)
				break;
			note_overwritten(shared);
		} else if (reader.regions.items[region].id >= 0) {
			row_pack(&packer, convert(&context, row, reader.regions.items[region].id),
				 details, nr_details);
			header.nr_rows++;
		}
	}
	shared->tail = reader.tail;
	header.size = packer.next - payload;
	if (header.nr_rows)
		region_log_end(&shared->context->log, header);
}

void ring_reader_drain(struct ring_reader *reader)
{
	uint64_t waiting = ring_reader_waiting(reader);
	uint64_t head = reader->tail + waiting;

	if (waiting > reader->nr_rows || head < reader->tail) {
		note_overwritten(reader);
		return;
	}

	/* After the head was read, so that no row is ahead of its name. */
	learn_names(reader);
	do {
		if (reader->tail < head) {
			struct perfvar_row row = row_at(reader, reader->tail);

			if (row.region & MARK_FLAGS)
				take_mark(reader, row);
			else
				take_rows(reader, head);
		}
		release_rows(reader);
	} while (reader->tail < head);
}

static uint64_t length_ns(const struct ring_context *context, uint64_t length, size_t unit)
{
	if (unit == PERFVAR_UNIT_NS)
		return length;
	return ((__uint128_t)length * context->line.mult) >> PERFVAR_TIME_SHIFT;
}

static void write_tally(struct ring_reader *reader, struct ring_region *region,
			const struct perfvar_tally *now)
{
	const struct perfvar_tally *before = &region->written;
	struct block_tally item = {
		.region = region->id,
		.skipped = now->skipped - before->skipped,
		.unmatched = now->unmatched - before->unmatched,
	};

	for (size_t unit = 0; unit < PERFVAR_NR_UNITS; unit++) {
		const struct perfvar_dropped *dropped = &now->dropped[unit];

		item.dropped += dropped->count - before->dropped[unit].count;
		item.dropped_sum_ns += length_ns(reader->context,
						 dropped->sum - before->dropped[unit].sum, unit);
		item.dropped_max_ns = MAX(item.dropped_max_ns,
					  length_ns(reader->context, dropped->max, unit));
	}
	region_log_write(&reader->context->log, header_for(reader, BLOCK_TALLY, sizeof(item)),
			 &item);
	region->written = *now;
}

static void note_error(const struct ring_reader *reader, const char *what, int error)
{
	const char *why = error == ENODATA ? "a package was offline, or the right was withdrawn" :
					     strerror(error);

	if (error == EDQUOT)
		why = module_strerror(-error);
	if (error)
		notes_add(reader->context->missing, what, "in process %d: %s", reader->pid, why);
}

static void note_trouble(const struct ring_reader *reader)
{
	struct perfvar_ring_trouble trouble = reader->ring->trouble;

	note_error(reader, "noise of some threads", trouble.noise_error);
	note_error(reader, "counters of some calls", trouble.counters_error);
	note_error(reader, "energy of some calls", trouble.energy_error);
	if (trouble.timer_error)
		notes_add(reader->context->missing, "the chosen timer",
			  "process %d used the run's clock instead, since %s", reader->pid,
			  timer_strerror(-trouble.timer_error));
	if (trouble.has_lost_switches)
		notes_add(
			reader->context->missing, "exact times of some switches",
			"perf's ring overflowed between two calls, so they are estimated from the thread's CPU time; the module has no such limit");
}

void ring_reader_write_tallies(struct ring_reader *reader)
{
	note_trouble(reader);
	reader->context->timers |= PERFVAR_LOAD(reader->ring->timers);
	learn_names(reader);
	for (size_t i = 0; i < reader->regions.count; i++) {
		/* A copy torn by a live thread is made up for by the next one. */
		struct perfvar_tally now = reader->ring->regions[i].tally;
		struct ring_region *region = &reader->regions.items[i];

		if (region->id >= 0 && memcmp(&now, &region->written, sizeof(now)) != 0)
			write_tally(reader, region, &now);
	}

	if (PERFVAR_LOAD(reader->ring->calls_with_bad_id))
		notes_add(
			reader->context->missing, "calls with an invalid id",
			"process %d used an id that perfvar_region() did not give; check its result",
			reader->pid);
}
