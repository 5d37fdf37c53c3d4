// SPDX-License-Identifier: MIT

#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
#if __has_include(<sys/rseq.h>)
#include <sys/rseq.h>
#endif

#include "names.h"
#include "writer.h"

/* The recorder changes the unit, once, if the kernel stops trusting the counter. */
static void choose_mode(struct perfvar_writer *writer)
{
	enum perfvar_unit unit = PERFVAR_LOAD(writer->ring->unit);
	bool is_plain;

	writer->unit = unit;
	is_plain = unit == PERFVAR_UNIT_CYCLES && writer->every == 1 && !writer->in_gap &&
		   !writer->thread_mark.region && writer->thread.cpu != &writer->cpu &&
		   !perfvar_details_measure(&writer->details) && !writer->timer_number;
	writer->thread.mode = is_plain ? PERFVAR_MODE_PLAIN : PERFVAR_MODE_LIBRARY;
}

static uint64_t free_slots(const struct perfvar_writer *writer)
{
	const struct perfvar_ring *ring = writer->ring;

	return ring->nr_rows - (ring->head - PERFVAR_ACQUIRE(ring->tail));
}

static void append(struct perfvar_writer *writer, const struct perfvar_row *slots, size_t count)
{
	for (size_t i = 0; i < count; i++)
		writer->thread.rows[(writer->ring->head + i) & writer->thread.row_mask] = slots[i];
	perfvar_shared_add(&writer->ring->head, count);
}

/* Returns false if the mark is still owed. */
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

static void drop(struct perfvar_writer *writer, const struct perfvar_row *slots, size_t count)
{
	const struct perfvar_row *row = &slots[count - 1];
	uint32_t in_ns = row->region & PERFVAR_ROW_IN_NS;
	struct perfvar_tally *tally = &writer->ring->regions[row->region - in_ns].tally;
	struct perfvar_dropped *dropped =
		&tally->dropped[in_ns ? PERFVAR_UNIT_NS : PERFVAR_UNIT_CYCLES];
	uint64_t length = row->end > row->begin ? row->end - row->begin : 0;

	for (; slots < row; slots++)
		if (slots->region == (PERFVAR_ROW_DETAIL | PERFVAR_DETAIL_PAUSED))
			length -= slots->begin < length ? slots->begin : length;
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

void perfvar_writer_put(struct perfvar_writer *writer, const struct perfvar_row *slots,
			size_t count)
{
	if (append_marks(writer) && free_slots(writer) > count) {
		append(writer, slots, count);
		writer->in_gap = false;
	} else if (!writer->gauging.is_on) {
		drop(writer, slots, count);
	}
	choose_mode(writer);
}

void perfvar_writer_publish_names(struct perfvar_writer *writer)
{
	struct perfvar_ring *ring = writer->ring;
	uint32_t count = perfvar_names_count();

	for (uint64_t id = ring->nr_regions; id < count; id++)
		memcpy(ring->regions[id].name, perfvar_name_of(id), sizeof(ring->regions[id].name));
	PERFVAR_RELEASE(ring->nr_regions, count);
	writer->thread.nr_regions = count;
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
		.thread.rows = perfvar_ring_rows(ring),
		.thread.row_mask = ring->nr_rows - 1,
		.thread.head = &ring->head,
		.thread.limit = &ring->limit,
		.ring = ring,
		.thread.cpu = find_cpu(writer),
		.every = recorder->every,
		.timer_number = recorder->timer,
		.calibrates = recorder->calibrates,
		.details.energy_page = energy_page,
		.thread_mark.region = PERFVAR_ROW_THREAD,
		.thread_mark.begin = syscall(SYS_gettid),
	};
	perfvar_writer_publish_names(writer);
	append_marks(writer);

	/* Calls that were open at a fork began on the parent's totals. */
	for (uint64_t i = 0; i < calls->stack.depth; i++)
		calls->stack.calls[i].region &= ~(PERFVAR_CALL_DISTURBED | PERFVAR_CALL_MEASURED);
	perfvar_details_open(&writer->details, recorder, calls->starts, &ring->trouble);
	writer->thread.noise_sequence = writer->details.noise.sequence;
	choose_mode(writer);
}
