/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Temporary files for data that is too large for memory. */
#ifndef PERFVAR_BASE_TEMP_FILE_H
#define PERFVAR_BASE_TEMP_FILE_H

#include <stdio.h>

/* Returns the folder for temporary files, which is $TMPDIR or /tmp. */
const char *temp_file_folder(void);

/*
 * Returns a new file for writing and reading, or null with errno set. The file has no name, so it
 * vanishes when it is closed, however the program ends.
 */
FILE *temp_file_open(void);

#endif /* PERFVAR_BASE_TEMP_FILE_H */
