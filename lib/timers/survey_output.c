// SPDX-License-Identifier: GPL-2.0-or-later
/* Lays out the survey of the timers, as a table with advice and as JSON. */

#include <math.h>

#include "base/json.h"
#include "platform/timer_cost.h"
#include "report/render/text_table.h"
#include "timers/survey_output.h"

static json_t *timer_to_json(const struct timer_figures *figures, unsigned int id)
{
	json_t *row = json_pack("{s:s, s:b}", "name", perfvar_timer_name(id), "available",
				!figures->err);

	if (figures->err) {
		json_put(row, "why", json_string(timer_strerror(figures->err)));
		return row;
	}
	json_put(row, "ns_per_tick", json_real(figures->timer->ns_per_tick));
	json_put(row, "ordered", json_boolean(figures->is_ordered));
	json_put(row, "cost_ns", json_real(figures->cost_ns));
	json_put(row, "resolution_ns", json_real(figures->resolution_ns));
	json_put(row, "error_ns", json_real(figures->error_ns));
	json_put(row, "jitter_ns", json_real(figures->jitter_ns));
	json_put(row, "skew_ns", json_real_or_null(figures->skew_ns));
	json_put(row, "skew_error_ns", json_real_or_null(figures->skew_error_ns));
	return row;
}

json_t *survey_to_json(const struct timer_survey *survey)
{
	json_t *timers = json_array();

	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++)
		json_array_append_new(timers, timer_to_json(&survey->timers[id], id));
	return json_pack("{s:o, s:s, s:o, s:b}", "timers", timers, "recommended",
			 perfvar_timer_name(survey->recommended), "cpuid_ns",
			 json_real_or_null(survey->cpuid_ns), "cpuid_traps", survey->cpuid_traps);
}

static void add_row(struct text_table *table, const struct timer_figures *figures)
{
	text_table_cell(table, "%s%s", figures->timer->name, figures->is_ordered ? "" : " *");
	text_table_cell(table, "%.1f", figures->cost_ns);
	text_table_cell(table, "%.1f", figures->resolution_ns);
	text_table_cell(table, "%.1f", figures->error_ns);
	text_table_cell(table, "%.1f", figures->jitter_ns);
	if (isnan(figures->skew_ns))
		text_table_cell(table, "-");
	else
		text_table_cell(table, "%.0f +- %.0f%s", figures->skew_ns, figures->skew_error_ns,
				timer_is_skewed(figures) ? " (!)" : "");
	text_table_end_row(table);
}

void survey_print(FILE *out, const struct timer_survey *survey)
{
	const struct timer_figures *best = &survey->timers[survey->recommended];
	struct text_table table = { 0 };

	text_table_headings(&table, "Timer, in ns", "cost", "resolution", "error", "jitter", "skew",
			    NULL);
	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++)
		if (!survey->timers[id].err)
			add_row(&table, &survey->timers[id]);
	text_table_print(&table, out);
	fputs("Error and jitter are those in timing 1 to 2 us of work. Skew is between CPUs.\n"
	      "*: it does not wait for the work before it.\n\n",
	      out);

	/*
	 * A timer whose library is missing gets its reason. The timers from "page" on are missing
	 * only if they are for another processor, which is not worth a line.
	 */
	for (unsigned int id = 0; id < PERFVAR_TIMER_ID_page; id++)
		if (survey->timers[id].err)
			fprintf(out, "%s: %s.\n", perfvar_timer_name(id),
				timer_strerror(survey->timers[id].err));
	if (survey->cpuid_traps)
		fprintf(out,
			"CPUID traps to the hypervisor and takes %.0f ns, "
			"so avoid tsc_asym here.\n",
			survey->cpuid_ns);
	fprintf(out, "Recommended: %s. Its error is under 1%% from about %s.\n", best->timer->name,
		format_time(100 * best->error_ns).text);
}
