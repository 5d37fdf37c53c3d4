/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Reads an INI file. Each value keeps its line number, so that a message can point to it. */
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

/*
 * The first failure is kept in @err and @error, and later failures do not replace it. A caller can
 * therefore read all its keys, and check only what settings_finish() returns.
 */
struct settings {
	const char *path;
	DECLARE_ARRAY(struct setting, entries);
	int err;
	struct error *error;
};

void settings_read(struct settings *settings, const char *path, struct error *error);

/* Adds a note for each key that was never looked up, frees the entries, and returns @err. */
int settings_finish(struct settings *settings, struct notes *notes);

/*
 * Looks for @key in @section and then in [DEFAULT], in any letter case. Returns null after a
 * failure, or if the key is absent, which is itself a failure if it @is_required.
 */
const struct setting *settings_find(struct settings *settings, const char *section, const char *key,
				    bool is_required);

/* Refuses @setting. The message gives its file, line, key and value, and then @format. */
void settings_fail(struct settings *settings, const struct setting *setting, const char *format,
		   ...) __printf(3, 4);

/* These convert a value, and refuse a negative number. A null @setting changes nothing. */
void settings_real(struct settings *settings, const struct setting *setting, double *value);
void settings_whole(struct settings *settings, const struct setting *setting, uint32_t *value);
void settings_time(struct settings *settings, const struct setting *setting, int64_t *us);
void settings_flag(struct settings *settings, const struct setting *setting, bool *value);

#endif /* PERFVAR_SIM_FORMATS_SETTINGS_H */
