/* SPDX-License-Identifier: MIT */
/* A metric's samples, kept until Score-P asks for them at the end. */
#ifndef PERFVAR_COMPAT_SCOREP_SERIES_H
#define PERFVAR_COMPAT_SCOREP_SERIES_H

#include "base/array.h"
#include "compat/scorep/abi.h"

struct series {
	DECLARE_ARRAY(struct scorep_sample, samples);
};

/* Appends @sample. Returns false if there are @limit samples already, or no memory is left. */
bool series_add(struct series *series, struct scorep_sample sample, size_t limit);

/* Keeps the first sample, and every other one after it. */
void series_thin(struct series *series);

#endif /* PERFVAR_COMPAT_SCOREP_SERIES_H */
