// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads small files whose paths are given as formats, and creates and removes folders. */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"

static __printf(1, 0) int open_formatted(const char *format, va_list arguments)
{
	char path[PATH_MAX];
	int fd;

	if (vsnprintf(path, sizeof(path), format, arguments) >= (int)sizeof(path))
		return -ENAMETOOLONG;
	fd = open(path, O_RDONLY | O_CLOEXEC);
	return fd < 0 ? -errno : fd;
}

int file_open(const char *format, ...)
{
	va_list arguments;
	int fd;

	va_start(arguments, format);
	fd = open_formatted(format, arguments);
	va_end(arguments);
	return fd;
}

int file_reread(int fd, char *text, size_t size)
{
	ssize_t length = pread(fd, text, size - 1, 0);

	if (length < 0) {
		*text = '\0';
		return -errno;
	}
	if (length && text[length - 1] == '\n')
		length--;
	text[length] = '\0';
	return 0;
}

static __printf(3, 0) int read_formatted(char *text, size_t size, const char *format,
					 va_list arguments)
{
	int fd = open_formatted(format, arguments);
	int err;

	*text = '\0';
	if (fd < 0)
		return fd;
	err = file_reread(fd, text, size);
	close(fd);
	return err;
}

int file_read(char *text, size_t size, const char *format, ...)
{
	va_list arguments;
	int err;

	va_start(arguments, format);
	err = read_formatted(text, size, format, arguments);
	va_end(arguments);
	return err;
}

int file_reread_u64(int fd, uint64_t *value)
{
	char text[32];

	return file_reread(fd, text, sizeof(text)) ?: text_to_u64(text, value);
}

int file_read_u64(uint64_t *value, const char *format, ...)
{
	va_list arguments;
	char text[32];
	int err;

	va_start(arguments, format);
	err = read_formatted(text, sizeof(text), format, arguments);
	va_end(arguments);
	return err ?: text_to_u64(text, value);
}

size_t file_write(int fd, const void *data, size_t size)
{
	size_t done = 0;

	while (done < size) {
		ssize_t written =
			TEMP_FAILURE_RETRY(write(fd, (const char *)data + done, size - done));

		if (written < 0)
			break;
		done += written;
	}
	return done;
}

int file_make_folders(const char *path)
{
	char parent[PATH_MAX];

	for (const char *slash = path; *slash && (slash = strchr(slash + 1, '/'));) {
		snprintf(parent, sizeof(parent), "%.*s", (int)(slash - path), path);
		mkdir(parent, 0777);
	}
	if (!mkdir(path, 0777))
		return 1;
	return errno == EEXIST ? 0 : -errno;
}

void file_close_all_but(const int *kept, size_t count)
{
	DIR *fds = opendir("/proc/self/fd");
	const struct dirent *entry;
	uint64_t fd;

	while (fds && (entry = readdir(fds))) {
		bool is_kept = text_to_u64(entry->d_name, &fd) || (int)fd == dirfd(fds);

		for (size_t i = 0; !is_kept && i < count; i++)
			is_kept = kept[i] == (int)fd;
		if (!is_kept)
			close((int)fd);
	}
	if (fds)
		closedir(fds);
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place)
{
	return remove(path);
}

void file_remove_tree(const char *path)
{
	const int max_open_folders = 16;

	nftw(path, remove_entry, max_open_folders, FTW_DEPTH | FTW_PHYS);
}
