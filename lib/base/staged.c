// SPDX-License-Identifier: GPL-2.0-or-later
/* Writes each file under a temporary name, and renames all of them at the end. */

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/staged.h"

#define TEMPORARY_SIZE (PATH_MAX + 32)

static const char *temporary_of(const char *path, char temporary[TEMPORARY_SIZE])
{
	snprintf(temporary, TEMPORARY_SIZE, "%s.%d.new", path, getpid());
	return temporary;
}

static void fail(struct staged_files *files, const char *path, int number)
{
	if (!files->err)
		files->err = error_set(&files->error, -number, "cannot write %s: %s", path,
				       strerror(number));
}

static void finish_streams(struct staged_files *files)
{
	array_for_each(entry, &files->entries) {
		if (entry->stream && (ferror(entry->stream) | fclose(entry->stream)))
			fail(files, entry->path, errno ?: EIO);
		entry->stream = NULL;
	}
}

FILE *staged_open(struct staged_files *files, const char *format, ...)
{
	char name[NAME_MAX], temporary[TEMPORARY_SIZE];
	struct staged_file *entry;
	struct stat status;
	va_list arguments;
	int err = files->entries.count ? 0 : file_make_folders(files->folder);

	if (!files->writes_all_at_once)
		finish_streams(files);
	if (err < 0)
		fail(files, files->folder, -err);
	if (files->err)
		return NULL;

	va_start(arguments, format);
	vsnprintf(name, sizeof(name), format, arguments);
	va_end(arguments);
	entry = array_push(&files->entries);
	if (!entry || asprintf(&entry->path, "%s/%s", files->folder, name) < 0) {
		files->entries.count -= !!entry;
		fail(files, name, ENOMEM);
		return NULL;
	}

	errno = EISDIR;
	if (stat(entry->path, &status) || !S_ISDIR(status.st_mode))
		entry->stream = fopen(temporary_of(entry->path, temporary), "we");
	if (!entry->stream)
		fail(files, entry->path, errno);
	return entry->stream;
}

int staged_finish(struct staged_files *files, int err, struct error *error)
{
	char temporary[TEMPORARY_SIZE];

	finish_streams(files);
	array_for_each(entry, &files->entries) {
		temporary_of(entry->path, temporary);
		if (!err && !files->err && rename(temporary, entry->path))
			fail(files, entry->path, errno);
		if (err || files->err)
			unlink(temporary);
		free(entry->path);
	}
	free(files->entries.items);
	if (!err && files->err)
		*error = files->error;
	return err ?: files->err;
}
