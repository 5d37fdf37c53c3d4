// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar config */

#include <stdlib.h>
#include <sys/utsname.h>

#include "base/input.h"
#include "base/staged.h"
#include "cli.h"
#include "compat/tacvar/config.h"

static const char help[] =
	"usage: perfvar config FILE --consumer NAME [--arch NAME] [-o DIR]\n\n"
	"Checks a tacvar.conf, and writes tacvar_generated_config.h, which fixes the timer\n"
	"and the counters of <tacvar_measure.h>.\n\n"
	"      --consumer NAME  npb-mpi, npb-omp or lmbench\n"
	"      --arch NAME      x86_64 or aarch64 (default: this machine's)\n"
	"  -o, --output DIR     where to write it (default: here)\n\n"
	"Example: perfvar config tacvar.conf --consumer npb-omp -o generated &&\n"
	"         cc -Igenerated solver.c $(pkg-config --cflags --libs perfvar-tacvar)\n";

static const char *consumer_name(unsigned int index)
{
	static const char *const names[] = { "npb-mpi", "npb-omp", "lmbench", NULL };

	return names[index];
}

static const char *architecture_name(unsigned int index)
{
	static const char *const names[] = { "x86_64", "aarch64", NULL };

	return names[index];
}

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
		"#ifndef __%s__\n#error \"this was checked for %s; run perfvar config with --arch\"\n#endif\n\n",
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

static bool read_config(struct tacvar_config *config, const char *path, const char *consumer,
			const char *architecture)
{
	struct error error;
	char *text = input_read_all(path, TACVAR_CONFIG_MAX_SIZE, &error);
	bool is_good = text && tacvar_config_parse(config, path, text) &&
		       tacvar_config_check(config, consumer, architecture);

	if (!is_good)
		cli_warn(text ? config->error : error.text);
	free(text);
	return is_good;
}

int config_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "consumer", required_argument, NULL, 'c' },
		{ "arch", required_argument, NULL, 'a' },
		{ "output", required_argument, NULL, 'o' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct staged_files files = { .folder = "." };
	const char *consumer = NULL, *architecture;
	struct tacvar_config config = { 0 };
	struct utsname system;
	struct error error;
	FILE *out;
	int option;

	uname(&system);
	architecture = system.machine;
	while ((option = cli_next_option_old(argc, argv, ":o:h", options)) != -1) {
		if (option == 'h')
			cli_help_old(help);
		if (option == 'c')
			consumer = consumer_name(cli_choose("consumer", optarg, consumer_name));
		if (option == 'a')
			architecture = architecture_name(
				cli_choose("architecture", optarg, architecture_name));
		if (option == 'o')
			files.folder = cli_path("-o");
	}
	if (argc - optind != 1 || !consumer)
		cli_wrong_usage("give one tacvar.conf, and a --consumer");

	if (!read_config(&config, argv[optind], consumer, architecture))
		return EXIT_FAILURE;

	out = staged_open(&files, "tacvar_generated_config.h");
	if (out)
		print_header(out, &config, architecture);
	if (!staged_finish(&files, 0, &error))
		return EXIT_SUCCESS;
	cli_warn(error.text);
	return EXIT_FAILURE;
}
