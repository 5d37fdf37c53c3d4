/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Helpers for descriptors, folders and small files such as those of /proc and /sys. The functions
 * that return an int return a negative errno on failure.
 */
#ifndef PERFVAR_BASE_FILE_H
#define PERFVAR_BASE_FILE_H

#include <stdint.h>

#include "base/macros.h"

/* Opens a file read-only and close-on-exec, and returns its descriptor. */
int file_open(const char *format, ...) __printf(1, 2);

/* These read as much as fits from the start of a file, and drop a final newline. */
int file_reread(int fd, char *text, size_t size);
int file_read(char *text, size_t size, const char *format, ...) __printf(3, 4);

/* These read a file that holds one decimal number. */
int file_reread_u64(int fd, uint64_t *value);
int file_read_u64(uint64_t *value, const char *format, ...) __printf(2, 3);

/* Like mkdir -p. Returns 1 if it created the last folder, and 0 if that existed already. */
int file_make_folders(const char *path);

/* Writes all of @data, and returns the bytes written. If those are fewer, errno says why. */
size_t file_write(int fd, const void *data, size_t size);

/* Removes @path and everything in it, without following symbolic links. */
void file_remove_tree(const char *path);

/* Closes every descriptor of this process except the @count in @kept. */
void file_close_all_but(const int *kept, size_t count);

#endif /* PERFVAR_BASE_FILE_H */
