/* SPDX-License-Identifier: GPL-2.0-or-later */
/* perfvar governor, and the options that it shares with perfvar run. */
#ifndef PERFVAR_TOOLS_GOVERNOR_GOVERNOR_H
#define PERFVAR_TOOLS_GOVERNOR_GOVERNOR_H

#include "base/array.h"
#include "runfile/policy.h"

/* The words of --set, which are used last, since the policy decides what they mean. */
struct assignments {
	DECLARE_ARRAY(const char *, words);
};

void assignments_add(struct assignments *assignments, const char *word);

/* These end the program if they refuse. */
void governor_choose(struct governor_config *config, const char *name);
void governor_assign(struct governor_config *config, const struct assignments *assignments);

void governor_print_tunables(void);

int governor_status_main(int argc, char **argv);
int governor_set_main(int argc, char **argv);
int governor_restore_main(int argc, char **argv);
int governor_replay_main(int argc, char **argv);
int governor_sweep_main(int argc, char **argv);

#endif /* PERFVAR_TOOLS_GOVERNOR_GOVERNOR_H */
