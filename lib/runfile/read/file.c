// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <string.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/notes.h"
#include "runfile/read/file.h"

/* A spreadsheet may have rounded the times. */
#define TIME_SLACK_NS (10 * NS_PER_MS)

FILE *run_open_stream(const struct run *run, const char *name)
{
	/* Not blocking, in case it is a pipe. */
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

void run_note_damage(struct run *run, const char *what, const char *why)
{
	notes_add(run->damage, NOTE_DAMAGE, what, "%s", why);
	notes_add(run->missing, NOTE_DAMAGE, what, "%s", why);
}

static void name_file(char name[NAME_MAX + 1], const struct run_writer *writer, const char *kind)
{
	if (writer->rank == RUN_UNKNOWN)
		snprintf(name, NAME_MAX + 1, "%s", kind);
	else
		snprintf(name, NAME_MAX + 1, RUN_RANK_PREFIX "%d.%s", writer->rank, kind);
}

static json_int_t promised_rows(const struct run_writer *writer, const char *kind)
{
	const json_t *rows = json_object_get(json_object_get(writer->manifest, "end"), "rows");

	return json_integer_value(json_object_get(rows, kind));
}

bool run_file_is_expected(const struct run *run, const struct run_writer *writer, const char *kind)
{
	char name[NAME_MAX + 1];

	name_file(name, writer, kind);
	return promised_rows(writer, kind) || !faccessat(run->fd, name, F_OK, 0);
}

bool run_file_open(struct run_file *file, struct run *run, struct run_writer *writer,
		   const char *kind)
{
	*file = (struct run_file){ .run = run, .writer = writer, .kind = kind };
	name_file(file->name, writer, kind);
	file->stream = run_open_stream(run, file->name);
	if (!file->stream) {
		error_set(&file->problem, 0, "cannot read %s/%s: %s", run->path, file->name,
			  strerror(errno));
		run_note_damage(run, file->name, file->problem.text);
	}
	return file->stream;
}

static bool has_extra_rows(const struct run_file *file)
{
	const json_t *rows = json_object_get(json_object_get(file->writer->manifest, "end"),
					     "rows");

	return json_object_get(rows, file->kind) &&
	       (json_int_t)file->rows > promised_rows(file->writer, file->kind);
}

bool run_file_close(struct run_file *file)
{
	json_int_t promised = promised_rows(file->writer, file->kind);
	char what[2 * NAME_MAX], count[64] = "";
	struct error why;

	fclose(file->stream);
	if ((file->is_foreign && promised <= (json_int_t)file->rows) || has_extra_rows(file)) {
		error_set(
			&why, 0,
			"%s/%s is not the file that this run wrote: %s; figures from it are not this run's; fix: restore the file, or record again",
			file->run->path, file->name,
			has_extra_rows(file) ?
				"it has more rows than " RUN_MANIFEST " counts" :
				"its times or its checksum do not match " RUN_MANIFEST);
		run_note_damage(file->run, file->name, why.text);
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
	run_note_damage(file->run, what, why.text);
	return false;
}

void run_file_saw_time(struct run_file *file, uint64_t time_ns)
{
	struct run_writer *writer = file->writer;

	file->is_foreign |= time_ns + TIME_SLACK_NS < writer->start_ns;
	if (time_ns <= writer->last_ns)
		return;

	if (!json_is_object(json_object_get(writer->manifest, "end")))
		writer->last_ns = time_ns;
	else if (time_ns >
		 MAX(writer->last_ns, run_writer_total(writer, "last_sample_ns")) + TIME_SLACK_NS)
		file->is_foreign = true;
}

static int read_rows(struct run_file *file, struct table *table,
		     const struct run_table_reader *reader, void *data)
{
	struct error error;
	int result;

	while ((result = table_next(table, &error))) {
		int err = result < 0 ? result : reader->row(data, table, &error);

		if (!err) {
			file->rows++;
			continue;
		}
		if (!file->bad_rows++)
			file->problem = error;
		if (err != -EINVAL)
			return err;
	}
	return 0;
}

int run_file_read_table(struct run_file *file, const struct run_table_reader *reader, void *data)
{
	struct table table;
	int err, first = getc(file->stream);

	/* As left by a recorder that was killed in its first interval. */
	if (first == EOF)
		return 0;
	ungetc(first, file->stream);

	err = table_open(&table, file->stream, reader->key_column, &file->problem);
	if (!err) {
		err = reader->header(data, &table, &file->problem);
		if (!err)
			err = read_rows(file, &table, reader, data);
		table_close(&table);
	}
	return err == -ENOMEM ? err : 0;
}
