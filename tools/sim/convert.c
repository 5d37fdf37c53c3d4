// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar sim convert and swf2workload, which turn a trace into a JSON workload. */

#include <unistd.h>

#include "cli.h"
#include "sim.h"
#include "sim/formats/workload_file.h"

static const struct cli_usage usage = {
	.synopsis = "perfvar sim convert [TRACE]\n"
		    "       swf2workload <TRACE",
	.description =
		"Prints an SWF trace, or the output of sacct -P, as a JSON workload. It keeps\n"
		"every job that ran, and says how many other records there were.",
	.example = "perfvar sim convert trace.swf.gz >workload.json",
};

int sim_convert_main(int argc, char **argv)
{
	struct workload workload;
	struct error error;
	int err;

	/* The only option is --help, and that ends the program. */
	cli_next_option(argc, argv, &usage);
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
	return sim_exit_status(err, &error);
}
