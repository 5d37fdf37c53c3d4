// SPDX-License-Identifier: MIT
/*
 * Checks a TacVar journal and prints it as TacVar's CSV. This file is linked into
 * libtacvar_measure.a, and so may use nothing but libc.
 */

#include <errno.h>
#include <inttypes.h>
#include <stdbool.h>
#include <string.h>

#include "base/cell.h"
#include "runfile/tacvar_journal.h"

#define PRINT_NAME(out, name) tacvar_print_cell(out, name, strnlen(name, sizeof(name)))

void tacvar_print_cell(FILE *out, const char *text, size_t length)
{
	fputc(',', out);
	cell_print(out, text, length);
}

static void print_header(const struct tacvar_journal_header *header, FILE *out)
{
	const char *name = header->events;

	fputs("seq,suite,benchmark,class,test_tag,region_id,timer,raw_start,raw_stop,elapsed_ns,rank,thread,pid,cpu_start,cpu_stop,migrated,valid,source",
	      out);
	fputs(header->nr_events ? ",counter_backend" : "", out);
	for (size_t i = 0; i < header->nr_events; i++) {
		int length = (int)strcspn(name, ",");

		fprintf(out, ",%.*s_start,%.*s_stop,%.*s_delta", length, name, length, name, length,
			name);
		name += length + (name[length] != '\0');
	}
	fputc('\n', out);
}

static void print_row(const struct tacvar_journal_header *header,
		      const struct tacvar_journal_row *row, uint64_t number, FILE *out)
{
	bool has_migrated = row->cpu_start >= 0 && row->cpu_stop >= 0 &&
			    row->cpu_start != row->cpu_stop;
	size_t nr_counts = 3 * header->nr_events;

	fprintf(out, "%" PRIu64, number);
	PRINT_NAME(out, header->suite);
	PRINT_NAME(out, header->benchmark);
	PRINT_NAME(out, header->klass);
	PRINT_NAME(out, header->test_tag);
	fprintf(out, ",%d", row->region_id);
	PRINT_NAME(out, header->timer);
	fprintf(out, ",%" PRIu64 ",%" PRIu64 ",%" PRId64 ",%d,%d,%d,%d,%d,%d,%d", row->raw_start,
		row->raw_stop, row->elapsed_ns, header->rank, header->thread, header->pid,
		row->cpu_start, row->cpu_stop, has_migrated, !has_migrated);
	tacvar_print_cell(out, (const char *)(row->counts + nr_counts), row->source_length);

	if (nr_counts)
		PRINT_NAME(out, header->backend);
	for (size_t i = 0; i < nr_counts; i++) {
		if (row->counts[i] == TACVAR_JOURNAL_UNKNOWN)
			fputc(',', out);
		else
			fprintf(out, ",%" PRIu64, row->counts[i]);
	}
	fputc('\n', out);
}

int tacvar_journal_print(const struct tacvar_journal_header *header, size_t size, FILE *out)
{
	size_t place = sizeof(*header), end;

	if (size < sizeof(*header) ||
	    memcmp(header->magic, TACVAR_JOURNAL_MAGIC, sizeof(header->magic)) != 0)
		return -EINVAL;
	if (header->version > TACVAR_JOURNAL_VERSION)
		return -EPROTO;
	if (header->nr_events > TACVAR_JOURNAL_MAX_EVENTS ||
	    !memchr(header->events, '\0', sizeof(header->events)))
		return -EINVAL;

	print_header(header, out);
	end = __atomic_load_n(&header->end, __ATOMIC_ACQUIRE);
	for (uint64_t number = 1; place < end; number++) {
		const struct tacvar_journal_row *row = (const void *)((const char *)header + place);

		if (place + sizeof(*row) > size)
			return -EINVAL;
		place += tacvar_journal_row_size(header->nr_events, row->source_length);
		if (place > size || place > end)
			return -EINVAL;
		print_row(header, row, number, out);
	}
	return 0;
}
