// SPDX-License-Identifier: GPL-2.0-or-later
/* The report for people. */

#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "base/json.h"
#include "base/text.h"
#include "cli.h"
#include "report/sections/findings.h"
#include "report/sections/report.h"
#include "report/sections/report_table.h"

#define MAX_THREAD_ROWS 10
#define MAX_COMMAND_LENGTH 200
#define LABEL_WIDTH 9
#define NOTE_INDENT 4

static __printf(2, 3) void print_fact(const char *label, const char *format, ...)
{
	char text[1024], escaped[TEXT_ESCAPED_SIZE(sizeof(text))];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	printf("%-*s", LABEL_WIDTH, label);
	text_paragraph(stdout, text_escape(escaped, text), LABEL_WIDTH, LABEL_WIDTH);
}

char *report_command(char *line, size_t size, const json_t *words)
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

static void print_time(const struct run *run)
{
	char ending[64] = "; its end was not recorded", cost[64] = "";

	if (run->signal)
		snprintf(ending, sizeof(ending), ", ended by signal %d (%s)", run->signal,
			 strsignal(run->signal));
	else if (run->exit_status != RUN_UNKNOWN)
		snprintf(ending, sizeof(ending), ", exit status %d", run->exit_status);
	if (run->recorder_cpu_ns)
		snprintf(cost, sizeof(cost), "; perfvar used %s of CPU",
			 format_time((double)run->recorder_cpu_ns).text);
	print_fact("Time", "%s elapsed%s%s", format_time((double)run->elapsed_ns).text, ending,
		   cost);
	if (run->usage.is_known)
		print_fact("CPU", "%s in user mode and %s in the kernel",
			   format_time((double)run->usage.user_ns).text,
			   format_time((double)run->usage.system_ns).text);
}

static void print_heading(const struct run *run)
{
	const json_t *sources = json_object_get(run->manifest, "sources");
	char line[MAX_COMMAND_LENGTH];

	print_fact("Command", "%s",
		   report_command(line, sizeof(line), json_object_get(run->manifest, "command")));
	print_fact("Machine", "%s, %s, Linux %s", json_get_text(run->manifest, "host", "?"),
		   json_get_text(json_object_get(run->manifest, "cpu"), "model", "?"),
		   json_get_text(run->manifest, "kernel", "?"));
	if (run->writers.items->rank != RUN_UNKNOWN)
		print_fact("Job", "%zu ranks; the time is the slowest one's", run->writers.count);
	print_time(run);
	print_fact("Sources", "clock: %s, counters: %s, energy: %s%s%s",
		   json_get_text(sources, "clock", "none"),
		   json_get_text(sources, "counters", "none"),
		   json_get_text(sources, "energy", "none"), run->regions.count ? ", noise: " : "",
		   run->regions.count ? json_get_text(sources, "noise", "none") : "");
	if (run->simulated)
		print_fact("Note", "simulated hardware: no figure here describes a real machine");
}

static void thread_row(struct text_table *grid, const struct run *run,
		       const struct run_thread *thread)
{
	int rank = run->writers.items[thread->writer].rank;

	text_table_cell(grid, "%s", *thread->name ? thread->name : "?");
	if (rank != RUN_UNKNOWN)
		text_table_cell(grid, "%d", rank);
	if (thread->tid)
		text_table_cell(grid, "%" PRIu32, thread->tid);
	else
		text_table_cell(grid, "-");
	for (size_t i = 0; i < run->nr_events; i++)
		report_count_cell(grid, &run->events[i], thread->counts[i]);
	text_table_end_row(grid);
}

/* By CPU time if the run has it, and else by its first event. */
static uint64_t weigh_thread(const struct run *run, size_t index)
{
	size_t event = run->nr_events - 1;

	while (event && !run->events[event].is_time)
		event--;
	return run->threads.items[index].counts[event].value;
}

static void print_threads(const struct run *run, bool all)
{
	size_t count = run->threads.count, shown = all ? count : MIN(count, MAX_THREAD_ROWS);
	struct ranked *order = report_rank(run, count, shown, weigh_thread);
	bool has_ranks = run->writers.items->rank != RUN_UNKNOWN, is_scaled = false;
	struct text_table grid = { 0 };

	text_table_cell(&grid, "Thread");
	if (has_ranks)
		text_table_cell(&grid, "rank");
	text_table_cell(&grid, "tid");
	for (size_t i = 0; i < run->nr_events; i++)
		text_table_cell(&grid, "%s", report_heading(&run->events[i]));
	text_table_end_row(&grid);

	for (size_t i = 0; i < shown; i++)
		thread_row(&grid, run, &run->threads.items[order[i].index]);
	free(order);

	text_table_cell(&grid, "total");
	for (int i = 0; i <= has_ranks; i++)
		text_table_cell(&grid, "%s", "");
	for (size_t i = 0; i < run->nr_events; i++) {
		report_count_cell(&grid, &run->events[i], run->events[i].total);
		is_scaled |= run->events[i].total.known && run->events[i].total.coverage_ppm < PPM;
	}

	putchar('\n');
	text_table_print(&grid, stdout);
	if (shown < count)
		printf("The total includes %zu smaller rows; --all lists them.\n", count - shown);
	if (is_scaled)
		puts(REPORT_SCALED_LEGEND);
}

static void energy_row(struct text_table *grid, const char *name, const struct run_domain *domain)
{
	text_table_cell(grid, "%s", name);
	if (domain->known) {
		text_table_cell(grid, "%s%s", domain->has_gaps ? "at least " : "",
				format_si((double)domain->uj / PPM, "J").text);
		text_table_cell(grid, "%s", format_si(domain->watts, "W").text);
	} else {
		text_table_cell(grid, "-");
		text_table_cell(grid, "-");
	}
}

static void print_energy(const struct run *run)
{
	struct text_table grid = { 0 };

	text_table_cell(&grid, "Domain");
	text_table_cell(&grid, run->simulated ? "simulated energy" : "energy");
	text_table_cell(&grid, "power");
	text_table_end_row(&grid);

	array_for_each(domain, &run->domains)
		if (domain->in_total)
			energy_row(&grid, domain->name, domain);
	energy_row(&grid, "total", &run->energy_total);
	array_for_each(domain, &run->domains) {
		char name[sizeof(domain->name) + sizeof(" (not added)")];

		snprintf(name, sizeof(name), "%s (not added)", domain->name);
		if (!domain->in_total)
			energy_row(&grid, name, domain);
	}
	putchar('\n');
	text_table_print(&grid, stdout);
}

/* Neighbours with the same cause share a paragraph. */
static void print_notes(const char *title, const struct notes *notes)
{
	char text[4096];
	size_t length = 0;

	if (notes_count(notes))
		printf("\n%s\n", title);

	notes_for_each(note, notes) {
		const char *why = note->why;
		bool is_shared = note + 1 < notes->list.items + notes->list.count &&
				 !strcmp(why, note[1].why);

		length += snprintf(text + length, sizeof(text) - length, "%s%s%s", note->what,
				   is_shared ? ", " : ": ", is_shared ? "" : why);
		length = MIN(length, sizeof(text) - 1);
		if (!is_shared) {
			text_paragraph(stdout, text, printf("  "), NOTE_INDENT);
			length = 0;
		}
	}
}

void report_print_text(const struct run *run, const struct diagnosis *diagnosis, bool all)
{
	if (run->tacvar_ranks)
		print_fact("Data", "TacVar's, of %zu rank%s; timer: %s", run->tacvar_ranks,
			   run->tacvar_ranks == 1 ? "" : "s", run->timer ?: "unknown");
	else
		print_heading(run);
	if (run->regions.count || diagnosis->findings.count)
		findings_print(run, diagnosis);
	if (run->threads.count && run->nr_events)
		print_threads(run, all);
	if (run->domains.count)
		print_energy(run);
	if (run->metrics.count)
		report_print_metrics(run, all);
	if (run->dvfs.description)
		report_print_dvfs(&run->dvfs);
	if (run->regions.count)
		report_print_regions(run, diagnosis, all);
	print_notes("Not measured (see perfvar doctor)", run->missing);
	print_notes("Sources passed over", run->passed_over);
}
