/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The format of the result files of Vkern and ParTES: whole nanoseconds, one on each line. */
#ifndef PERFVAR_TIMERS_SAMPLE_FILE_H
#define PERFVAR_TIMERS_SAMPLE_FILE_H

#include <stdio.h>

/* Writes @count lines. A null @out, as staged_open() returns after a failure, is ignored. */
static inline void sample_file_write(FILE *out, const double *values_ns, size_t count)
{
	for (size_t i = 0; out && i < count; i++)
		fprintf(out, "%lld\n", (long long)values_ns[i]);
}

#endif /* PERFVAR_TIMERS_SAMPLE_FILE_H */
