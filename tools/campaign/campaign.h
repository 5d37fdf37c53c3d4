/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_TOOLS_CAMPAIGN_CAMPAIGN_H
#define PERFVAR_TOOLS_CAMPAIGN_CAMPAIGN_H

#include "base/staged.h"
#include "campaign/results.h"

int campaign_init_main(int argc, char **argv);
int campaign_pretest_main(int argc, char **argv);
int campaign_run_main(int argc, char **argv);
int campaign_analyze_main(int argc, char **argv);

/* The one argument that is left. Ends the program if there is not just one. */
const char *campaign_folder_argument(int argc, char **argv);

/* Returns the exit status, after the message if there is a failure. */
int campaign_exit_status(int err, const struct error *error);

/* The CSV files of the folder "summary". */
void campaign_write_tables(struct staged_files *files, const struct results *results);

#endif /* PERFVAR_TOOLS_CAMPAIGN_CAMPAIGN_H */
