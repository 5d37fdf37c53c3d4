// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Opens the monitor's files so that several monitors never write over each other, and buffers
 * lines.
 */

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "compat/urja/log.h"
#include "compat/urja/log_file.h"
#include "compat/urja/session.h"
#include "platform/launcher.h"

#define PIECE_SIZE 512
#define SUFFIX_SIZE (HOST_NAME_MAX + 16)

static void report_failure(struct log_file *file, int err)
{
	if (!file->has_reported_failure)
		urja_error("cannot write %s: %s; the program runs on", file->path, strerror(err));
	file->has_reported_failure = true;
}

static void take_over(struct log_file *file, int fd)
{
	int err = fd < 0 ? fd : output_open(&file->output, fd);

	if (err)
		report_failure(file, -err);
}

/* A pipe with no reader must not hold the program up. */
static int open_to_append(const char *path)
{
	int fd = open(path, O_WRONLY | O_CREAT | O_APPEND | O_CLOEXEC | O_NOCTTY | O_NONBLOCK,
		      0666);

	if (fd < 0)
		return -errno;
	fcntl(fd, F_SETFL, O_APPEND);
	return fd;
}

void log_file_use_stdout(struct log_file *file)
{
	int fd = fcntl(STDOUT_FILENO, F_DUPFD_CLOEXEC, 0);

	*file = (struct log_file){ .path = "to standard output", .is_shared = true };
	take_over(file, fd < 0 ? -errno : fd);
}

void log_file_append_to(struct log_file *file, const char *path)
{
	*file = (struct log_file){ .is_shared = true };
	snprintf(file->path, sizeof(file->path), "%s", path);
	take_over(file, open_to_append(path));
}

/* The suffix goes before the extension, so that patterns such as *.csv still match. */
static void add_suffix(char path[PATH_MAX], const char *suffix)
{
	char *name = basename(path), *dot = strrchr(name, '.');
	size_t length = strlen(suffix), rest;

	if (!dot || dot == name)
		dot = name + strlen(name);
	rest = strlen(dot) + 1;
	if (dot + length + rest > path + PATH_MAX)
		return;
	memmove(dot + length, dot, rest);
	while (*suffix)
		*dot++ = *suffix++;
}

static void make_own_name(char path[PATH_MAX])
{
	char host[HOST_NAME_MAX + 1] = "", suffix[SUFFIX_SIZE];

	gethostname(host, HOST_NAME_MAX);
	snprintf(suffix, sizeof(suffix), ".%.*s-%d", (int)strcspn(host, "./"), host, getpid());
	add_suffix(path, suffix);
}

/*
 * Opens and empties a file, or fails with -EBUSY if another monitor has it. On a file system
 * without locks, only their names keep the files of ranks and children apart.
 */
static int open_alone(const char *path)
{
	int fd = open_to_append(path), err = 0;

	if (fd < 0)
		return fd;

	if (flock(fd, LOCK_EX | LOCK_NB) && errno == EWOULDBLOCK)
		err = -EBUSY;
	else if (ftruncate(fd, 0))
		err = -errno;
	if (err)
		close(fd);
	return err ?: fd;
}

static bool is_stream(const char *path)
{
	struct stat status;

	return !strncmp(path, "/dev/std", strlen("/dev/std")) ||
	       (!stat(path, &status) && !S_ISREG(status.st_mode));
}

void log_file_replace(struct log_file *file, const char *path)
{
	char suffix[SUFFIX_SIZE];
	struct launched_job job;
	int fd = -EBUSY;

	if (is_stream(path)) {
		log_file_append_to(file, path);
		return;
	}

	*file = (struct log_file){ 0 };
	snprintf(file->path, sizeof(file->path), "%s", path);
	if (launcher_find_job(&job) && job.rank) {
		snprintf(suffix, sizeof(suffix), ".rank%" PRIu64, job.rank);
		add_suffix(file->path, suffix);
	}

	if (!getenv(SESSION_VARIABLE))
		fd = open_alone(file->path);
	if (fd == -EBUSY) {
		make_own_name(file->path);
		fd = open_alone(file->path);
		if (fd >= 0)
			urja_inform("writing %s, to leave another process's file alone",
				    file->path);
	}
	take_over(file, fd);
}

void log_file_print(struct log_file *file, const char *format, ...)
{
	va_list arguments;
	char *out;
	int length;

	if (!file->output.buffer)
		return;

	out = output_reserve(&file->output, PIECE_SIZE);
	va_start(arguments, format);
	length = vsnprintf(out, PIECE_SIZE, format, arguments);
	va_end(arguments);
	output_commit(&file->output, out + MIN(length, PIECE_SIZE - 1));
}

void log_file_end_line(struct log_file *file)
{
	if (!file->output.buffer)
		return;

	output_text(&file->output, "\n");
	if (file->output.used > (file->is_shared ? PIPE_BUF : OUTPUT_BUFFER_SIZE) / 2)
		log_file_flush(file);
}

void log_file_flush(struct log_file *file)
{
	if (file->output.used)
		output_flush(&file->output);
	/* A reader that has seen enough, as head does, is no failure. */
	if (file->output.error && file->output.error != EPIPE)
		report_failure(file, file->output.error);
}

void log_file_close(struct log_file *file)
{
	output_close(&file->output);
	log_file_flush(file);
}
