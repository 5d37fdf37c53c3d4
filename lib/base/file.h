/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The small files of /proc and /sys. Failures are negative errnos. */
#ifndef PERFVAR_BASE_FILE_H
#define PERFVAR_BASE_FILE_H

#include <stdint.h>

#include "base/macros.h"

/* Read-only and close-on-exec. */
int file_open(const char *format, ...) __printf(1, 2);

/* Reads from the start, as much as fits, and drops a final newline. */
int file_reread(int fd, char *text, size_t size);
int file_read(char *text, size_t size, const char *format, ...) __printf(3, 4);

int file_reread_u64(int fd, uint64_t *value);
int file_read_u64(uint64_t *value, const char *format, ...) __printf(2, 3);

/* Like mkdir -p. Returns 1 if it has made the last folder, and 0 if that was there. */
int file_make_folders(const char *path);

/* Returns how much was written. If that is not all, errno says why. */
size_t file_write(int fd, const void *data, size_t size);

/* It follows no link. */
void file_remove_tree(const char *path);

void file_close_all_but(const int *kept, size_t count);

#endif /* PERFVAR_BASE_FILE_H */
