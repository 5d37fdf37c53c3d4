/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Turns a file's bytes into plain UTF-8 lines, for util/input.h. */
#ifndef PERFVAR_BASE_DECODER_H
#define PERFVAR_BASE_DECODER_H

#include <sys/types.h>

struct decoder;

/* Takes over @fd. Null without memory. */
struct decoder *decoder_open(int fd);
void decoder_close(struct decoder *decoder);

/* What the first read will start with. */
const char *decoder_head(const struct decoder *decoder);

/* As read(), but a failure looks like the end. */
ssize_t decoder_read(struct decoder *decoder, char *buffer, size_t size);

/* Null unless the text has ended early. */
const char *decoder_problem(const struct decoder *decoder);

#endif /* PERFVAR_BASE_DECODER_H */
