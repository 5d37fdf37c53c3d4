// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes interrupts.csv, whose rows hold one CPU's running totals of interrupts. */

#include "runfile/read/file.h"

struct interrupts_file {
	struct run_file file;
	int time, cpu;
	int kinds[NR_INTERRUPT_KINDS];
};

static int read_header(struct run_file *file, const struct table *table, struct error *error)
{
	struct interrupts_file *interrupts = container_of(file, struct interrupts_file, file);
	int err = table_require(table, "time_ns", &interrupts->time, error) ?:
			  table_require(table, "cpu", &interrupts->cpu, error);

	for (size_t kind = 0; !err && kind < NR_INTERRUPT_KINDS; kind++)
		err = table_require(table, noise_names[kind], &interrupts->kinds[kind], error);
	return err;
}

static int read_row(struct run_file *file, const struct table *table, struct error *error)
{
	struct interrupts_file *interrupts = container_of(file, struct interrupts_file, file);
	struct item item = { ITEM_INTERRUPTS, file->rank, .interrupts = { 0 } };
	struct interrupt_totals *row = &item.interrupts;
	int err = table_number(table, interrupts->time, &row->time_ns, error) ?:
			  table_number(table, interrupts->cpu, &row->cpu, error);

	for (size_t kind = 0; !err && kind < NR_INTERRUPT_KINDS; kind++) {
		int column = interrupts->kinds[kind];

		if (*table_text(table, column))
			err = table_number(table, column, &row->totals[kind], error);
		else
			row->unknown |= 1U << kind;
	}
	if (err)
		return err;

	err = row->cpu < INTERRUPT_MAX_CPUS ? scan_emit(file->scan, &item) : -EINVAL;
	if (err == -EINVAL)
		error_set(
			error, err,
			"line %lu goes back in time or count, or has a CPU above %d; sort the rows by time",
			table->line_number, INTERRUPT_MAX_CPUS - 1);
	return err;
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	static const struct run_table_format format = { "time_ns", read_header, read_row };
	struct interrupts_file interrupts;

	if (!run_file_is_expected(scan->run, rank, RUN_INTERRUPTS))
		return 0;
	return run_file_decode_table(&interrupts.file, scan, rank, RUN_INTERRUPTS, &format);
}

const struct decoder_ops interrupts_decoder = { ITEM_INTERRUPTS, NULL, decode };
