/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The options that choose a frequency policy and its tunables, for every command that runs one. */
#ifndef PERFVAR_TOOLS_GOVERNOR_POLICY_OPTIONS_H
#define PERFVAR_TOOLS_GOVERNOR_POLICY_OPTIONS_H

#include "base/array.h"
#include "options.h"
#include "runfile/policy.h"

/*
 * The KEY=VALUE words of --set. They are collected while the options are parsed and applied
 * afterwards, because their meaning depends on the policy. The caller frees the items.
 */
struct assignments {
	DECLARE_ARRAY(const char *, words);
};

void assignments_add(struct assignments *assignments, const char *word);

/* These two functions end the program if the policy's name, or one of the words, is wrong. */
void governor_choose(struct governor_config *config, const char *name);
void governor_assign(struct governor_config *config, const struct assignments *assignments);

/* Prints every policy with its tunables and their defaults, for a command's help. */
void governor_print_tunables(void);

/* Prints the same and a blank line, as @print_remarks of struct cli_usage must. */
void governor_print_remarks(void);

/* The rest of this file is the groups of options that the commands of perfvar governor share. */

enum {
	GOVERNOR_OPTION_POLICY = OPTION_SHARED,
	GOVERNOR_OPTION_SET,
	GOVERNOR_OPTION_JSON,
};

/* The first group has --set, the second --policy and --set, and the third --json. */
extern const struct cli_option governor_tunable_options[];
extern const struct cli_option governor_policy_options[];
extern const struct cli_option governor_json_options[];

/* The values of those options. A zeroed structure means that none was given. */
struct governor_options {
	const char *policy;
	struct assignments assignments;
	bool as_json;
};

/* Stores the option with @key, from one of the groups above, and its value from optarg. */
void governor_take_option(struct governor_options *options, int key);

#endif /* PERFVAR_TOOLS_GOVERNOR_POLICY_OPTIONS_H */
