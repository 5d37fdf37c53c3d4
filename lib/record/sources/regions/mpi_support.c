// SPDX-License-Identifier: GPL-2.0-or-later
/* Names and removes the roll of an MPI job, and explains MPI regions that are missing. */

#include <inttypes.h>
#include <stdlib.h>
#include <unistd.h>

#include "record/sources/regions/mpi_support.h"
#include "runfile/mpi_regions.h"

void mpi_support_name_roll(struct target *target, const struct folder *folder)
{
	char path[PATH_MAX];

	if (target->is_rank && realpath(folder->path, path)) {
		command_set_variable(&target->command,
				     MPI_ROLL_VARIABLE "=%" PRIu64 ":%s/" MPI_ROLL_FILE,
				     target->job.rank, path);
		return;
	}
	/* An empty value hides the one that an enclosing run may have set. */
	command_set_variable(&target->command, MPI_ROLL_VARIABLE "=");
}

/* A rank that starts later than this finds our mark gone, and so does not choose barriers. */
void mpi_support_remove_roll(const struct target *target, const struct folder *folder)
{
	if (!target->is_rank)
		return;
	unlinkat(folder->fd, MPI_ROLL_FILE, 0);
	unlinkat(folder->fd, MPI_ROLL_FILE MPI_VERDICT_SUFFIX, 0);
}

void mpi_support_add_notes(const struct collector *collector, bool wraps_mpi)
{
	const struct ring_context *context = &collector->context;

	if (wraps_mpi && !context->has_mpi_regions && !collector->lost_calls)
		notes_add(
			context->missing, NOTE_ABSENT, "regions of MPI",
			"no process called MPI_Init through the library that --mpi preloads; the program may not use MPI, may be linked with it statically or with a profiler of its own, or may clear LD_PRELOAD");
	if (context->has_unranked_mpi || context->has_remote_ranks)
		notes_set(
			context->missing, context->has_remote_ranks ? NOTE_LOSS : NOTE_ABSENT,
			"the ranks",
			"the ranks of an MPI job ran under one perfvar run, so their regions are mixed%s; fix: put the launcher first, as in mpirun -n 4 perfvar run --mpi -- PROGRAM",
			context->has_remote_ranks ? ", and any on other nodes are lost" : "");
}
