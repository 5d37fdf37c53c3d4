/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The values of an INI file, each with the line that it came from. */
#ifndef PERFVAR_SIM_FORMATS_SETTINGS_H
#define PERFVAR_SIM_FORMATS_SETTINGS_H

#include <jansson.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "base/notes.h"

#define SETTINGS_MAX 1024
#define SETTINGS_NAME_SIZE 64
#define SETTINGS_VALUE_SIZE 1024

struct setting {
	char section[SETTINGS_NAME_SIZE], key[SETTINGS_NAME_SIZE], value[SETTINGS_VALUE_SIZE];
	unsigned long line;
	bool is_used;
};

/* The first failure is kept in @err and @error, and later calls then change nothing. */
struct settings {
	const char *path;
	DECLARE_ARRAY(struct setting, entries);
	int err;
	struct error *error;
};

void settings_read(struct settings *settings, const char *path, struct error *error);

/* Adds a note for each key that nobody has asked for, frees all, and returns @err. */
int settings_finish(struct settings *settings, struct notes *notes);

/* Null if it is absent, which is a failure if it @is_required. */
const struct setting *settings_find(struct settings *settings, const char *section, const char *key,
				    bool is_required);

void settings_fail(struct settings *settings, const struct setting *setting, const char *format,
		   ...) __printf(3, 4);

/* These leave @value alone for a null @setting. No number is negative. */
void settings_real(struct settings *settings, const struct setting *setting, double *value);
void settings_whole(struct settings *settings, const struct setting *setting, uint32_t *value);
void settings_time(struct settings *settings, const struct setting *setting, int64_t *us);
void settings_flag(struct settings *settings, const struct setting *setting, bool *value);

#endif /* PERFVAR_SIM_FORMATS_SETTINGS_H */
