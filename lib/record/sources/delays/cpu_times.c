// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses /proc/stat, and names an interrupt after the line that has grown most on its CPU. */

#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include <perfvar.h>

#include "base/text.h"
#include "record/sources/delays/delays.h"

/* The files are slow to read on a large machine, so this takes at most 0.2% of a CPU. */
#define REST_FACTOR 500
/* Interrupts may matter if devices raise this many a second, or if they get two ticks in one. */
#define BUSY_RATE 1000

/* The columns of a CPU's line, after its name. */
enum {
	COLUMN_IRQ = 5,
	COLUMN_SOFTIRQ,
	COLUMN_STEAL,
	NR_COLUMNS
};

struct busiest_line {
	const char *name;
	uint64_t growth;
};

/* Returns the column of @cpu among those in the heading, which lists only some CPUs, or -1. */
static int column_of(const char *heading, uint64_t cpu)
{
	uint64_t number;

	for (int column = 0; (heading = strstr(heading, "CPU")); column++) {
		heading += strlen("CPU");
		if (!text_take_u64(&heading, &number) && number == cpu)
			return column;
	}
	return -1;
}

/* Returns the name of a device's or a softirq's line, or null for what comes with any work. */
static const char *name_line(char *label, char *rest, bool is_softirq)
{
	if (is_softirq)
		return strstr("TIMER SCHED RCU", label) ? NULL : label;
	rest[strcspn(rest, "\n")] = '\0';
	return isdigit((unsigned char)*label) && strrchr(rest, ' ') ? strrchr(rest, ' ') + 1 : NULL;
}

static struct busiest_line find_busiest(struct delays *delays, uint32_t cpu, bool is_softirq)
{
	FILE *file = fopen(is_softirq ? "/proc/softirqs" : "/proc/interrupts", "re");
	struct busiest_line busiest = { 0 };
	char *line = NULL, key[64];
	size_t size = 0;
	int column = file && getline(&line, &size, file) > 0 ? column_of(line, cpu) : -1;

	while (column >= 0 && getline(&line, &size, file) > 0) {
		char *rest = line + strspn(line, " "), *label = strsep(&rest, ":");
		const char *name = rest ? name_line(label, rest, is_softirq) : NULL;
		uint32_t count = 0;
		ssize_t before;

		if (!name)
			continue;
		for (int i = 0; i <= column; i++)
			count = strtoul(rest, &rest, 10);
		snprintf(key, sizeof(key), "%u %s", cpu, label);
		before = map_get(&delays->times.counts, key);
		map_put(&delays->times.counts, key, count);
		if (before != MAP_ABSENT && count - (uint32_t)before > busiest.growth)
			busiest = (struct busiest_line){ delays_name(delays, name),
							 count - (uint32_t)before };
	}
	free(line);
	if (file)
		fclose(file);
	return busiest;
}

static void log_ticks(struct delays *delays, struct delay delay, enum delay_kind kind,
		      uint64_t ticks)
{
	delay.kind = kind;
	delay.lost_ns = ticks * (NS_PER_S / sysconf(_SC_CLK_TCK));
	delays_log(delays, NULL, &delay);
}

static void log_interrupts(struct delays *delays, struct delay delay, struct cpu_ticks grown)
{
	struct busiest_line device = find_busiest(delays, delay.cpu, false), softirq;

	delay.name = device.name;
	log_ticks(delays, delay, DELAY_IRQ, grown.irq);
	if (!grown.softirq)
		return;

	/* A device may raise its softirq less often than it interrupts, but not much more often. */
	softirq = find_busiest(delays, delay.cpu, true);
	if (softirq.name && 4 * device.growth >= softirq.growth)
		delay.detail = softirq.name;
	else
		delay.name = softirq.name;
	log_ticks(delays, delay, DELAY_SOFTIRQ, grown.softirq);
}

static uint64_t growth(uint64_t now, uint64_t before)
{
	return now > before ? now - before : 0;
}

/* Returns how many ticks interrupts have taken on the CPU of @line. */
static uint64_t read_cpu(struct delays *delays, char *line, uint64_t now_ns)
{
	struct cpu_times *times = &delays->times;
	uint64_t cpu = strtoul(line, &line, 10), columns[NR_COLUMNS];
	struct delay delay = { times->read_ns, now_ns, .cpu = cpu, .evidence = DELAY_SAMPLED };
	struct cpu_ticks *ticks, grown;
	bool is_first;

	if (!cpu_set_has(&delays->cpus, (int)cpu) ||
	    (cpu >= times->cpus.count && !array_extend(&times->cpus, cpu + 1 - times->cpus.count)))
		return 0;
	for (size_t i = 0; i < NR_COLUMNS; i++)
		columns[i] = strtoull(line, &line, 10);

	ticks = &times->cpus.items[cpu];
	is_first = !ticks->is_known;
	grown = (struct cpu_ticks){ growth(columns[COLUMN_IRQ], ticks->irq),
				    growth(columns[COLUMN_SOFTIRQ], ticks->softirq),
				    growth(columns[COLUMN_STEAL], ticks->steal) };
	*ticks = (struct cpu_ticks){ columns[COLUMN_IRQ], columns[COLUMN_SOFTIRQ],
				     columns[COLUMN_STEAL], true };
	if (is_first)
		return 0;

	log_ticks(delays, delay, DELAY_HYPERVISOR, grown.steal);
	if (!delays->has_interrupts && (grown.irq || grown.softirq))
		log_interrupts(delays, delay, grown);
	return grown.irq + grown.softirq;
}

/* The line's first number is the total, which includes the timer. The others are the devices'. */
static uint64_t sum_devices(char *line)
{
	uint64_t sum = 0;

	strtoull(line, &line, 10);
	while (*line == ' ' && isdigit((unsigned char)line[1]))
		sum += strtoull(line, &line, 10);
	return sum;
}

bool cpu_times_sample(struct delays *delays, uint64_t now_ns)
{
	struct cpu_times *times = &delays->times;
	uint64_t begin_ns = perfvar_now_ns(), ticks = 0, interrupts = 0;
	FILE *file = now_ns >= times->next_ns ? fopen("/proc/stat", "re") : NULL;
	char *line = NULL;
	size_t size = 0;
	bool is_busy;

	if (!file)
		return false;
	while (getline(&line, &size, file) > 0) {
		if (text_after(line, "cpu") && isdigit((unsigned char)line[strlen("cpu")]))
			ticks += read_cpu(delays, line + strlen("cpu"), now_ns);
		else if (text_after(line, "intr"))
			interrupts = sum_devices(line + strlen("intr"));
	}
	free(line);
	fclose(file);

	is_busy = times->read_ns && growth(interrupts, times->device_interrupts) * NS_PER_S >
					    BUSY_RATE * (now_ns - times->read_ns + NS_PER_S / 50);
	is_busy |= ticks > 1 || (ticks && now_ns < times->charged_ns + NS_PER_S);
	times->charged_ns = ticks ? now_ns : times->charged_ns;
	times->device_interrupts = interrupts;
	times->read_ns = now_ns;
	times->next_ns = now_ns + REST_FACTOR * (perfvar_now_ns() - begin_ns);
	return is_busy;
}

void cpu_times_free(struct cpu_times *times)
{
	free(times->cpus.items);
	map_free(&times->counts);
}
