// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar sim convert, layout and distance */

#include <stdlib.h>
#include <unistd.h>

#include "cli.h"
#include "sim/formats/distance_table.h"
#include "sim/formats/layout_csv.h"
#include "sim/formats/workload_file.h"

static int fail(const struct error *error)
{
	cli_message("%s", error->text);
	return EXIT_FAILURE;
}

int sim_convert_main(int argc, char **argv)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, { 0 } };
	struct workload workload;
	struct error error;
	int err;

	if (cli_next_option_old(argc, argv, ":h", options) == 'h')
		cli_help_old(
			"usage: perfvar sim convert [TRACE]\n"
			"       swf2workload <TRACE\n\n"
			"Prints an SWF trace, or the output of sacct -P, as a JSON workload. It keeps every\n"
			"job that ran, and says how many other records there were.\n\n"
			"Example: perfvar sim convert trace.swf.gz >workload.json\n");
	if (argc - optind > 1 || (optind == argc && isatty(STDIN_FILENO)))
		cli_wrong_usage("give one trace, as a file or on standard input");

	err = workload_read(&workload, argv[optind] ?: "-", WORKLOAD_KEEP, &error);
	if (!err) {
		cli_warn_of_notes(workload.notes);
		for (size_t i = 0; i < NR_DROPS; i++)
			if (workload.dropped[i])
				cli_message("dropped %zu %s", workload.dropped[i],
					    workload_drop_reasons[i].text);
		workload_write_json(&workload, stdout);
	}
	workload_free(&workload);
	return err ? fail(&error) : EXIT_SUCCESS;
}

int sim_layout_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "sockets", required_argument, NULL, 'n' },
		{ "racks", required_argument, NULL, 'r' },
		{ "drawers", required_argument, NULL, 'd' },
		{ "per-sled", required_argument, NULL, 's' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct layout_shape shape = { .racks = 1, .drawers = 1, .per_sled = 1 };
	struct error error;
	int option;

	while ((option = cli_next_option_old(argc, argv, ":n:r:d:s:h", options)) != -1) {
		if (option == 'n')
			shape.sockets = cli_number("-n", 1, LAYOUT_MAX_SOCKETS);
		else if (option == 'r')
			shape.racks = cli_number("-r", 1, LAYOUT_MAX_SOCKETS);
		else if (option == 'd')
			shape.drawers = cli_number("-d", 1, LAYOUT_MAX_SOCKETS);
		else if (option == 's')
			shape.per_sled = cli_number("-s", 1, LAYOUT_MAX_SOCKETS);
		else
			cli_help_old(
				"usage: perfvar sim layout -n SOCKETS [-r RACKS] [-d DRAWERS] [-s PER_SLED]\n"
				"       gen-layout, with the same options\n\n"
				"Prints a layout with so many drawers in each rack, and sockets in each sled.\n"
				"The counts must divide, and default to 1.\n\n"
				"Example: perfvar sim layout -n 32 -r 2 -d 4 -s 2 >layout.csv\n");
	}
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
	if (!shape.sockets)
		cli_wrong_usage("give the number of sockets with -n");
	if (layout_generate(stdout, shape, &error))
		cli_wrong_usage("%s", error.text);
	return EXIT_SUCCESS;
}

int sim_distance_main(int argc, char **argv)
{
	static const struct option options[] = {
		{ "layout", required_argument, NULL, 'l' },
		{ "help", no_argument, NULL, 'h' },
		{ 0 },
	};
	struct layout layout = { 0 };
	const char *path = NULL;
	struct error error;
	int option, err;

	while ((option = cli_next_option_old(argc, argv, ":l:h", options)) != -1) {
		if (option == 'h')
			cli_help_old(
				"usage: perfvar sim distance -l LAYOUT\n"
				"       test-distance -l LAYOUT\n\n"
				"Prints the distance between every two sockets: 1 in a sled, 10 in a drawer, 100 in\n"
				"a rack, and 1000 across racks.\n\n"
				"Example: perfvar sim distance -l layout.csv\n");
		path = optarg;
	}
	if (optind < argc)
		cli_wrong_usage("unexpected argument '%s'", argv[optind]);
	if (!path)
		cli_wrong_usage("give a layout with -l");

	err = layout_read(&layout, path, &error);
	err = err ?: layout_write_distances(&layout, path, stdout, &error);
	free(layout.sockets.items);
	return err ? fail(&error) : EXIT_SUCCESS;
}
