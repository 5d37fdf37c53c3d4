// SPDX-License-Identifier: MIT
/* Finds out whether every rank is recorded, and if so times barriers at the start and the end. */

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include <perfvar.h>

#include "runfile/mpi_regions.h"
#include "runtime/adapters/mpi/clocks.h"
#include "runtime/adapters/mpi/library.h"

#define ROUNDS 16

/* This pointer is null unless all ranks have agreed to time barriers. */
static int (*barrier)(long communicator);

/*
 * Returns the path of the roll, or null, and sets @rank. The roll is a file in the run folder that
 * lists the ranks that take part: each writes a '+' at the offset of its rank.
 */
static const char *find_roll(long *rank)
{
	char *text = getenv(MPI_ROLL_VARIABLE);

	*rank = text ? strtol(text, &text, 10) : 0;
	return text && *text == ':' ? text + 1 : NULL;
}

void mpi_clocks_join_roll(void)
{
	long rank;
	const char *roll = find_roll(&rank);
	int fd;

	/* A program that defines MPI_Finalize itself may bypass the last barriers. */
	if (!roll || !mpi_library_is_wrapped("MPI_Finalize"))
		return;
	fd = open(roll, O_WRONLY | O_CREAT | O_CLOEXEC, 0666);
	if (fd < 0)
		return;
	/* If the write fails, the only effect is that no barriers are timed. */
	TEMP_FAILURE_RETRY(pwrite(fd, "+", 1, rank));
	close(fd);
}

static bool is_full(const char *roll, int nr_ranks)
{
	FILE *file = fopen(roll, "re");
	int count = 0;

	if (!file)
		return false;
	while (getc(file) == '+')
		count++;
	fclose(file);
	return count == nr_ranks;
}

/* Returns the lowest rank that takes part, which prints the warning for all of them. */
static long first_rank(const char *roll)
{
	FILE *file = fopen(roll, "re");
	long rank = 0;

	if (!file)
		return 0;
	while (getc(file) == '\0')
		rank++;
	fclose(file);
	return rank;
}

/* Ranks may read the roll at different moments, so the first to create a link decides for all. */
static bool all_take_part(const char *roll, int nr_ranks)
{
	char path[PATH_MAX + sizeof(MPI_VERDICT_SUFFIX)], verdict[8] = "";

	snprintf(path, sizeof(path), "%s" MPI_VERDICT_SUFFIX, roll);
	if (symlink(is_full(roll, nr_ranks) ? "all" : "some", path) && errno != EEXIST)
		return false;
	return readlink(path, verdict, sizeof(verdict) - 1) > 0 && !strcmp(verdict, "all");
}

/* Returns the number of ranks on this node, or zero if the launcher does not say. */
static long count_local_ranks(void)
{
	return strtol(getenv("OMPI_COMM_WORLD_LOCAL_SIZE") ?:
			      getenv("MPI_LOCALNRANKS")	   ?:
							     "",
		      NULL, 10);
}

static void time_barriers(const char *name)
{
	int region = perfvar_region(name);

	for (int round = 0; round < ROUNDS; round++) {
		perfvar_begin(region);
		barrier(mpi_library_world());
		perfvar_end(region);
	}
}

void mpi_clocks_start(const void *init)
{
	int (*get_size)(long communicator, int *size);
	int (*is_initialised)(int *answer);
	int is_ready = 0, nr_ranks = 0;
	long rank, world = mpi_library_world();
	const char *roll = find_roll(&rank);

	is_initialised = mpi_library_find("PMPI_Initialized", init);
	get_size = mpi_library_find("PMPI_Comm_size", init);
	if (!is_initialised || !get_size || !world || is_initialised(&is_ready) || !is_ready ||
	    get_size(world, &nr_ranks) || nr_ranks < 2)
		return;

	if (!roll)
		perfvar_region(count_local_ranks() == nr_ranks ? MPI_UNRANKED :
								 MPI_UNRANKED_REMOTE);
	else if (all_take_part(roll, nr_ranks))
		barrier = mpi_library_find("PMPI_Barrier", init);
	else if (rank == first_rank(roll))
		fputs("perfvar: not every rank is recorded with --mpi into this folder, so the ranks' clocks are aligned only by the time of day; fix: start all ranks with the same perfvar run --mpi\n",
		      stderr);
	if (barrier)
		time_barriers(MPI_CLOCK_AT_START);
}

void mpi_clocks_end(void)
{
	if (barrier)
		time_barriers(MPI_CLOCK_AT_END);
	barrier = NULL;
}
