/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The commands of perfvar governor. Each gets its own name as argv[0]. */
#ifndef PERFVAR_TOOLS_GOVERNOR_GOVERNOR_H
#define PERFVAR_TOOLS_GOVERNOR_GOVERNOR_H

#include "policy_options.h"

int governor_status_main(int argc, char **argv);
int governor_set_main(int argc, char **argv);
int governor_restore_main(int argc, char **argv);
int governor_replay_main(int argc, char **argv);
int governor_sweep_main(int argc, char **argv);

#endif /* PERFVAR_TOOLS_GOVERNOR_GOVERNOR_H */
