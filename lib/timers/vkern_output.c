// SPDX-License-Identifier: GPL-2.0-or-later
/* Lays out Vkern's score for each timer, as a table and as JSON. */

#include "report/filter_output.h"
#include "report/render/text_table.h"
#include "timers/vkern_output.h"

void vkern_print(FILE *out, const struct vkern_result *result)
{
	struct text_table table = { 0 };

	text_table_headings(&table, "Timer, in ns", "median", "filtered", "error", "filtered",
			    "verdict", NULL);
	for (size_t i = 0; i < result->nr_scores; i++) {
		const struct vkern_score *score = &result->scores[i];

		text_table_cell(&table, "%s", score->timer);
		text_table_cell(&table, "%.1f", score->raw_median_ns);
		text_table_cell(&table, "%.1f", score->filtered_median_ns);
		text_table_cell(&table, "%.1f", score->raw_error_ns);
		text_table_cell(&table, "%.1f", score->filtered_error_ns);
		text_table_cell(&table, "%s", filter_verdict_text(score->verdict));
		text_table_end_row(&table);
	}
	text_table_print(&table, out);
	fprintf(out,
		"\n%zu gauges, with an intended median of %.0f ns. "
		"The error is the mean distance of\n"
		"the quantiles from the intended ones.\n",
		result->nr_samples, result->intended_median_ns);
}

static json_t *score_to_json(const struct vkern_score *score)
{
	return json_pack("{s:s, s:f, s:f, s:f, s:f, s:s}", "name", score->timer, "median_ns",
			 score->raw_median_ns, "filtered_median_ns", score->filtered_median_ns,
			 "error_ns", score->raw_error_ns, "filtered_error_ns",
			 score->filtered_error_ns, "verdict", verdict_name(score->verdict));
}

json_t *vkern_to_json(const struct vkern_result *result)
{
	json_t *timers = json_array();

	for (size_t i = 0; i < result->nr_scores; i++)
		json_array_append_new(timers, score_to_json(&result->scores[i]));
	return json_pack("{s:I, s:i, s:f, s:o}", "samples", (json_int_t)result->nr_samples,
			 "members", result->nr_members, "intended_median_ns",
			 result->intended_median_ns, "timers", timers);
}
