// SPDX-License-Identifier: GPL-2.0-or-later
/* Chooses the rows of long tables, and writes the cells that several sections have. */

#include <stdlib.h>
#include <sys/param.h>

#include "report/sections/sections.h"

#define MAX_ROWS_ON_PAGE 100

struct weighing {
	const struct summary *summary;
	uint64_t (*weigh)(const struct summary *summary, size_t index);
};

size_t report_row_limit(const struct report *report, const struct document *document,
			size_t in_text)
{
	return report->settings->lists_all ?
		       SIZE_MAX :
		       document_row_limit(document, in_text, MAX_ROWS_ON_PAGE);
}

static int heaviest_first(const void *left, const void *right, void *data)
{
	const struct weighing *weighing = data;
	size_t a = *(const size_t *)left, b = *(const size_t *)right;
	uint64_t weight_a = weighing->weigh(weighing->summary, a);
	uint64_t weight_b = weighing->weigh(weighing->summary, b);

	if (weight_a != weight_b)
		return weight_a > weight_b ? -1 : 1;
	return (a > b) - (a < b);
}

struct selection select_heaviest(const struct summary *summary, struct document *document,
				 size_t total, size_t limit, bool always_sorts,
				 uint64_t (*weigh)(const struct summary *summary, size_t index))
{
	size_t *items = calloc(total + 1, sizeof(*items)), count = MIN(total, limit);

	if (!items) {
		document_fail(document, -ENOMEM, NULL);
		return (struct selection){ 0 };
	}
	for (size_t i = 0; i < total; i++)
		items[i] = i;
	/* A page folds its long tables, so the rows that matter have to come first. */
	if (count < total || always_sorts || document_has_figures(document))
		qsort_r(items, total, sizeof(*items), heaviest_first,
			&(struct weighing){ summary, weigh });
	return (struct selection){ items, count, total - count };
}

uint64_t weigh_region(const struct summary *summary, size_t index)
{
	return summary->regions.items[index].sum_ns;
}

static uint64_t weigh_own_time(const struct summary *summary, size_t index)
{
	const struct region_summary *region = &summary->regions.items[index];

	return region->lacks_own_time ? 0 : region->own_ns;
}

static bool is_selected(const struct selection *selection, size_t index)
{
	array_for_each(chosen, selection)
		if (*chosen == index)
			return true;
	return false;
}

/* Where calls nest deeply, the largest sums are all of regions that only call others. */
struct selection select_regions(const struct summary *summary, struct document *document,
				size_t limit)
{
	size_t total = summary->regions.count;
	struct selection chosen = select_heaviest(summary, document, total, limit, false,
						  weigh_region);
	struct selection busiest;

	if (!chosen.nr_left_out || !summary->nesting.is_found)
		return chosen;
	busiest = select_heaviest(summary, document, total, limit / 2, true, weigh_own_time);
	array_for_each(index, &busiest) {
		if (!weigh_own_time(summary, *index) || is_selected(&chosen, *index))
			continue;
		/* A selection has room for all entries. */
		chosen.items[chosen.count++] = *index;
		chosen.nr_left_out--;
	}
	free(busiest.items);
	return chosen;
}

void note_left_out(struct document *document, size_t count, const char *noun)
{
	if (count == 1)
		document_footnote(document, "1 %s is left out; --all lists it.", noun);
	else if (count)
		document_footnote(document, "%zu %ss are left out; --all lists them.", count, noun);
}

const char *region_heading(const struct document *document, const char *in_text)
{
	return document_has_figures(document) ? "Region" : in_text;
}

const struct region_summary *begin_region_row(const struct report *report,
					      struct document *document, size_t index,
					      const char *heading)
{
	const struct region_summary *region = &report->summary->regions.items[index];

	document_row(document, "regions", index);
	document_member(document, "name", value_text(region->name));
	document_cell(document, "label", region_heading(document, heading),
		      value_text(region->label));
	return region;
}

/* The two events that every run has get short headings, so that its table fits a terminal. */
static const char *heading_of(const struct run_event *event)
{
	if (!strcmp(event->name, "context-switches"))
		return "switches";
	return strcmp(event->name, "page-faults") ? event->name : "faults";
}

void write_count_cells(struct document *document, const struct run_event *events,
		       const struct count *counts, size_t nr_events)
{
	document_enter(document, "counters");
	for (size_t i = 0; i < nr_events; i++) {
		struct value value = value_whole(counts[i].value,
						 events[i].is_time ? UNIT_NS : UNIT_COUNT);
		char scaled[64];

		if (counts[i].known && counts[i].coverage_ppm < PPM) {
			snprintf(scaled, sizeof(scaled), "%s (%u%%)",
				 format_in_unit(value.real, value.unit).text,
				 counts[i].coverage_ppm / (PPM / 100));
			value.shown = scaled;
			document_footnote(
				document,
				"An event with a share in brackets was counted for only that share of the time, and its count was scaled up.");
		}
		document_cell(document, counts[i].known ? events[i].name : NULL,
			      heading_of(&events[i]), value_if(counts[i].known, value));
	}
	document_leave(document);

	document_enter(document, "coverage");
	for (size_t i = 0; i < nr_events; i++)
		if (counts[i].known && counts[i].coverage_ppm < PPM)
			document_member(document, events[i].name,
					value_real((double)counts[i].coverage_ppm / PPM,
						   UNIT_SHARE));
	document_leave(document);
}

char *command_to_text(char *line, size_t size, const json_t *words)
{
	const json_t *word;
	size_t i, length = 0;

	*line = '\0';
	json_array_foreach(words, i, word) {
		const char *text = json_string_value(word) ?: "";
		const char *quote = !*text || strchr(text, ' ') ? "'" : "";

		if (length < size)
			length += snprintf(line + length, size - length, "%s%s%s%s", i ? " " : "",
					   quote, text, quote);
	}
	if (length >= size)
		memcpy(line + size - sizeof("..."), "...", sizeof("..."));
	return line;
}
