// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Stands in for an NPB kernel, by making the calls that the words of $CALLS name. +N and -N
 * start and stop a timer, and with a ? before them only if the flag is on.
 */

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>
#ifdef WITH_MPI
#include <mpi.h>
#endif

#include "npb_common.h"

#ifndef FLAG
#define FLAG hidden_flag
#endif

int FLAG;

static void in_two_threads(void (*function)(void))
{
#ifdef _OPENMP
#pragma omp parallel num_threads(2)
#endif
	function();
}

static void do_nothing(void)
{
}

static void take_batch(void)
{
	if (FLAG) {
		timer_start_(&(int){ 3 });
		timer_stop_(&(int){ 2 });
	}
}

static void call_timer(const char *word, int is_in_c)
{
	int slot = (int)strtol(word + 1, NULL, 10);

	if (is_in_c)
		(*word == '+' ? timer_start : timer_stop)(slot);
	else
		(*word == '+' ? timer_start_ : timer_stop_)(&slot);
}

static void call(const char *word, int is_in_c)
{
	int number = (int)strtol(word + strcspn(word, "0123456789"), NULL, 10);

	if (strchr("+-", *word) || (*word == '?' && FLAG))
		call_timer(word + (*word == '?'), is_in_c);
	else if (!strcmp(word, "adi"))
		adi_();
	else if (!strcmp(word, "rhs"))
		rhs_();
	else if (!strncmp(word, "ssor", 4))
		ssor_(&number);
	else if (!strncmp(word, "random", 6))
		vranlc_(&number, NULL, NULL, NULL);
	else if (!strcmp(word, "allreduce"))
		mpi_allreduce_(NULL, NULL, NULL, NULL, NULL, NULL, NULL);
	else if (!strcmp(word, "parallel") || !strcmp(word, "batches"))
		in_two_threads(*word == 'p' ? do_nothing : take_batch);
	else if (*word == 'S' && strstr(getenv("CALLS") ?: "", word))
		return;
	else if (!strcmp(word, "nap"))
		usleep(100000);
	else if (!strcmp(word, "crash"))
		raise(SIGKILL);
}

int main(int argc, char **argv)
{
	const char *name = strrchr(argv[0], '/') + 1;
	int is_in_c = !strncmp(name, "is.", 3) || !strncmp(name, "dt.", 3);
	char *calls = strdup(getenv("CALLS") ?: "");

#ifdef WITH_MPI
	MPI_Init(&argc, &argv);
#endif
	if (is_in_c)
		FLAG = check_timer_flag();
	else
		check_timer_flag_(&FLAG);

	for (char *rest = calls, *word; (word = strsep(&rest, "\n "));)
		if (*word)
			call(word, is_in_c);
	printf("flag %d, starts %d\n", FLAG, nr_starts);
	free(calls);
#ifdef WITH_MPI
	MPI_Finalize();
#endif
	return 0;
}
