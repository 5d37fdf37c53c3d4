/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a file that may be gzipped or in UTF-16 into UTF-8 with newlines, for base/input.h. */
#ifndef PERFVAR_BASE_DECODER_H
#define PERFVAR_BASE_DECODER_H

#include <sys/types.h>

struct decoder;

/* Takes over @fd, even on failure. Returns null without memory. */
struct decoder *decoder_open(int fd);
void decoder_close(struct decoder *decoder);

/* Returns the start of the text without consuming it. Call this before the first read. */
const char *decoder_head(const struct decoder *decoder);

/* Like read(), but a failure returns 0 as the end does. decoder_problem() tells them apart. */
ssize_t decoder_read(struct decoder *decoder, char *buffer, size_t size);

/* Returns why the text ended early, or null if nothing went wrong. */
const char *decoder_problem(const struct decoder *decoder);

#endif /* PERFVAR_BASE_DECODER_H */
