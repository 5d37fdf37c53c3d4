// SPDX-License-Identifier: GPL-2.0-or-later
/* The simulator's summary for people. */

#include <math.h>
#include <stdlib.h>

#include "base/text.h"
#include "cli.h"
#include "report/render/text_table.h"
#include "sim.h"
#include "sim/engine/scheduler.h"

#define J_PER_WH 3600

static const char *const figure_labels[NR_FIGURES] = {
	[FIGURE_MEAN_WAIT] = "mean wait (s)",
	[FIGURE_MAX_WAIT] = "longest wait (s)",
	[FIGURE_MEAN_SLOWDOWN] = "mean bounded slowdown",
	[FIGURE_MAKESPAN] = "makespan (s)",
	[FIGURE_UTILIZATION] = "utilization",
	[FIGURE_ENERGY] = "energy",
	[FIGURE_PEAK_POWER] = "peak power",
	[FIGURE_MEAN_SPREAD] = "mean spread",
};

static struct number_text show(enum figure_id id, double value)
{
	struct number_text figure = { "-" };

	if (isnan(value))
		return figure;
	if (id == FIGURE_ENERGY)
		return format_si(value / J_PER_WH, "Wh");
	if (id == FIGURE_PEAK_POWER)
		return format_si(value, "W");
	if (id == FIGURE_UTILIZATION)
		snprintf(figure.text, sizeof(figure.text), "%.1f%%", 100 * value);
	else
		snprintf(figure.text, sizeof(figure.text), "%.*f",
			 id == FIGURE_MEAN_SLOWDOWN || id == FIGURE_MEAN_SPREAD ? 2 : 1, value);
	return figure;
}

static void print_name(const char *before, const char *name, const char *after)
{
	char *escaped = cli_need(text_escape_dup(name));

	printf("%s%s%s", before, escaped, after);
	free(escaped);
}

static void print_workload(const struct scenario *scenario)
{
	const struct workload *workload = scenario->workload;

	print_name("", workload->name, ": ");
	printf("%zu jobs on %u sockets, ", workload->jobs.count, scenario->cluster->nr_sockets);
	if (scenario->cluster->period_us)
		printf("in steps of %g s\n", ticks_seconds(scenario->cluster->period_us));
	else
		puts("in exact time");
	for (size_t i = 0; i < NR_DROPS; i++)
		if (workload->dropped[i])
			printf("  dropped %zu %s\n", workload->dropped[i],
			       workload_drop_reasons[i].text);
	if (workload->nr_cut)
		printf("  cut %zu to their requested time\n", workload->nr_cut);
}

/* A row for the count at @offset in each outcome, unless all are zero. */
static void add_counts(struct text_table *grid, const struct sim_summary *summary,
		       const char *label, size_t offset)
{
	size_t counts[SIM_MAX_POLICIES], any = offset == offsetof(struct outcome, nr_started);

	for (size_t i = 0; i < summary->nr_policies; i++) {
		memcpy(&counts[i], (const char *)&summary->findings[i].outcome + offset,
		       sizeof(size_t));
		any |= counts[i];
	}
	if (!any)
		return;
	text_table_cell(grid, "%s", label);
	for (size_t i = 0; i < summary->nr_policies; i++)
		text_table_cell(grid, "%zu", counts[i]);
	text_table_end_row(grid);
}

static void add_figure(struct text_table *grid, const struct sim_summary *summary,
		       enum figure_id id)
{
	const struct findings *end = summary->findings + summary->nr_policies;

	text_table_cell(grid, "%s", figure_labels[id]);
	for (const struct findings *at = summary->findings; at < end; at++)
		text_table_cell(grid, "%s", show(id, at->outcome.figures[id]).text);
	text_table_end_row(grid);
	if (isnan(summary->findings->ranges[id].low))
		return;

	text_table_cell(grid, "%s", "  95% interval");
	for (const struct findings *at = summary->findings; at < end; at++)
		text_table_cell(grid, "%s to %s", show(id, at->ranges[id].low).text,
				show(id, at->ranges[id].high).text);
	text_table_end_row(grid);
}

static void add_costs(struct text_table *grid, const struct sim_summary *summary, bool of_noise)
{
	static const enum figure_id ids[] = { FIGURE_MEAN_WAIT, FIGURE_MAKESPAN, FIGURE_ENERGY,
					      FIGURE_PEAK_POWER };
	const struct study *study = summary->study;

	text_table_cell(grid, "change from %s",
			of_noise	 ? "variability" :
			!study->governor ? "the cap" :
			study->cap_w	 ? "governor and cap" :
					   "the governor");
	text_table_end_row(grid);
	for (const enum figure_id *id = ids; id < ids + ARRAY_SIZE(ids); id++) {
		text_table_cell(grid, "  %s", figure_labels[*id]);
		for (size_t i = 0; i < summary->nr_policies; i++) {
			const struct findings *at = &summary->findings[i];
			double before = (of_noise ? &at->steady : &at->unlimited)->figures[*id];
			double change = at->outcome.figures[*id] - before;

			if (isnan(change) || (*id != FIGURE_MEAN_WAIT && !before))
				text_table_cell(grid, "-");
			else if (*id == FIGURE_MEAN_WAIT)
				text_table_cell(grid, "%+.1f", change);
			else
				text_table_cell(grid, "%+.1f%%", 100 * change / before);
		}
		text_table_end_row(grid);
	}
}

static void print_table(const struct sim_summary *summary)
{
	static const char *const fate_labels[NR_FATES] = {
		[FATE_TOO_LARGE] = "rejected: too large",
		[FATE_OVER_CAP] = "rejected: over the cap",
		[FATE_UNSTARTED] = "not started",
	};
	struct text_table grid = { 0 };

	text_table_cell(&grid, "policy");
	for (size_t i = 0; i < summary->nr_policies; i++)
		text_table_cell(&grid, "%s", summary->findings[i].policy->name);
	text_table_end_row(&grid);
	add_counts(&grid, summary, "jobs run", offsetof(struct outcome, nr_started));
	add_counts(&grid, summary, "  backscaled", offsetof(struct outcome, nr_shrunk));
	add_counts(&grid, summary, "  slowed by the cap", offsetof(struct outcome, nr_slowed));
	for (size_t i = 0; i < NR_FATES; i++)
		add_counts(&grid, summary, fate_labels[i],
			   offsetof(struct outcome, nr_left_out) + i * sizeof(size_t));
	for (size_t i = 0; i < NR_FIGURES; i++)
		if (i != FIGURE_MEAN_SPREAD || summary->study->scenario.cluster->layout_path)
			add_figure(&grid, summary, i);
	if (summary->findings->has_unlimited)
		add_costs(&grid, summary, false);
	if (summary->findings->has_steady)
		add_costs(&grid, summary, true);
	text_table_print(&grid, stdout);
}

static void print_scaling(const struct profile *profile, const struct sim_scaling *scaling)
{
	struct text_table grid = { 0 };

	print_name("  step: ", profile->step_name, "");
	printf(", %zu calls of %s on average\n", profile->nr_steps,
	       format_time(steps_mean_s(profile->steps) * NS_PER_S).text);
	text_table_headings(&grid, "  tasks", "time with barriers", "95% interval", NULL);
	for (const struct scale *at = scaling->scales; at < scaling->scales + scaling->count;
	     at++) {
		text_table_cell(&grid, "  %u", at->nr_tasks);
		text_table_cell(&grid, "%s%.3fx", at->is_lower_bound ? "at least " : "",
				at->slowdown);
		text_table_cell(&grid, "%.3f to %.3f", at->range.low, at->range.high);
		text_table_end_row(&grid);
	}
	text_table_print(&grid, stdout);
	if (scaling->scales[scaling->count - 1].is_lower_bound)
		puts("  at least: so many tasks meet rarer delays than the run has; record more steps");
}

static void print_profile(const struct sim_summary *summary, size_t index)
{
	static const char *const sources[] = { "assumed", "measured", "fitted" };
	const struct study *study = summary->study;
	const struct profile *profile = &study->profiles[index];
	const struct speed *speed = study->paces[index].speeds;

	if (profile->path) {
		print_name("\nProfile ", profile->name, ": ");
		printf("%zu jobs%s\n", study->nr_jobs_of[index],
		       profile->is_simulated ? "; its run was on simulated hardware" : "");
	} else {
		puts("\nWith no --profile:");
	}
	printf("  a socket draws %.1f W busy (%s) and %.1f W idle (assumed)\n",
	       profile->model.busy_w, sources[profile->power_source], study->idle_w);
	if (summary->findings->has_unlimited)
		printf("  %.0f%% memory-bound (%s), at %.2f to %.2f GHz (%s)\n",
		       100 * pace_memory_share(&profile->model), sources[profile->response_source],
		       governor_slowest(&profile->model.states) / 1e6,
		       governor_fastest(&profile->model.states) / 1e6,
		       sources[profile->has_own_states]);
	if (study->governor)
		printf("  under %s: %.3fx the time at %.1f W\n", study->governor->policy->name,
		       speed->stretch, study->idle_w + (double)speed->extra_mw / MW_PER_W);
	if (profile->steps)
		print_scaling(profile, &summary->scalings[index]);
}

void sim_print_text(const struct sim_summary *summary)
{
	print_workload(&summary->study->scenario);
	putchar('\n');
	print_table(summary);
	for (size_t i = 0; i < summary->study->nr_profiles; i++)
		print_profile(summary, i);
}
