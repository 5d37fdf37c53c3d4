/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Converts a run to other tools' formats. All times are from its start, on the first rank's clock.
 */
#ifndef PERFVAR_REPORT_EXPORT_EXPORT_H
#define PERFVAR_REPORT_EXPORT_EXPORT_H

#include <stdio.h>

#include "analysis/summary/summary.h"

enum export_format {
	EXPORT_CSV,
	EXPORT_OTF2,
	EXPORT_PERFETTO,
	EXPORT_FOLDED,
};

/* Returns the name of an enum export_format, or null past the last one. */
const char *export_format_name(unsigned int format);

/* Returns the parts of enum summary_part that the export of the run at @path needs. */
unsigned int export_needs(const char *path, enum export_format format);

/*
 * Writes the run to the file or folder @path. If that is null, the text formats go to @out,
 * and OTF2 goes into a folder that is named after the run. For OTF2, @out gets the path of the file
 * that viewers open. Errors of writing to @out are left in the stream.
 */
int export_run(struct summary *summary, enum export_format format, const char *path, FILE *out,
	       struct error *error);

#endif /* PERFVAR_REPORT_EXPORT_EXPORT_H */
