/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The writers of the single formats. Errors of writing to a stream are left in that stream. */
#ifndef PERFVAR_REPORT_EXPORT_FORMATS_H
#define PERFVAR_REPORT_EXPORT_FORMATS_H

#include "report/export/export.h"

int export_calls_csv(struct summary *summary, FILE *out, struct error *error);
int export_readings_csv(struct summary *summary, FILE *out, struct error *error);
int export_perfetto(struct summary *summary, FILE *out, struct error *error);

/* Writes traces.otf2 and its parts into @folder. Only a build with HAVE_OTF2 has this. */
int export_otf2(struct summary *summary, const char *folder, struct error *error);

#endif /* PERFVAR_REPORT_EXPORT_FORMATS_H */
