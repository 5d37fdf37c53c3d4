// SPDX-License-Identifier: GPL-2.0-or-later
/* Decodes delays.csv, whose rows say who or what took time from a thread. */

#include <strings.h>

#include "runfile/read/file.h"

enum {
	BEGIN,
	END,
	LOST,
	TID,
	CPU,
	KIND,
	EVIDENCE,
	NAME,
	DETAIL,
	WAKER,
	BY_PID,
	BY_TID,
	NR_COLUMNS
};

struct delays_file {
	struct run_file file;
	int columns[NR_COLUMNS];
};

static int read_header(struct run_file *file, const struct table *table, struct error *error)
{
	return run_table_require(table, DELAY_COLUMNS,
				 container_of(file, struct delays_file, file)->columns, error);
}

static size_t find_word(const char *const *words, size_t count, const char *word)
{
	size_t index = 0;

	while (index < count && strcasecmp(words[index], word) != 0)
		index++;
	return index;
}

static int read_row(struct run_file *file, const struct table *table, struct error *error)
{
	const int *columns = container_of(file, struct delays_file, file)->columns;
	struct item item = { ITEM_DELAY, file->rank };
	struct run_text name, detail, waker;
	uint64_t values[NR_COLUMNS];
	int err = run_table_numbers(table, columns, KIND, 1U << TID, values, error) ?:
			  run_table_numbers(table, columns + BY_PID, 2, ~0U, values + BY_PID,
					    error);

	if (err)
		return err;
	if (values[END] < values[BEGIN] || values[END] > INT64_MAX || values[LOST] > INT64_MAX ||
	    values[CPU] >= INTERRUPT_MAX_CPUS ||
	    (values[TID] | values[BY_PID] | values[BY_TID]) > INT32_MAX)
		return error_set(
			error, -EINVAL,
			"line %lu ends before it begins, or has an impossible time, CPU or id",
			table->line_number);

	item.tid = values[TID];
	item.delay = (struct delay){
		values[BEGIN],
		values[END],
		values[LOST],
		values[TID],
		values[CPU],
		find_word(delay_kind_names, NR_DELAY_KINDS, table_text(table, columns[KIND])),
		find_word(delay_evidence_names, NR_DELAY_EVIDENCES,
			  table_text(table, columns[EVIDENCE])),
		run_table_text(&name, table, columns[NAME]),
		run_table_text(&detail, table, columns[DETAIL]),
		run_table_text(&waker, table, columns[WAKER]),
		values[BY_PID],
		values[BY_TID],
	};
	run_file_saw_time(file, item.delay.end_ns);
	/* A later release may know more kinds. */
	if (item.delay.kind == NR_DELAY_KINDS || item.delay.evidence == NR_DELAY_EVIDENCES)
		return 0;
	return scan_emit(file->scan, &item);
}

static int decode(struct scan *scan, struct run_rank *rank)
{
	static const struct run_table_format format = { "begin_ns", read_header, read_row };
	struct delays_file delays;

	if (!run_file_is_expected(scan->run, rank, RUN_DELAYS))
		return 0;
	return run_file_decode_table(&delays.file, scan, rank, RUN_DELAYS, &format);
}

const struct decoder_ops delays_decoder = { ITEM_DELAY, NULL, decode };
