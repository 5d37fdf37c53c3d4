// SPDX-License-Identifier: GPL-2.0-or-later
/* The report of a comparison: its two sides, the change of each quantity, and the gate. */

#include "report/figures/figures.h"
#include "report/sections/sections.h"

#define MAX_REGIONS_ON_PAGE 200
#define MAX_WARNINGS_ON_PAGE 20
#define MAX_COMMAND_LENGTH 200

struct report_title report_title_of_comparison(const struct comparison *comparison)
{
	struct report_title title;

	snprintf(title.text, sizeof(title.text), "%.200s against %.200s", comparison->sets[1].path,
		 comparison->sets[0].path);
	return title;
}

static void write_side(struct document *document, const struct run_set *set, int side)
{
	size_t nr_runs = set->starts_s.count;
	char command[MAX_COMMAND_LENGTH];

	document_enter(document, side ? "b" : "a");
	document_member(document, "path", value_text(set->path));
	document_member(document, "runs", value_whole(nr_runs, UNIT_PLAIN));
	document_json(document, "command", json_incref(set->command));
	document_member(document, "simulated", value_truth(set->simulated));
	document_leave(document);

	command_to_text(command, sizeof(command), set->command);
	document_paragraph(document, PARAGRAPH_LINE, "%c: %s, %zu %srun%s%s%s", 'A' + side,
			   set->path, nr_runs, set->simulated ? "simulated " : "",
			   nr_runs == 1 ? "" : "s", *command ? " of " : "", command);
}

static void write_warnings(struct document *document, const struct notes *warnings)
{
	document_json(document, "warnings", notes_to_json(warnings));
	for (size_t i = 0; i < notes_count(warnings) && i < MAX_WARNINGS_ON_PAGE; i++)
		document_paragraph(document, PARAGRAPH_WARNING, "Warning: %s.",
				   notes_get(warnings, i)->why);
}

static struct number_text format_change(double share)
{
	struct number_text number;

	if (isnan(share))
		snprintf(number.text, sizeof(number.text), "-");
	else if (share < 9)
		snprintf(number.text, sizeof(number.text), "%+.1f%%", 100 * share);
	else
		snprintf(number.text, sizeof(number.text), "%.3gx", 1 + share);
	return number;
}

/* Only a time is faster or slower. Other quantities are more, fewer or less. */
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

static void write_change(struct document *document, const struct compared *row)
{
	const struct change *change = &row->change;
	struct value verdict = value_text(change_verdict_name(change->verdict));
	struct number_text estimate = format_change(change->estimate);
	char words[64];

	document_cell(document, "change", "change",
		      value_shown_as(estimate.text, value_real(change->estimate, UNIT_SHARE)));
	document_json(document, "interval",
		      json_pack("[oo]", json_real_or_null(change->low),
				json_real_or_null(change->high)));
	if (isnan(change->low))
		document_text_cell(document, "interval", "-");
	else
		document_text_cell(document, "interval", "%s to %s",
				   format_change(change->low).text,
				   format_change(change->high).text);
	document_member(document, "confidence", value_real(row->confidence, UNIT_SHARE));

	snprintf(words, sizeof(words), "%s: needs %zu runs", verdict_words(row),
		 change->nr_runs_needed);
	verdict.shown = change->nr_runs_needed ? words : verdict_words(row);
	verdict.style = verdict.text;
	document_cell(document, "verdict", "verdict", verdict);
	document_member(document, "repeats_needed",
			value_if(change->nr_runs_needed,
				 value_whole(change->nr_runs_needed, UNIT_PLAIN)));
}

static void write_value(struct document *document, const struct run_set *set, int side,
			double number, enum unit unit)
{
	struct value value = value_real(number, set->lacks_unit ? UNIT_PLAIN : unit);
	char text[32];

	/* A benchmark's time is a mean of many iterations, so parts of a nanosecond count. */
	if (set->format && !set->lacks_unit && number < 100) {
		snprintf(text, sizeof(text), "%.3g ns", number);
		value.shown = text;
	}
	document_cell(document, side ? "b" : "a", side ? "B" : "A", value);
}

static void write_row(struct document *document, const struct comparison *comparison,
		      const struct compared *row)
{
	const struct quantity *quantity = row->sides[0];
	struct value label = value_text(quantity->label);
	enum unit unit = quantity->is_time ? UNIT_NS : UNIT_COUNT;

	if (quantity->kind >= QUANTITY_ENERGY)
		unit = UNIT_UJ;
	if (quantity->kind == QUANTITY_REGION)
		label.indent = 1;
	if (quantity->kind == QUANTITY_SUM) {
		label.indent = 2;
		label.shown = "all its calls";
		label.style = "part";
	}
	document_member(document, "name", value_text(quantity->name));
	document_cell(document, "label", "", label);
	for (int side = 0; side < 2; side++)
		write_value(document, &comparison->sets[side], side, row->values[side], unit);
	write_change(document, row);
}

static void write_rows(struct document *document, const struct comparison *comparison)
{
	static const struct {
		const char *key;
		bool is_list;
	} kinds[] = {
		[QUANTITY_TIME] = { "time", false },
		[QUANTITY_BENCHMARK] = { "benchmarks", true },
		[QUANTITY_REGION] = { "regions", true },
		[QUANTITY_SUM] = { "sums", true },
		[QUANTITY_COUNTER] = { "counters", true },
		[QUANTITY_ENERGY] = { "energy", false },
		[QUANTITY_NODE_ENERGY] = { "node_energy", false },
		[QUANTITY_GPU_ENERGY] = { "gpu_energy", true },
	};
	size_t limit = document_row_limit(document, SIZE_MAX, MAX_REGIONS_ON_PAGE);
	size_t counts[ARRAY_SIZE(kinds)] = { 0 };

	for (size_t kind = 0; kind < ARRAY_SIZE(kinds); kind++)
		document_json(document, kinds[kind].key, kinds[kind].is_list ? json_array() : NULL);

	document_table(document, "Changes");
	array_for_each(row, &comparison->rows) {
		enum quantity_kind kind = row->sides[0]->kind;
		size_t index = counts[kind]++;

		if (index >= limit && kind <= QUANTITY_SUM) {
			document_footnote(
				document,
				"Further regions are left out here, but are in the text and the JSON.");
			continue;
		}
		document_row(document, NULL, 0);
		if (kinds[kind].is_list)
			document_enter_item(document, kinds[kind].key, index);
		else
			document_enter(document, kinds[kind].key);
		write_row(document, comparison, row);
		document_leave(document);
	}
	document_end_table(document);
	document_gap(document);
	document_paragraph(document, PARAGRAPH_PLAIN,
			   "%sThe verdict \"same\" means a change within %g%%.",
			   comparison->sets[0].format || comparison->sets[1].format ?
				   "Each time counts as one run. " :
			   comparison_has(comparison, QUANTITY_REGION) ?
				   "A region's first figure is its median call. " :
				   "",
			   100 * comparison->tolerance);
	if (comparison->is_paired)
		document_paragraph(
			document, PARAGRAPH_PLAIN,
			"The change compares each run of B with the run of A next to it, so it may differ from the ratio of the two columns.");
}

static const char *what_is_judged(const struct comparison *comparison)
{
	if (comparison_has(comparison, QUANTITY_REGION))
		return "the total time, and each region's median and sum";
	return comparison_has(comparison, QUANTITY_BENCHMARK) ? "each row's time" :
								"the total time";
}

static void write_gate(struct document *document, const struct comparison *comparison, double limit)
{
	static const char *const results[] = { "passed", "undecided", "failed" };
	const char *judged = what_is_judged(comparison);
	const struct compared *row;
	const char *result = results[comparison_gate(comparison, limit, &row)];

	document_enter(document, "gate");
	document_member(document, "limit", value_real(limit, UNIT_SHARE));
	document_member(document, "result", value_text(result));
	document_member(document, "name", value_text(row ? row->sides[0]->name : NULL));
	document_member(document, "label", value_text(row ? row->sides[0]->label : NULL));
	document_member(document, "judged", value_text(judged));
	document_leave(document);
	document_paragraph(document, PARAGRAPH_LINE, "The gate of %g%% judged %s: %s.", 100 * limit,
			   judged, result);
}

void report_write_comparison(struct document *document, const struct comparison *comparison,
			     double limit)
{
	for (int side = 0; side < 2; side++)
		write_side(document, &comparison->sets[side], side);
	document_member(document, "interleaved", value_truth(comparison->is_paired));
	document_member(document, "tolerance", value_real(comparison->tolerance, UNIT_SHARE));
	write_warnings(document, comparison->warnings);
	write_rows(document, comparison);

	document_json(document, "gate", NULL);
	if (!isnan(limit))
		write_gate(document, comparison, limit);
	if (document_has_figures(document))
		figures_of_comparison(document, comparison);
}
