/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A sample of times, and the files that users keep them in. */
#ifndef PERFVAR_ANALYSIS_SAMPLE_H
#define PERFVAR_ANALYSIS_SAMPLE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/notes.h"

#define SAMPLE_MAX_VALUES 200000000
#define SAMPLE_MAX_MAGNITUDE 1e15

/* Zero it to start, and free() its items. */
struct sample {
	DECLARE_ARRAY(double, values);
	/* The last line that sample_read() took for a title; it may be a damaged value. */
	unsigned long title_line;
};

/*
 * Reads a value from each line, or from @column of a CSV file if that is not null. @path may
 * be "-". Fails with -EDOM if there are several columns and none is named.
 */
int sample_read(struct sample *sample, const char *path, const char *column, struct error *error);

/* Adds a note if sample_read() has taken some lines of @path for a title. */
void sample_note_title(const struct sample *sample, const char *path, struct notes *notes);

/* These fail with -ENOMEM. */
int sample_add(struct sample *sample, double value);
int sample_sort(struct sample *sample);

/* The sample must be sorted, and not empty. */
double sample_quantile(const struct sample *sample, double p);

#endif /* PERFVAR_ANALYSIS_SAMPLE_H */
