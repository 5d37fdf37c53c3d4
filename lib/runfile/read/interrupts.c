// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads interrupts.csv. */

#include <errno.h>

#include "runfile/read/file.h"

struct interrupts_reader {
	struct interrupt_rates *rates;
	int time, cpu;
	int kinds[NR_INTERRUPT_KINDS];
};

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct interrupts_reader *reader = data;
	int err = table_require(table, "time_ns", &reader->time, error);

	if (!err)
		err = table_require(table, "cpu", &reader->cpu, error);
	for (size_t kind = 0; !err && kind < NR_INTERRUPT_KINDS; kind++)
		err = table_require(table, noise_names[kind], &reader->kinds[kind], error);
	return err;
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct interrupts_reader *reader = data;
	struct interrupt_sample sample = { 0 };
	uint64_t cpu = 0, total = 0;
	uint32_t unknown = 0;
	int err;

	err = table_number(table, reader->time, &sample.time_ns, error);
	if (!err)
		err = table_number(table, reader->cpu, &cpu, error);
	for (size_t kind = 0; !err && kind < NR_INTERRUPT_KINDS; kind++) {
		if (!*table_text(table, reader->kinds[kind])) {
			unknown |= 1U << kind;
			continue;
		}
		err = table_number(table, reader->kinds[kind], &total, error);
		sample.totals[kind] = (double)total;
	}
	if (err)
		return err;

	err = interrupt_rates_add(reader->rates, cpu, sample, unknown);
	if (err == -EINVAL)
		return error_set(
			error, err,
			"line %lu goes back in time or count, or has a CPU above %d; sort the rows by time",
			table->line_number, INTERRUPT_MAX_CPUS - 1);
	return err ? error_no_memory(error) : 0;
}

int run_read_interrupts(struct run *run, struct run_writer *writer, struct interrupt_rates *rates)
{
	static const struct run_table_reader format = { "time_ns", read_header, read_row };
	struct interrupts_reader reader = { .rates = rates };
	struct run_file file;
	int err;

	if (!run_file_is_expected(run, writer, RUN_INTERRUPTS) ||
	    !run_file_open(&file, run, writer, RUN_INTERRUPTS))
		return 0;

	err = run_file_read_table(&file, &format, &reader);
	run_file_close(&file);
	return err;
}
