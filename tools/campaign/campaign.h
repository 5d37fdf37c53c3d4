/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The subcommands of perfvar campaign, and what they share. */
#ifndef PERFVAR_TOOLS_CAMPAIGN_CAMPAIGN_H
#define PERFVAR_TOOLS_CAMPAIGN_CAMPAIGN_H

#include "base/error.h"

int campaign_pretest_main(int argc, char **argv);
int campaign_run_main(int argc, char **argv);
int campaign_analyze_main(int argc, char **argv);

/*
 * Returns the argument that is left after the options. Ends the program unless there is just one.
 */
const char *campaign_folder_argument(int argc, char **argv);

/* Prints @error if @err is set, and returns the exit status. */
int campaign_exit_status(int err, const struct error *error);

#endif /* PERFVAR_TOOLS_CAMPAIGN_CAMPAIGN_H */
