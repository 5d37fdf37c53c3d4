// SPDX-License-Identifier: GPL-2.0-or-later

#include <inttypes.h>
#include <sys/param.h>

#include "analysis/summary/call_details.h"
#include "base/notes.h"

/* Each end of a call comes up to a period after its snapshot. */
#define MIN_ENERGY_PERIODS 2

static int find_event(struct run *run, const json_t *description)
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

void details_reader_open(struct details_reader *reader, struct run *run, struct run_writer *writer)
{
	const json_t *rows = json_object_get(writer->manifest, "rows");
	const json_t *events = json_object_get(rows, "events");
	json_int_t period_ns = json_integer_value(json_object_get(rows, "energy_period_ns"));

	*reader = (struct details_reader){
		.noise_counted = noise_mask_from_json(json_object_get(rows, "noise_counted")),
		.noise_timed = noise_mask_from_json(json_object_get(rows, "noise_timed")),
		.min_energy_ns = MIN_ENERGY_PERIODS * (uint64_t)MAX(period_ns, 0),
	};
	reader->guesses_migration = !(reader->noise_counted & NOISE_BIT(MIGRATION)) &&
				    json_get_text(json_object_get(writer->manifest, "sources"),
						  "noise", NULL);

	for (size_t i = 0; i < ARRAY_SIZE(reader->events); i++)
		reader->events[i] = i < json_array_size(events) ?
					    find_event(run, json_array_get(events, i)) :
					    -1;
	run->min_energy_ns = MAX(run->min_energy_ns, reader->min_energy_ns);
}

void details_reader_close(struct details_reader *reader)
{
	interrupt_rates_free(&reader->interrupts);
}

static void add_noise(struct run_noise *noise, uint64_t count, uint64_t ns)
{
	noise->count += count;
	noise->ns += ns;
	noise->calls++;
}

static void add_counter(const struct details_reader *reader, struct run_region *region,
			const struct row_detail *detail, size_t index)
{
	struct run_region_counter *counter;

	if (reader->events[index] < 0)
		return;

	counter = &region->counters[reader->events[index]];
	if (detail->key - index == DETAIL_UNCOUNTED) {
		counter->uncounted_ns += detail->first;
	} else {
		counter->value += detail->first;
		counter->running_ns += detail->second;
		counter->calls++;
	}
}

/* The power between the two snapshots, times the length of the call. */
static void add_energy(const struct details_reader *reader, struct run_region_energy *energy,
		       const struct row_detail *detail, uint64_t length_ns)
{
	if (length_ns < reader->min_energy_ns) {
		energy->too_short++;
		return;
	}
	if (!detail->second) {
		energy->unrefreshed++;
		return;
	}
	energy->uj += (__uint128_t)detail->first * length_ns / detail->second;
	energy->ns += length_ns;
	energy->calls++;
}

/* Returns how long the thread was off its CPU. */
static uint64_t add_details(const struct details_reader *reader, struct run_region *region,
			    const struct row_unpacker *rows, uint64_t length_ns)
{
	uint64_t away_ns = 0;

	for (size_t i = 0; i < rows->nr_details; i++) {
		const struct row_detail *detail = &rows->details[i];
		size_t index = detail->key % DETAIL_CLASS_SIZE;
		uint64_t class = detail->key - index;

		if (class == DETAIL_NOISE && index < PERFVAR_NR_NOISE_KINDS)
			add_noise(&region->noise[index], detail->first, detail->second);
		else if (class == DETAIL_COUNTER || class == DETAIL_UNCOUNTED)
			add_counter(reader, region, detail, index);
		else if (detail->key == DETAIL_ENERGY)
			add_energy(reader, &region->energy, detail, length_ns);

		if (detail->key == DETAIL_NOISE + PERFVAR_NOISE_PREEMPTED ||
		    detail->key == DETAIL_NOISE + PERFVAR_NOISE_BLOCKED)
			away_ns += detail->second;
	}
	return away_ns;
}

/* Returns the mask of the kinds that it has added. */
static uint32_t add_interrupts(struct details_reader *reader, struct run_region *region,
			       const struct region_row *row, uint64_t away_ns)
{
	uint64_t length_ns = row->end_ns - row->begin_ns;
	double counts[NR_INTERRUPT_KINDS], share = 1;
	uint32_t known = interrupt_rates_estimate(&reader->interrupts, row->end_cpu, row->begin_ns,
						  row->end_ns, counts);

	if (away_ns)
		share = away_ns < length_ns ? 1 - (double)away_ns / (double)length_ns : 0;
	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
		region->noise[kind].estimate += share * counts[kind];
	return known;
}

void details_reader_add(struct details_reader *reader, struct run_region *region,
			const struct row_unpacker *rows, uint64_t length_ns)
{
	uint64_t away_ns = add_details(reader, region, rows, length_ns);
	const struct region_row *row = &rows->row;
	uint32_t estimated = 0;

	if (reader->interrupts.cpus.count)
		estimated = add_interrupts(reader, region, row, away_ns);
	if (reader->guesses_migration) {
		estimated |= NOISE_BIT(MIGRATION);
		if (row->begin_cpu != row->end_cpu)
			add_noise(&region->noise[PERFVAR_NOISE_MIGRATION], 1, 0);
	}

	region->noise_estimated |= estimated;
	region->noise_uncounted |= ~(reader->noise_counted | estimated);
	region->noise_untimed |= ~reader->noise_timed;
}

void details_note_gaps(struct run *run)
{
	char what[2 * RUN_EVENT_NAME_SIZE];
	uint64_t too_short = 0, unrefreshed = 0;

	array_for_each(region, &run->regions) {
		too_short += region->energy.too_short;
		unrefreshed += region->energy.unrefreshed;
		for (size_t i = 0; i < run->nr_region_events; i++) {
			if (!region->counters[i].calls || run_region_count(region, i).known)
				continue;
			snprintf(what, sizeof(what), "%s in some regions",
				 run->region_events[i].name);
			notes_add(run->missing, NOTE_ABSENT, what,
				  "it had no hardware counter then; fix: ask for fewer events");
		}
	}
	if (too_short)
		notes_add(run->missing, NOTE_ABSENT, "energy of short calls",
			  "%" PRIu64 " were too short for the counter: a call must last %g ms",
			  too_short, (double)run->min_energy_ns / NS_PER_MS);
	if (unrefreshed)
		notes_add(
			run->missing, NOTE_ABSENT, "energy of some long calls",
			"the module's snapshot came late, and so did not change during %" PRIu64
			" of them; this happens when the CPU that takes it is busy or stalled; fix: time longer regions",
			unrefreshed);
}
