/* SPDX-License-Identifier: MIT */
/* tacvar.conf, and the same names in the environment. */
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

/* Zero it to start. The functions return false after a failure, which @error describes. */
struct tacvar_config {
	const char *path;
	struct tacvar_value {
		/* Empty for the default. */
		char text[TACVAR_VALUE_SIZE];
		/* Zero unless it is from the file. */
		unsigned long line;
	} values[TACVAR_NR_KEYS];

	/* After tacvar_config_check(). The settings point into the values. */
	struct tacvar_settings settings;
	int nr_events;
	bool is_per_step;

	char error[3 * TACVAR_VALUE_SIZE];
};

bool tacvar_config_parse(struct tacvar_config *config, const char *path, char *text);
/* For the adapters, which have libc alone and so take only UTF-8. */
bool tacvar_config_read(struct tacvar_config *config, const char *path);
bool tacvar_config_read_environment(struct tacvar_config *config);

/* @consumer is npb-mpi, npb-omp or lmbench, and @architecture x86_64 or aarch64. */
bool tacvar_config_check(struct tacvar_config *config, const char *consumer,
			 const char *architecture);

#endif /* PERFVAR_COMPAT_TACVAR_CONFIG_H */
