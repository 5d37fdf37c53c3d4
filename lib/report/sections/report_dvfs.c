// SPDX-License-Identifier: GPL-2.0-or-later
/* What a frequency policy did, in both forms of the report. */

#include <math.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "governors/config.h"
#include "report/render/text_table.h"
#include "report/sections/report.h"

/* The estimate swings about the budget, and is not exact. */
#define HELD_WITHIN_POINTS 1
#define HZ_PER_KHZ 1000

/* Negative unless the policy is "budget". */
static double budget_percent(const struct run_dvfs *dvfs)
{
	const json_t *tunables = json_object_get(dvfs->description, "tunables");
	uint64_t slowdown;

	if (governor_parse_number(&slowdown, GOVERNOR_PERCENT,
				  json_get_text(tunables, "slowdown", "")))
		return -1;
	return (double)slowdown / GOVERNOR_ONE;
}

static double estimated_percent(const struct run_dvfs *dvfs)
{
	return 100.0 * (double)dvfs->slowdown_ppm / PPM;
}

static bool has_held(const struct run_dvfs *dvfs)
{
	return estimated_percent(dvfs) <= budget_percent(dvfs) + HELD_WITHIN_POINTS;
}

static double achieved_khz(const struct run_dvfs *dvfs)
{
	return dvfs->awake_ns > 0 ? dvfs->cycles / dvfs->awake_ns * NS_PER_MS : 0;
}

json_t *report_dvfs_to_json(const struct run_dvfs *dvfs)
{
	bool has_estimate = budget_percent(dvfs) >= 0 && dvfs->frequencies.count;
	json_t *report, *frequencies;

	if (!dvfs->description)
		return json_null();

	frequencies = json_array();
	array_for_each(frequency, &dvfs->frequencies)
		json_array_append_new(
			frequencies,
			json_pack("{s:I, s:o, s:o}", "freq_khz", (json_int_t)frequency->khz, "ns",
				  json_u64((uint64_t)fmin(frequency->ns, (double)INT64_MAX)),
				  "busy_share",
				  dvfs->busy_ns > 0 ?
					  json_real(frequency->busy_ns / dvfs->busy_ns) :
					  json_null()));

	report = json_deep_copy(dvfs->description);
	json_object_del(report, "groups");
	json_put(report, "frequencies", frequencies);
	json_put(report, "achieved_khz",
		 json_u64_if(achieved_khz(dvfs) > 0,
			     (uint64_t)fmin(achieved_khz(dvfs), (double)INT64_MAX)));
	json_put(report, "estimated_slowdown_percent",
		 has_estimate ? json_real(estimated_percent(dvfs)) : json_null());
	json_put(report, "budget_held", has_estimate ? json_boolean(has_held(dvfs)) : json_null());
	return report;
}

static void print_frequencies(const struct run_dvfs *dvfs)
{
	struct text_table grid = { 0 };

	text_table_headings(&grid, "Frequency", "time", "of busy time", NULL);
	array_for_each(frequency, &dvfs->frequencies) {
		text_table_cell(&grid, "%s",
				format_si((double)frequency->khz * HZ_PER_KHZ, "Hz").text);
		text_table_cell(&grid, "%s", format_time(frequency->ns).text);
		if (dvfs->busy_ns > 0)
			text_table_cell(&grid, "%.1f%%", 100 * frequency->busy_ns / dvfs->busy_ns);
		else
			text_table_cell(&grid, "-");
		text_table_end_row(&grid);
	}
	text_table_print(&grid, stdout);
}

void report_print_dvfs(const struct run_dvfs *dvfs)
{
	char text[256], escaped[TEXT_ESCAPED_SIZE(sizeof(text))];

	putchar('\n');
	if (dvfs->frequencies.count)
		print_frequencies(dvfs);

	snprintf(text, sizeof(text), "Policy %s, through %s; misses are %s.",
		 json_get_text(dvfs->description, "policy", "?"),
		 json_get_text(dvfs->description, "route", "?"),
		 json_get_text(dvfs->description, "miss_event", "?"));
	puts(text_escape(escaped, text));
	if (achieved_khz(dvfs) > 0)
		printf("Achieved: %s on average.\n",
		       format_si(achieved_khz(dvfs) * HZ_PER_KHZ, "Hz").text);
	else
		puts("Achieved: unknown, since cycles were not counted.");
	if (budget_percent(dvfs) >= 0 && dvfs->frequencies.count)
		printf("Estimated slowdown: %.1f%% of a budget of %g%%, which %s.\n",
		       estimated_percent(dvfs), budget_percent(dvfs),
		       has_held(dvfs) ? "held" : "did NOT hold");
}
