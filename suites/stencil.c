// SPDX-License-Identifier: MIT
/*
 * perfvar-stencil: Jacobi sweeps over a square grid, split by rows among threads.
 *
 * The grid starts as the lowest sine mode, which each sweep only scales, so the
 * answer after any number of sweeps is known.
 */

#include <getopt.h>
#include <math.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <perfvar.h>

#define MAX_THREADS 1024
#define MAX_SIZE 32768
#define MAX_STEPS 100000000
#define TOLERANCE 1e-9
#define EXIT_USAGE 2

struct problem {
	size_t threads;
	/* The number of inner points along one side. A border of zeros lies around them. */
	size_t size;
	size_t steps;
	double *grids[2];
	pthread_barrier_t barrier;
};

struct worker {
	struct problem *problem;
	pthread_t thread;
	size_t index;
	double error;
};

static const char help[] =
	"usage: perfvar-stencil [-t THREADS] [-n SIZE] [-s STEPS]\n\n"
	"Runs STEPS (500) Jacobi sweeps over SIZE x SIZE (512) points on THREADS (2)\n"
	"threads, and checks the answer. Its regions are step, sweep and barrier.\n\n"
	"Example: perfvar run -- perfvar-stencil -t 4\n";

static double angle(const struct problem *problem, size_t point)
{
	return M_PI * (double)point / (double)(problem->size + 1);
}

static double mode(const struct problem *problem, size_t row, size_t column)
{
	return sin(angle(problem, row)) * sin(angle(problem, column));
}

static void sweep(double *restrict to, const double *restrict from, size_t size, size_t first,
		  size_t end)
{
	size_t width = size + 2;

	for (size_t row = first; row < end; row++)
		for (size_t at = row * width + 1; at <= row * width + size; at++)
			to[at] = (from[at - 1] + from[at + 1] + from[at - width] +
				  from[at + width]) /
				 4;
}

static void run_steps(struct problem *problem, size_t first, size_t end)
{
	int step_region = perfvar_region("step");
	int sweep_region = perfvar_region("sweep");
	int barrier_region = perfvar_region("barrier");

	for (size_t step = 0; step < problem->steps; step++) {
		perfvar_begin(step_region);

		perfvar_begin(sweep_region);
		sweep(problem->grids[(step + 1) % 2], problem->grids[step % 2], problem->size,
		      first, end);
		perfvar_end(sweep_region);

		perfvar_begin(barrier_region);
		pthread_barrier_wait(&problem->barrier);
		perfvar_end(barrier_region);

		perfvar_end(step_region);
	}
}

static void *work(void *data)
{
	struct worker *worker = data;
	struct problem *problem = worker->problem;
	size_t first = 1 + problem->size * worker->index / problem->threads;
	size_t end = 1 + problem->size * (worker->index + 1) / problem->threads;
	double decay = pow(cos(angle(problem, 1)), (double)problem->steps);
	const double *result = problem->grids[problem->steps % 2];
	size_t width = problem->size + 2;

	for (size_t row = first; row < end; row++)
		for (size_t column = 1; column <= problem->size; column++)
			problem->grids[0][row * width + column] = mode(problem, row, column);
	pthread_barrier_wait(&problem->barrier);

	run_steps(problem, first, end);

	for (size_t row = first; row < end; row++)
		for (size_t column = 1; column <= problem->size; column++)
			worker->error = fmax(worker->error,
					     fabs(result[row * width + column] -
						  decay * mode(problem, row, column)));
	return NULL;
}

static size_t option_value(int option, size_t max)
{
	char *end;
	unsigned long long value = strtoull(optarg, &end, 10);

	if (*end || !value || value > max) {
		fprintf(stderr, "perfvar-stencil: -%c takes a whole number from 1 to %zu\n", option,
			max);
		exit(EXIT_USAGE);
	}
	return value;
}

static void parse_options(int argc, char **argv, struct problem *problem)
{
	static const struct option options[] = { { "help", no_argument, NULL, 'h' }, { 0 } };
	int option;

	while ((option = getopt_long(argc, argv, "t:n:s:h", options, NULL)) != -1 ||
	       optind < argc) {
		if (option == 't') {
			problem->threads = option_value(option, MAX_THREADS);
		} else if (option == 'n') {
			problem->size = option_value(option, MAX_SIZE);
		} else if (option == 's') {
			problem->steps = option_value(option, MAX_STEPS);
		} else {
			fputs(help, option == 'h' ? stdout : stderr);
			exit(option == 'h' ? EXIT_SUCCESS : EXIT_USAGE);
		}
	}
}

/* Returns the largest error. The calling thread is the first worker. */
static double solve(struct problem *problem)
{
	static struct worker workers[MAX_THREADS];
	double error;

	pthread_barrier_init(&problem->barrier, NULL, problem->threads);
	for (size_t i = 0; i < problem->threads; i++) {
		int err;

		workers[i] = (struct worker){ .problem = problem, .index = i };
		err = i ? pthread_create(&workers[i].thread, NULL, work, &workers[i]) : 0;
		if (err) {
			fprintf(stderr, "perfvar-stencil: cannot start thread %zu: %s\n", i,
				strerror(err));
			exit(EXIT_FAILURE);
		}
	}

	work(&workers[0]);
	error = workers[0].error;
	for (size_t i = 1; i < problem->threads; i++) {
		pthread_join(workers[i].thread, NULL);
		error = fmax(error, workers[i].error);
	}
	return error;
}

int main(int argc, char **argv)
{
	static struct problem problem = { .threads = 2, .size = 512, .steps = 500 };
	size_t points;
	double error;

	parse_options(argc, argv, &problem);
	points = (problem.size + 2) * (problem.size + 2);
	problem.grids[0] = calloc(2 * points, sizeof(double));
	if (!problem.grids[0]) {
		fputs("perfvar-stencil: out of memory; use a smaller -n\n", stderr);
		return EXIT_FAILURE;
	}
	problem.grids[1] = problem.grids[0] + points;

	error = solve(&problem);
	printf("%zu sweeps of %zu x %zu points on %zu threads: %s, largest error %.1e\n",
	       problem.steps, problem.size, problem.size, problem.threads,
	       error < TOLERANCE ? "correct" : "WRONG", error);
	free(problem.grids[0]);
	return error < TOLERANCE ? EXIT_SUCCESS : EXIT_FAILURE;
}
