// SPDX-License-Identifier: GPL-2.0-or-later
/* A comparison as text and as JSON. */

#include <math.h>
#include <stdlib.h>

#include "base/json.h"
#include "base/text.h"
#include "cli.h"
#include "report/render/text_table.h"
#include "report/sections/compare.h"
#include "report/sections/report.h"

static struct number_text show_value(const struct quantity *quantity, double value)
{
	if (quantity->kind == QUANTITY_ENERGY)
		return format_si(value / PPM, "J");
	return quantity->is_time ? format_time(value) : format_count(value);
}

static struct number_text show_change(double share)
{
	struct number_text figure;

	if (share < 9)
		snprintf(figure.text, sizeof(figure.text), "%+.1f%%", 100 * share);
	else
		snprintf(figure.text, sizeof(figure.text), "%.3gx", 1 + share);
	return figure;
}

static const char *verdict_words(const struct compared *row)
{
	const struct quantity *quantity = row->sides[0];
	bool is_countable = quantity->kind == QUANTITY_COUNTER && !quantity->is_time;

	if (quantity->kind <= QUANTITY_SUM || row->change.verdict < CHANGE_FASTER)
		return change_verdict_name(row->change.verdict);
	if (row->change.verdict == CHANGE_SLOWER)
		return "more";
	return is_countable ? "fewer" : "less";
}

const char *compare_label(const struct compared *row)
{
	return row->sides[0]->kind == QUANTITY_SUM ? "all its calls" : row->sides[0]->name;
}

struct compare_cells compare_cells(const struct compared *row)
{
	const struct change *change = &row->change;
	const size_t size = sizeof(*(struct compare_cells){ 0 }.texts);
	struct compare_cells cells;
	int length;

	for (int side = 0; side < 2; side++)
		snprintf(cells.texts[side], size, "%s",
			 show_value(row->sides[side], row->values[side]).text);
	snprintf(cells.texts[2], size, "%s", show_change(change->estimate).text);
	snprintf(cells.texts[3], size, "%s to %s", show_change(change->low).text,
		 show_change(change->high).text);
	length = snprintf(cells.texts[4], size, "%s", verdict_words(row));
	if (change->nr_runs_needed)
		snprintf(cells.texts[4] + length, size - length, ": needs %zu runs",
			 change->nr_runs_needed);
	return cells;
}

char *compare_describe(char *text, size_t size, const struct comparison *comparison, int side)
{
	const struct run_set *set = &comparison->sets[side];
	char command[200];

	report_command(command, sizeof(command), set->command);
	snprintf(text, size, "%c: %s, %zu %srun%s%s%s", 'A' + side, set->path, set->starts_s.count,
		 set->simulated ? "simulated " : "", set->starts_s.count == 1 ? "" : "s",
		 *command ? " of " : "", command);
	return text;
}

void compare_print_text(const struct comparison *comparison)
{
	char text[512], escaped[TEXT_ESCAPED_SIZE(sizeof(text))];
	struct text_table grid = { 0 };

	for (int side = 0; side < 2; side++)
		puts(text_escape(escaped, compare_describe(text, sizeof(text), comparison, side)));
	text_table_headings(&grid, COMPARE_HEADINGS, NULL);
	array_for_each(row, &comparison->rows) {
		struct compare_cells cells = compare_cells(row);
		enum quantity_kind kind = row->sides[0]->kind;

		text_table_cell(&grid, "%s%s",
				kind == QUANTITY_SUM	? "    " :
				kind == QUANTITY_REGION ? "  " :
							  "",
				compare_label(row));
		for (size_t i = 0; i < COMPARE_NR_CELLS; i++)
			text_table_cell(&grid, "%s", cells.texts[i]);
		text_table_end_row(&grid);
	}
	putchar('\n');
	text_table_print(&grid, stdout);
	printf("\n" COMPARE_LEGEND "\n", 100 * comparison->tolerance);
}

static json_t *row_to_json(const struct compared *row)
{
	const struct change *change = &row->change;

	return json_pack("{s:o, s:f, s:f, s:o, s:[oo], s:f, s:s, s:o}", "name",
			 json_text(row->sides[0]->name), "a", row->values[0], "b", row->values[1],
			 "change", json_real_or_null(change->estimate), "interval",
			 json_real_or_null(change->low), json_real_or_null(change->high),
			 "confidence", row->confidence, "verdict",
			 change_verdict_name(change->verdict), "repeats_needed",
			 json_u64_if(change->nr_runs_needed, change->nr_runs_needed));
}

static json_t *side_to_json(const struct run_set *set)
{
	return json_pack("{s:o, s:o, s:O?, s:b}", "path", json_text(set->path), "runs",
			 json_u64(set->starts_s.count), "command", set->command, "simulated",
			 set->simulated);
}

json_t *compare_to_json(const struct comparison *comparison)
{
	static const char *const keys[] = { [QUANTITY_TIME] = "time",
					    [QUANTITY_REGION] = "regions",
					    [QUANTITY_SUM] = "sums",
					    [QUANTITY_COUNTER] = "counters",
					    [QUANTITY_ENERGY] = "energy" };
	json_t *all = json_pack("{s:o, s:o, s:b, s:f, s:n, s:[], s:[], s:[], s:n, s:o}", "a",
				side_to_json(&comparison->sets[0]), "b",
				side_to_json(&comparison->sets[1]), "interleaved",
				comparison->is_paired, "tolerance", comparison->tolerance, "time",
				"regions", "sums", "counters", "energy", "warnings",
				notes_to_json(comparison->warnings));

	array_for_each(row, &comparison->rows) {
		const char *key = keys[row->sides[0]->kind];

		if (json_is_array(json_object_get(all, key)))
			json_array_append_new(json_object_get(all, key), row_to_json(row));
		else
			json_put(all, key, row_to_json(row));
	}
	return all;
}
