/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads the URJA_* variables. A wrong value gets a message, and never stops the program. */
#ifndef PERFVAR_COMPAT_URJA_SETTINGS_H
#define PERFVAR_COMPAT_URJA_SETTINGS_H

#include <limits.h>

#include "platform/events.h"
#include "runfile/policy.h"

#define URJA_DEFAULT_EVENTS "PAPI_TOT_CYC,PAPI_TOT_INS,PAPI_L3_TCM"
#define URJA_DEFAULT_INTERVAL_MS 500
#define URJA_DEFAULT_LOG_FILE "/tmp/urja.log"
#define URJA_MODE_NAMES "stdio, file, csv, naive, trident and fsllcm"

enum urja_mode {
	URJA_STDIO,
	URJA_FILE,
	URJA_CSV,
	URJA_NAIVE,
	URJA_TRIDENT,
	URJA_FSLLCM,
	URJA_NR_MODES,
};

struct urja_settings {
	enum urja_mode mode;
	uint64_t interval_ms;
	struct event_list events;
	/* The script that reads the energy, which is empty unless the backend is "shell". */
	char script[PATH_MAX];
	bool has_policy;
	struct governor_config governor;
};

extern const char *const urja_mode_names[URJA_NR_MODES];

/* Returns the mode called @name, or URJA_NR_MODES if there is none. */
enum urja_mode urja_find_mode(const char *name);

/* Returns the value of an environment variable, or null if it is unset or empty. */
const char *urja_variable(const char *name);

void urja_settings_read(struct urja_settings *settings);

/* Gives the name of a CSV file that the user has not named. @kind is "papi" or "energy". */
void urja_name_csv(char path[PATH_MAX], const char *command, pid_t pid, const char *kind);

#endif /* PERFVAR_COMPAT_URJA_SETTINGS_H */
