// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The program perfvar-mpi, which perfvar executes for the commands that run on MPI ranks. It is
 * separate so that perfvar itself starts without loading MPI.
 */

#include "cli.h"
#include "experiment.h"

int main(int argc, char **argv)
{
	static const struct cli_command commands[] = {
		{ "vkern", vkern_main, "run perfvar vkern on MPI ranks" },
		{ "partes", partes_main, "run perfvar partes on MPI ranks" },
		{ "partes-mpi.x", partes_old_main, "run partes-mpi.x on MPI ranks" },
	};
	static const struct cli_menu menu = { commands, ARRAY_SIZE(commands),
					      "perfvar runs this itself under an MPI launcher.\n" };

	experiment_runner = team_run_ranks;
	return cli_finish(cli_dispatch(&menu, argc, argv));
}
