// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar timers */

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "base/json.h"
#include "cli.h"
#include "platform/timer_cost.h"
#include "report/render/text_table.h"
#include "timers/survey.h"

static const char help[] =
	"usage: perfvar timers [--json]\n\n"
	"Measures each timer's cost, resolution, error, jitter and skew between CPUs, and\n"
	"recommends one for perfvar run --timer.\n\n"
	"      --json  print the same as JSON\n\n"
	"Example: perfvar timers\n";

static json_t *describe(const struct timer_figures *figures, unsigned int id)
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

static void print_json(const struct timer_survey *survey)
{
	json_t *timers = json_array();

	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++)
		json_array_append_new(timers, describe(&survey->timers[id], id));
	cli_print_json(json_pack("{s:o, s:s, s:o, s:b}", "timers", timers, "recommended",
				 perfvar_timer_name(survey->recommended), "cpuid_ns",
				 json_real_or_null(survey->cpuid_ns), "cpuid_traps",
				 survey->cpuid_traps));
}

static void print_row(struct text_table *table, const struct timer_figures *figures)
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

static void print_text(const struct timer_survey *survey)
{
	const struct timer_figures *best = &survey->timers[survey->recommended];
	struct text_table table = { 0 };

	text_table_headings(&table, "Timer, in ns", "cost", "resolution", "error", "jitter", "skew",
			    NULL);
	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++)
		if (!survey->timers[id].err)
			print_row(&table, &survey->timers[id]);
	text_table_print(&table, stdout);
	puts("Error and jitter are those in timing 1 to 2 us of work. Skew is between CPUs.\n"
	     "*: it does not wait for the work before it.\n");

	/* Another architecture's are not worth a line. */
	for (unsigned int id = 0; id < PERFVAR_TIMER_ID_page; id++)
		if (survey->timers[id].err)
			printf("%s: %s.\n", perfvar_timer_name(id),
			       timer_strerror(survey->timers[id].err));
	if (survey->cpuid_traps)
		printf("CPUID traps to the hypervisor and takes %.0f ns, so avoid tsc_asym here.\n",
		       survey->cpuid_ns);
	printf("Recommended: %s. Its error is under 1%% from about %s.\n", best->timer->name,
	       format_time(100 * best->error_ns).text);
}

int timers_main(int argc, char **argv)
{
	bool as_json = cli_only_json_old(argc, argv, help);
	struct timer_survey survey;
	struct error error;

	if (survey_timers(&survey, &error)) {
		cli_message("%s", error.text);
		return EXIT_FAILURE;
	}
	(as_json ? print_json : print_text)(&survey);
	return EXIT_SUCCESS;
}
