// SPDX-License-Identifier: MIT
/* Manages a ring's segments and marks, counts the rows that do not fit, and wakes the recorder. */

#include <sys/param.h>
#include <sys/syscall.h>
#include <unistd.h>
#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#endif

#include "mapping.h"
#include "names.h"
#include "pause.h"
#include "ring_client.h"
#include "ring_file.h"
#include "system_clock.h"
#include "writer.h"

/* The inline code calls the library this often per ring, so that the recorder is woken in time. */
#define CHECKS_PER_RING 8
#define SEGMENT_BYTES (PERFVAR_SEGMENT_ROWS * sizeof(struct perfvar_row))

/*
 * Decides whether the inline code may write rows. The unit is read anew each time, since the
 * recorder changes it if the kernel stops trusting the cycle counter.
 */
static void choose_mode(struct perfvar_writer *writer)
{
	enum perfvar_unit unit = PERFVAR_LOAD(writer->ring->unit);
	bool is_plain;

	writer->unit = unit;
	is_plain = unit == PERFVAR_UNIT_CYCLES && writer->every == 1 && !writer->in_gap &&
		   !writer->thread_mark.region && writer->thread.cpu != &writer->cpu &&
		   !perfvar_details_need_readings(&writer->details) && !writer->timer_number;
	writer->thread.mode = is_plain ? PERFVAR_MODE_PLAIN : PERFVAR_MODE_LIBRARY;
}

static uint64_t free_slots(const struct perfvar_writer *writer)
{
	const struct perfvar_ring *ring = writer->ring;

	return ring->nr_rows - (ring->head - PERFVAR_ACQUIRE(ring->tail));
}

/* Faults in part of the ring now, so that no call of the program has to. */
static void fault_in(struct perfvar_writer *writer, void *start, size_t bytes)
{
	struct perfvar_pause pause;

	perfvar_pause_begin(writer, &pause);
	perfvar_shared_add(&writer->ring->own_faults, perfvar_touch(start, bytes));
	perfvar_pause_end(writer, &pause);
}

static struct perfvar_row *segment_rows(struct perfvar_ring *ring, uint32_t segment)
{
	return (struct perfvar_row *)((char *)ring +
				      perfvar_segment_offset(ring->nr_rows, segment));
}

/* Finds a segment for the rows from @position on. The caller has checked that they fit. */
static void open_segment(struct perfvar_writer *writer, uint64_t position)
{
	struct perfvar_ring *ring = writer->ring;
	uint32_t segment;

	if (writer->oldest + PERFVAR_SEGMENT_ROWS <= PERFVAR_ACQUIRE(ring->tail)) {
		segment = *perfvar_ring_segment_of(ring, ring->nr_rows, writer->oldest);
		writer->oldest += PERFVAR_SEGMENT_ROWS;
	} else {
		segment = writer->nr_segments++;
		fault_in(writer, segment_rows(ring, segment), SEGMENT_BYTES);
	}
	*perfvar_ring_segment_of(ring, ring->nr_rows, position) = segment;
	writer->thread.rows = segment_rows(ring, segment);
}

static void append(struct perfvar_writer *writer, const struct perfvar_row *slots, size_t count)
{
	uint64_t position = writer->ring->head;

	for (size_t i = 0; i < count; i++, position++) {
		if (position % PERFVAR_SEGMENT_ROWS == 0)
			open_segment(writer, position);
		writer->thread.rows[position % PERFVAR_SEGMENT_ROWS] = slots[i];
	}
	PERFVAR_RELEASE(writer->ring->head, position);
}

/* Writes @mark if it is pending. Returns false if it is still pending for lack of room. */
static bool append_mark(struct perfvar_writer *writer, struct perfvar_row *mark)
{
	if (mark->region && free_slots(writer)) {
		append(writer, mark, 1);
		mark->region = 0;
	}
	return !mark->region;
}

static bool append_marks(struct perfvar_writer *writer)
{
	return append_mark(writer, &writer->thread_mark) && append_mark(writer, &writer->gap_mark);
}

/* Counts a call whose row does not fit, and marks the gap in the ring. */
static void drop(struct perfvar_writer *writer, const struct perfvar_row *slots, size_t count)
{
	const struct perfvar_row *row = &slots[count - 1];
	uint32_t in_ns = row->region & PERFVAR_ROW_IN_NS;
	struct perfvar_unrecorded_calls *tally =
		&perfvar_writer_region(writer, row->region - in_ns)->tally;
	struct perfvar_dropped *dropped =
		&tally->dropped[in_ns ? PERFVAR_UNIT_NS : PERFVAR_UNIT_CYCLES];
	uint64_t length = row->end > row->begin ? row->end - row->begin : 0;

	for (; slots < row; slots++) {
		if (slots->region != (PERFVAR_ROW_DETAIL | PERFVAR_DETAIL_PAUSED))
			continue;
		/*
		 * A pause is in nanoseconds. For a call in cycles, subtract it from the sum in
		 * nanoseconds, since the recorder adds up the sums of both units.
		 */
		if (in_ns)
			length -= MIN(slots->begin, length);
		else
			perfvar_shared_add(&tally->dropped[PERFVAR_UNIT_NS].sum, -slots->begin);
	}
	if (length > dropped->max)
		perfvar_shared_add(&dropped->max, length - dropped->max);
	perfvar_shared_add(&dropped->sum, length);
	perfvar_shared_add(&dropped->count, 1);

	if (!writer->in_gap) {
		writer->in_gap = true;
		writer->gap_mark.region = PERFVAR_ROW_GAP | in_ns;
		writer->gap_mark.begin = row->begin;
		append_marks(writer);
	}
}

/* Lets the inline code write as far as there is room, up to the next check in this segment. */
static void set_limit(struct perfvar_writer *writer)
{
	struct perfvar_ring *ring = writer->ring;
	uint64_t step = MIN(ring->nr_rows / CHECKS_PER_RING, PERFVAR_SEGMENT_ROWS);
	uint64_t check = (ring->head + step - 1) & -step;

	PERFVAR_RELEASE(ring->limit,
			MIN(check, perfvar_ring_limit(PERFVAR_ACQUIRE(ring->tail), ring->nr_rows)));
}

static void wake_recorder_if_due(struct perfvar_writer *writer)
{
	struct perfvar_ring *ring = writer->ring;
	uint64_t wake_rows = PERFVAR_LOAD(ring->wake_rows), tail = PERFVAR_LOAD(ring->tail);
	struct perfvar_pause pause;

	if (!wake_rows || ring->head - MAX(tail, writer->woken_at) < wake_rows)
		return;

	/* Waking is a pause, since the recorder may take this CPU at once. */
	writer->woken_at = ring->head;
	perfvar_pause_begin(writer, &pause);
	perfvar_ring_client_wake();
	perfvar_pause_end(writer, &pause);
}

void perfvar_writer_put(struct perfvar_writer *writer, const struct perfvar_row *slots,
			size_t count)
{
	if (append_marks(writer) && free_slots(writer) > count) {
		append(writer, slots, count);
		writer->in_gap = false;
	} else if (!writer->calibration.in_gauge) {
		drop(writer, slots, count);
	}
	wake_recorder_if_due(writer);
	set_limit(writer);
	choose_mode(writer);
}

void perfvar_writer_publish_names(struct perfvar_writer *writer)
{
	struct perfvar_pause pause;

	if (perfvar_ring_file_nr_names() < perfvar_names_count()) {
		perfvar_pause_begin(writer, &pause);
		perfvar_ring_file_publish_names();
		perfvar_pause_end(writer, &pause);
	}
	writer->thread.nr_regions = perfvar_ring_file_nr_names();
}

struct perfvar_ring_region *perfvar_writer_region(struct perfvar_writer *writer, uint32_t id)
{
	struct perfvar_ring *ring = writer->ring;
	struct perfvar_ring_region *all =
		(void *)((char *)ring + perfvar_regions_offset(ring->nr_rows));
	size_t group = id / PERFVAR_REGIONS_PER_GROUP;

	if (!perfvar_ring_uses_region(ring, id)) {
		fault_in(writer, &all[group * PERFVAR_REGIONS_PER_GROUP],
			 PERFVAR_REGIONS_PER_GROUP * sizeof(*all));
		perfvar_shared_add(&ring->used_groups[group / 64], 1ULL << group % 64);
	}
	return &all[id];
}

static const uint32_t *find_cpu(struct perfvar_writer *writer)
{
#if defined(__x86_64__)
	return NULL;
#elif defined(RSEQ_SIG)
	struct rseq *area = (struct rseq *)((char *)__builtin_thread_pointer() + __rseq_offset);

	return __rseq_size ? &area->cpu_id : &writer->cpu;
#else
	return &writer->cpu;
#endif
}

void perfvar_writer_start(struct perfvar_writer *writer, struct perfvar_open_calls *calls,
			  const struct perfvar_recorder *recorder)
{
	const struct perfvar_energy_page *energy_page = writer->details.energy_page;
	struct perfvar_ring *ring = writer->ring;

	*writer = (struct perfvar_writer){
		.thread.version = PERFVAR_INLINE_VERSION,
		.thread.size = sizeof(writer->thread),
		.thread.stack = &calls->stack,
		.thread.rows = writer->thread.rows,
		.thread.row_mask = PERFVAR_SEGMENT_ROWS - 1,
		.thread.head = &ring->head,
		.thread.limit = &ring->limit,
		.ring = ring,
		.nr_segments = writer->nr_segments,
		.oldest = writer->oldest,
		.thread.cpu = find_cpu(writer),
		.every = recorder->every,
		.timer_number = recorder->timer,
		.calibrates = recorder->calibrates,
		.details.energy_page = energy_page,
		.thread_mark.region = PERFVAR_ROW_THREAD,
		.thread_mark.begin = syscall(SYS_gettid),
		/*
		 * Suppress pauses for now: no source is open, and inherited calls are reset below.
		 */
		.nr_pauses = 1,
	};
	perfvar_touch(ring + 1, perfvar_segment_offset(ring->nr_rows, 0) - sizeof(*ring));
	perfvar_touch(&calls->stack, sizeof(calls->stack));
	/* The first reading faults in the clock's pages, which must not happen in a call. */
	perfvar_system_ns();
	append_marks(writer);
	writer->nr_pauses = 0;

	/* Calls that were open at a fork have the parent's totals, which mean nothing here. */
	for (uint64_t i = 0; i < calls->stack.depth; i++)
		calls->stack.calls[i].region &= ~(PERFVAR_CALL_DISTURBED | PERFVAR_CALL_MEASURED);
	perfvar_details_open(&writer->details, recorder, calls->starts, ring);
	writer->thread.noise_sequence = writer->details.noise.sequence;
	set_limit(writer);
	choose_mode(writer);
	PERFVAR_RELEASE(ring->tid, writer->thread_mark.begin);
}
