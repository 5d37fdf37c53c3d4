// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens the files of a rank, and finds out whether each is whole and belongs to the run. */

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/cell.h"
#include "base/notes.h"
#include "runfile/read/file.h"

/* A spreadsheet may have rounded the times. */
#define TIME_SLACK_NS (10 * NS_PER_MS)

FILE *run_open_stream(const struct run *run, const char *name)
{
	/* Opening a pipe would otherwise wait for its writer. */
	int fd = openat(run->fd, name, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
	FILE *stream = NULL;
	struct stat status;

	if (fd < 0 || fstat(fd, &status))
		return NULL;

	if (S_ISREG(status.st_mode))
		stream = fdopen(fd, "r");
	else
		errno = S_ISDIR(status.st_mode) ? EISDIR : EINVAL;
	if (!stream)
		close(fd);
	return stream;
}

static void note_damage(const struct run_file *file, const char *what, const char *why)
{
	if (file->scan->is_first)
		run_note_damage(file->run, what, why);
}

static void name_file(char name[NAME_MAX + 1], const struct run_rank *rank, const char *kind)
{
	if (rank->number == RUN_UNKNOWN)
		snprintf(name, NAME_MAX + 1, "%s", kind);
	else
		snprintf(name, NAME_MAX + 1, RUN_RANK_PREFIX "%d.%s", rank->number, kind);
}

static json_int_t promised_rows(const struct run_rank *rank, const char *kind)
{
	const json_t *rows = json_object_get(run_rank_end(rank), "rows");

	return json_integer_value(json_object_get(rows, kind));
}

bool run_file_is_expected(const struct run *run, const struct run_rank *rank, const char *kind)
{
	char name[NAME_MAX + 1];

	name_file(name, rank, kind);
	return promised_rows(rank, kind) || !faccessat(run->fd, name, F_OK, 0);
}

bool run_file_open(struct run_file *file, struct scan *scan, struct run_rank *rank,
		   const char *kind)
{
	*file = (struct run_file){ .scan = scan, .run = scan->run, .rank = rank, .kind = kind };
	name_file(file->name, rank, kind);
	file->stream = run_open_stream(file->run, file->name);
	if (!file->stream) {
		error_set(&file->problem, 0, "cannot read %s/%s: %s", file->run->path, file->name,
			  strerror(errno));
		note_damage(file, file->name, file->problem.text);
		scan->nr_unreadable++;
	}
	return file->stream;
}

static bool has_extra_rows(const struct run_file *file)
{
	const json_t *rows = json_object_get(run_rank_end(file->rank), "rows");

	return json_object_get(rows, file->kind) &&
	       (json_int_t)file->rows > promised_rows(file->rank, file->kind);
}

/* Returns whether the file is whole and belongs to the run. */
static bool check(const struct run_file *file)
{
	json_int_t promised = promised_rows(file->rank, file->kind);
	char what[2 * NAME_MAX], count[64] = "";
	struct error why;

	if ((file->is_foreign && promised <= (json_int_t)file->rows) || has_extra_rows(file)) {
		error_set(
			&why, 0,
			"%s/%s is not the file that this run wrote: %s; figures from it are not this run's; fix: restore the file, or record again",
			file->run->path, file->name,
			has_extra_rows(file) ?
				"it has more rows than " RUN_MANIFEST " counts" :
				"its times or its checksum do not match " RUN_MANIFEST);
		note_damage(file, file->name, why.text);
		return false;
	}
	if (promised > (json_int_t)file->rows)
		snprintf(count, sizeof(count), "; %" PRIu64 " of its %lld rows are used",
			 file->rows, promised);
	else if (file->bad_rows > 1)
		snprintf(count, sizeof(count), "; %" PRIu64 " rows are left out", file->bad_rows);
	if (!*file->problem.text && !*count)
		return true;

	snprintf(what, sizeof(what), "part of %s", file->name);
	error_set(&why, 0, "%s/%s is damaged: %s%s", file->run->path, file->name,
		  *file->problem.text ? file->problem.text : "it is cut off", count);
	note_damage(file, what, why.text);
	return false;
}

void run_file_close(struct run_file *file)
{
	fclose(file->stream);
	file->scan->nr_damaged += !check(file);
}

uint64_t run_file_extent(const struct run_file *file)
{
	ssize_t extent = map_get(&file->run->file_extents, file->name);

	return extent == MAP_ABSENT ? UINT64_MAX : (uint64_t)extent;
}

int run_file_keep_extent(struct run_file *file, uint64_t extent)
{
	if (run_file_extent(file) != UINT64_MAX)
		return 0;
	return map_put(&file->run->file_extents, file->name, extent);
}

void run_file_saw_time(struct run_file *file, uint64_t time_ns)
{
	struct run_rank *rank = file->rank;

	file->is_foreign |= time_ns + TIME_SLACK_NS < rank->start_ns;
	if (time_ns <= rank->last_ns || !file->scan->is_first)
		return;

	if (!run_rank_end(rank))
		rank->last_ns = time_ns;
	else if (time_ns >
		 MAX(rank->last_ns, run_rank_total(rank, "last_sample_ns")) + TIME_SLACK_NS)
		file->is_foreign = true;
}

int run_table_require(const struct table *table, const char *headings, int *columns,
		      struct error *error)
{
	char *rest = strdupa(headings), *heading;
	int err = 0;

	while (!err && (heading = strsep(&rest, ",")))
		err = table_require(table, heading, columns++, error);
	return err;
}

int run_table_numbers(const struct table *table, const int *columns, size_t count,
		      unsigned int optional, uint64_t *values, struct error *error)
{
	int err = 0;

	for (size_t i = 0; !err && i < count; i++) {
		values[i] = 0;
		if (!(optional & 1U << i) || *table_text(table, columns[i]))
			err = table_number(table, columns[i], &values[i], error);
	}
	return err;
}

const char *run_table_text(struct run_text *text, const struct table *table, int column)
{
	const char *cell = table_text(table, column);

	cell += *cell == CELL_GUARD;
	return *cell ? text_escape(text->text, strndupa(cell, RUN_TEXT_LENGTH)) : NULL;
}

static int read_rows(struct run_file *file, struct table *table,
		     const struct run_table_format *format)
{
	struct error error;
	int result;

	while ((result = table_next(table, &error))) {
		int err = result < 0 ? result : format->row(file, table, &error);

		if (!err) {
			file->rows++;
			continue;
		}
		/* A fault in the file has been described, but an accumulator's failure has not. */
		if (err != -EINVAL && (result > 0 || err == -ENOMEM))
			return err;
		if (!file->bad_rows++)
			file->problem = error;
		if (err != -EINVAL)
			break;
	}
	return 0;
}

int run_file_read_table(struct run_file *file, FILE *stream, const struct run_table_format *format)
{
	struct table table;
	int err, first = getc(stream);

	/* A recorder that is killed in its first interval leaves an empty file. */
	if (first == EOF)
		return 0;
	ungetc(first, stream);

	err = table_open(&table, stream, format->key_column, &file->problem);
	if (err)
		return err == -ENOMEM ? err : 0;
	err = format->header(file, &table, &file->problem) ?: read_rows(file, &table, format);
	table_close(&table);
	return err == -EINVAL ? 0 : err;
}

int run_file_decode_table(struct run_file *file, struct scan *scan, struct run_rank *rank,
			  const char *kind, const struct run_table_format *format)
{
	int err;

	if (!run_file_open(file, scan, rank, kind))
		return 0;
	err = run_file_read_table(file, file->stream, format);
	run_file_close(file);
	return err;
}
