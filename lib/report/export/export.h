/* SPDX-License-Identifier: GPL-2.0-or-later */
/* A run in other tools' formats. All times are from its start, on the first rank's clock. */
#ifndef PERFVAR_REPORT_EXPORT_EXPORT_H
#define PERFVAR_REPORT_EXPORT_EXPORT_H

#include <stdio.h>

#include "analysis/visit.h"

/* These fail with -ENOMEM, and leave errors of writing in the stream. */
int export_calls_csv(struct run *run, FILE *out);
int export_readings_csv(struct run *run, FILE *out);
int export_perfetto(struct run *run, FILE *out);

/* Writes traces.otf2 and its parts. Only in a build with HAVE_OTF2. */
int export_otf2(struct run *run, const char *folder, struct error *error);

#endif /* PERFVAR_REPORT_EXPORT_EXPORT_H */
