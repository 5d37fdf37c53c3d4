/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The source of the counter events, for each thread and for the whole job. */
#ifndef PERFVAR_RECORD_SOURCES_COUNTERS_COUNTERS_SOURCE_H
#define PERFVAR_RECORD_SOURCES_COUNTERS_COUNTERS_SOURCE_H

#include "record/source.h"
#include "record/sources/counters/counters.h"

/* The state of this source is a struct counters. */
extern const struct source_ops counters_source;

#endif /* PERFVAR_RECORD_SOURCES_COUNTERS_COUNTERS_SOURCE_H */
