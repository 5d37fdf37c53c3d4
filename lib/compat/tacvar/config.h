/* SPDX-License-Identifier: MIT */
/* TacVar's settings, from tacvar.conf or from environment variables of the same names. */
#ifndef PERFVAR_COMPAT_TACVAR_CONFIG_H
#define PERFVAR_COMPAT_TACVAR_CONFIG_H

#include <stdbool.h>

#include <perfvar/tacvar.h>

#define TACVAR_VALUE_SIZE 1024

#define TACVAR_CONFIG_MAX_SIZE (64 << 10)

enum tacvar_key {
	TACVAR_KEY_TIMER,
	TACVAR_KEY_NSTP,
	TACVAR_KEY_BACKEND,
	TACVAR_KEY_COUNT,
	TACVAR_KEY_NAMES,
	TACVAR_KEY_OUTPUT_ROOT,
	TACVAR_KEY_DATA_DIR,
	TACVAR_KEY_PER_STEP,
	TACVAR_NR_KEYS,
};

/* Zero this first. The functions return false after a failure, which @error then describes. */
struct tacvar_config {
	const char *path;
	struct tacvar_value {
		/* An empty text stands for the default. */
		char text[TACVAR_VALUE_SIZE];
		/* The line in the file, or zero if the value is not from the file. */
		unsigned long line;
	} values[TACVAR_NR_KEYS];

	/* tacvar_config_check() sets these three. The settings point into @values. */
	struct tacvar_settings settings;
	int nr_events;
	bool is_per_step;

	char error[3 * TACVAR_VALUE_SIZE];
};

/* Parses @text, which is modified. @path is the file's name for messages. */
bool tacvar_config_parse(struct tacvar_config *config, const char *path, char *text);
/* Reads and parses a file. This is for the adapters, which have only libc and so need UTF-8. */
bool tacvar_config_read(struct tacvar_config *config, const char *path);
bool tacvar_config_read_environment(struct tacvar_config *config);

/*
 * Checks the values and fills in the settings. @consumer is the suite: npb-mpi, npb-omp or lmbench.
 * @architecture is x86_64 or aarch64.
 */
bool tacvar_config_check(struct tacvar_config *config, const char *consumer,
			 const char *architecture);

#endif /* PERFVAR_COMPAT_TACVAR_CONFIG_H */
