// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar-mpi, which perfvar executes for the commands that run on MPI ranks. */

#include "cli.h"
#include "experiment.h"

int main(int argc, char **argv)
{
	static const struct cli_command commands[] = {
		{ "vkern", vkern_main, "as perfvar vkern" },
		{ "partes", partes_main, "as perfvar partes" },
		{ "partes-mpi.x", partes_old_main, "the same, under its old name" },
	};
	static const struct cli_menu menu = { commands, ARRAY_SIZE(commands),
					      "perfvar runs this itself under an MPI launcher.\n" };

	experiment_runner = team_run_ranks;
	return cli_finish(cli_dispatch(&menu, argc, argv));
}
