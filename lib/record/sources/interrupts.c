// SPDX-License-Identifier: GPL-2.0-or-later
/* Sums the lines of /proc/interrupts and /proc/softirqs for each CPU. */

#include <stdio.h>
#include <stdlib.h>

#include <perfvar.h>

#include "base/cpu_set.h"
#include "base/text.h"
#include "record/sources/interrupts.h"

/* Sampling takes at most 1% of a CPU. */
#define REST_FACTOR 100

struct columns {
	DECLARE_ARRAY(uint64_t, cpus);
};

/* These lines repeat a part of another line, or count something other than interrupts. */
static bool is_left_out(const char *line)
{
	static const char *const labels[] = {
		"PMI:", "TLB:", "RTR:", "MCP:", "ERR:", "MIS:", "Err:"
	};

	for (size_t i = 0; i < ARRAY_SIZE(labels); i++)
		if (text_after(line, labels[i]))
			return true;
	return false;
}

static void read_heading(struct columns *columns, const char *line)
{
	uint64_t *cpu;

	while ((line = strstr(line, "CPU")) && (cpu = array_push(&columns->cpus))) {
		line += strlen("CPU");
		text_take_u64(&line, cpu);
	}
}

static void add_line(struct interrupts *interrupts, const struct columns *columns, const char *line,
		     enum perfvar_noise_kind kind)
{
	line += strspn(line, " ");
	if (is_left_out(line) || !strchr(line, ':'))
		return;
	if (text_after(line, "NMI:"))
		kind = PERFVAR_NOISE_NMI;

	line = strchr(line, ':') + 1;
	array_for_each(cpu, &columns->cpus) {
		uint64_t count;

		line += strspn(line, " ");
		if (text_take_u64(&line, &count))
			return;
		if (*cpu < interrupts->cpus.count) {
			interrupts->cpus.items[*cpu].kinds[kind].now += count;
			interrupts->cpus.items[*cpu].kinds[kind].is_known = true;
		}
	}
}

void interrupts_read(struct interrupts *interrupts, const char *path, enum perfvar_noise_kind kind)
{
	FILE *file = fopen(path, "re");
	struct columns columns = { 0 };
	char *line = NULL;
	size_t size = 0;

	if (!file)
		return;

	if (getline(&line, &size, file) > 0)
		read_heading(&columns, line);
	while (getline(&line, &size, file) > 0)
		add_line(interrupts, &columns, line, kind);
	free(line);
	free(columns.cpus.items);
	fclose(file);
}

static void write_count(struct output *output, struct interrupt_count *count)
{
	/* The sum falls when a device's line goes away, and such a step is ignored. */
	int32_t step = (int32_t)(count->now - count->last);

	if (count->is_known && count->was_known && step > 0)
		count->total += step;
	output_cell_if(output, count->is_known, count->total);
	*count = (struct interrupt_count){ .last = count->now,
					   .was_known = count->is_known,
					   .total = count->total };
}

void interrupts_sample(struct interrupts *interrupts, bool is_last)
{
	struct output *output = interrupts->output;
	uint64_t now_ns = perfvar_now_ns();

	if (!output || (now_ns < interrupts->next_ns && !is_last))
		return;

	interrupts_read(interrupts, "/proc/interrupts", PERFVAR_NOISE_IRQ);
	interrupts_read(interrupts, "/proc/softirqs", PERFVAR_NOISE_SOFTIRQ);
	array_for_each(cpu, &interrupts->cpus) {
		if (!cpu->is_wanted)
			continue;

		output_number(output, now_ns);
		output_cell(output, cpu - interrupts->cpus.items);
		for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++)
			write_count(output, &cpu->kinds[kind]);
		output_end_row(output);
	}
	interrupts->next_ns = now_ns + REST_FACTOR * (perfvar_now_ns() - now_ns);
}

void interrupts_start(struct interrupts *interrupts, struct output *output)
{
	struct cpu_set allowed;

	interrupts->output = output;
	output_text(output, "time_ns,cpu");
	for (size_t kind = 0; kind < NR_INTERRUPT_KINDS; kind++) {
		output_text(output, ",");
		output_text(output, noise_names[kind]);
	}
	output_text(output, "\n");

	if (cpu_set_get_affinity(&allowed, 0))
		return;
	cpu_set_for_each(cpu, &allowed)
		if (array_extend(&interrupts->cpus, cpu + 1 - interrupts->cpus.count))
			interrupts->cpus.items[cpu].is_wanted = true;
	interrupts_sample(interrupts, false);
}

void interrupts_free(struct interrupts *interrupts)
{
	free(interrupts->cpus.items);
}
