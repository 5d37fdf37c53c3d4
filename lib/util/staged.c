// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <limits.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "util/file.h"
#include "util/staged.h"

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

static void finish_stream(struct staged_files *files)
{
	if (files->stream && (ferror(files->stream) | fclose(files->stream)))
		fail(files, files->paths.items[files->paths.count - 1], errno ?: EIO);
	files->stream = NULL;
}

FILE *staged_open(struct staged_files *files, const char *format, ...)
{
	char name[NAME_MAX], temporary[TEMPORARY_SIZE], **path;
	struct stat status;
	va_list arguments;
	int err = files->paths.count ? 0 : file_make_folders(files->folder);

	finish_stream(files);
	if (err < 0)
		fail(files, files->folder, -err);
	if (files->err)
		return NULL;

	va_start(arguments, format);
	vsnprintf(name, sizeof(name), format, arguments);
	va_end(arguments);
	path = array_push(&files->paths);
	if (!path || asprintf(path, "%s/%s", files->folder, name) < 0) {
		files->paths.count -= !!path;
		fail(files, name, ENOMEM);
		return NULL;
	}

	errno = EISDIR;
	if (stat(*path, &status) || !S_ISDIR(status.st_mode))
		files->stream = fopen(temporary_of(*path, temporary), "we");
	if (!files->stream)
		fail(files, *path, errno);
	return files->stream;
}

int staged_finish(struct staged_files *files, int err, struct error *error)
{
	char temporary[TEMPORARY_SIZE];

	finish_stream(files);
	array_for_each(path, &files->paths) {
		temporary_of(*path, temporary);
		if (!err && !files->err && rename(temporary, *path))
			fail(files, *path, errno);
		if (err || files->err)
			unlink(temporary);
		free(*path);
	}
	free(files->paths.items);
	if (!err && files->err)
		*error = files->error;
	return err ?: files->err;
}
