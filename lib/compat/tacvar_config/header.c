// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes tacvar_generated_config.h. Only perfvar config uses this file, so unlike TacVar's library
 * it may use all of lib/base.
 */

#include <stdlib.h>
#include <string.h>

#include "base/input.h"
#include "base/staged.h"
#include "compat/tacvar/config.h"
#include "compat/tacvar_config/header.h"

/* Defines TACVAR_@name as a string literal. A question mark is escaped because of trigraphs. */
static void define_text(FILE *out, const char *name, const char *text)
{
	fprintf(out, "#define TACVAR_%s \"", name);
	for (const unsigned char *c = (const unsigned char *)text; *c; c++)
		fprintf(out, *c < ' ' || *c > '~' || strchr("\"\\?", *c) ? "\\%03o" : "%c", *c);
	fputs("\"\n", out);
}

static void print_header(FILE *out, const struct tacvar_config *config, const char *architecture)
{
	const struct tacvar_settings *settings = &config->settings;

	fprintf(out,
		"/* Written by perfvar config. Change tacvar.conf, not this. */\n"
		"#ifndef TACVAR_GENERATED_CONFIG_H\n#define TACVAR_GENERATED_CONFIG_H\n\n"
		"#ifndef __%s__\n"
		"#error \"this was checked for %s; run perfvar config with --arch\"\n"
		"#endif\n\n",
		architecture, architecture);
	define_text(out, "CONSUMER_NAME", settings->consumer);
	define_text(out, "TIMER_NAME", settings->timer);
	fprintf(out, "#define TACVAR_TIMER_TOKEN %s\n", settings->timer);
	fprintf(out, "#define TACVAR_NSTP %.17g\n", settings->ns_per_tick);
	define_text(out, "COUNTER_BACKEND_NAME", settings->backend);
	fprintf(out, "#define TACVAR_COUNTER_COUNT %d\n", config->nr_events);
	define_text(out, "COUNTER_NAMES", settings->events);
	define_text(out, "OUTPUT_ROOT", settings->output_root);
	define_text(out, "DATA_DIR", settings->data_dir);
	fprintf(out, "#define TACVAR_ENABLE_PER_STEP_TIMING %d\n\n#endif\n", config->is_per_step);
}

/* A message that quotes a very long value loses its middle, so that the reason at its end stays. */
static int copy_message(struct error *error, const char *message)
{
	const int kept = sizeof(error->text) / 2 - sizeof("...");
	size_t length = strlen(message);

	if (length < sizeof(error->text))
		return error_set(error, -EINVAL, "%s", message);
	return error_set(error, -EINVAL, "%.*s...%s", kept, message, message + length - kept);
}

static int read_config(struct tacvar_config *config, const char *path, const char *consumer,
		       const char *architecture, struct error *error)
{
	char *text = input_read_all(path, TACVAR_CONFIG_MAX_SIZE, error);
	bool is_valid;

	if (!text)
		return -EINVAL;
	is_valid = tacvar_config_parse(config, path, text) &&
		   tacvar_config_check(config, consumer, architecture);
	free(text);
	return is_valid ? 0 : copy_message(error, config->error);
}

int tacvar_header_generate(const char *path, const char *consumer, const char *architecture,
			   const char *folder, struct error *error)
{
	struct staged_files files = { .folder = folder };
	struct tacvar_config config = { 0 };
	int err = read_config(&config, path, consumer, architecture, error);
	FILE *out;

	if (err)
		return err;
	out = staged_open(&files, "tacvar_generated_config.h");
	if (out)
		print_header(out, &config, architecture);
	return staged_finish(&files, 0, error);
}
