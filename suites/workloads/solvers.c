// SPDX-License-Identifier: MIT
/* Two solvers on a square grid with a border of zeros. Each rank has a band of its rows. */

#include <math.h>
#include <stdint.h>

#include "workload.h"

#define TOLERANCE 1e-9
/* This diagonal makes the matrix well conditioned, so that each step gains a known amount. */
#define DIAGONAL 5
#define GAIN_PER_STEP 0.5
#define ENTRIES_PER_ROW 5

static struct {
	size_t size, width, first_row, nr_rows;
	/* The indices at which the band's own rows begin and end, with their border points. */
	size_t begin, end;
} grid;

static void divide(size_t size)
{
	grid.size = size < (size_t)ranks_count ? (size_t)ranks_count : size;
	grid.width = grid.size + 2;
	grid.first_row = grid.size * ranks_own / ranks_count;
	grid.nr_rows = grid.size * (ranks_own + 1) / ranks_count - grid.first_row;
	grid.begin = grid.width;
	grid.end = grid.width * (grid.nr_rows + 1);
}

static double *new_band(void)
{
	return workload_allocate(grid.end + grid.width, sizeof(double));
}

static bool is_inner(size_t at)
{
	return at % grid.width && at % grid.width <= grid.size;
}

static double dot(const double *a, const double *b)
{
	double sum = 0;

#pragma omp parallel for reduction(+ : sum)
	for (size_t at = grid.begin; at < grid.end; at++)
		sum += a[at] * b[at];
	return ranks_sum(sum);
}

static double angle(size_t point)
{
	return M_PI * (double)point / (double)(grid.size + 1);
}

/* Returns the lowest sine mode at a point. A sweep only scales this mode. */
static double mode(size_t at)
{
	return is_inner(at) ?
		       sin(angle(grid.first_row + at / grid.width)) * sin(angle(at % grid.width)) :
		       0;
}

static double *bands[2];

static void prepare_stencil(size_t size)
{
	divide(size);
	bands[0] = new_band();
	bands[1] = new_band();
#pragma omp parallel for
	for (size_t at = grid.begin; at < grid.end; at++)
		bands[0][at] = mode(at);
}

/* Like a real solver's, each sweep ends by adding up how much has changed. */
static void sweep(size_t index)
{
	double *restrict from = bands[index % 2], *restrict to = bands[!(index % 2)], change = 0;
	size_t width = grid.width;

	ranks_exchange(from, grid.nr_rows, width);
#pragma omp parallel for reduction(+ : change)
	for (size_t row = 1; row <= grid.nr_rows; row++) {
		for (size_t at = row * width + 1; at <= row * width + grid.size; at++) {
			to[at] = (from[at - 1] + from[at + 1] + from[at - width] +
				  from[at + width]) /
				 4;
			change += fabs(to[at] - from[at]);
		}
	}
	ranks_sum(change);
}

static bool check_stencil(size_t steps)
{
	double decay = pow(cos(angle(1)), (double)steps);
	bool is_right = true;

	for (size_t at = grid.begin; at < grid.end; at++)
		is_right &= fabs(bands[steps % 2][at] - decay * mode(at)) < TOLERANCE;
	return is_right;
}

const struct workload workload_stencil = {
	"stencil", "Jacobi sweeps over SIZE x SIZE points",
	512,	   32768,
	200,	   prepare_stencil,
	sweep,	   check_stencil,
};

static struct {
	/* The matrix, in compressed sparse row form. */
	size_t *starts;
	uint32_t *columns;
	double *values;
	double *truth, *guess, *residual, *direction, *product;
	double squares, first_squares;
} cg;

static void multiply(double *out, double *vector)
{
	ranks_exchange(vector, grid.nr_rows, grid.width);
#pragma omp parallel for
	for (size_t at = grid.begin; at < grid.end; at++) {
		double sum = 0;

		for (size_t entry = cg.starts[at]; entry < cg.starts[at + 1]; entry++)
			sum += cg.values[entry] * vector[cg.columns[entry]];
		out[at] = sum;
	}
}

static void build_matrix(void)
{
	size_t count = 0;

	cg.starts = workload_allocate(grid.end + 1, sizeof(*cg.starts));
	cg.columns = workload_allocate(ENTRIES_PER_ROW * grid.end, sizeof(*cg.columns));
	cg.values = workload_allocate(ENTRIES_PER_ROW * grid.end, sizeof(*cg.values));
	for (size_t at = grid.begin; at < grid.end; at++) {
		size_t near[ENTRIES_PER_ROW] = { at - grid.width, at - 1, at, at + 1,
						 at + grid.width };

		for (size_t i = 0; is_inner(at) && i < ENTRIES_PER_ROW; i++) {
			cg.columns[count] = near[i];
			cg.values[count++] = near[i] == at ? DIAGONAL : -1;
		}
		cg.starts[at + 1] = count;
	}
}

static void start_cg(void)
{
	multiply(cg.residual, cg.truth);
	for (size_t at = grid.begin; at < grid.end; at++) {
		cg.guess[at] = 0;
		cg.direction[at] = cg.residual[at];
	}
	cg.squares = dot(cg.residual, cg.residual);
	cg.first_squares = cg.squares;
}

static void prepare_cg(size_t size)
{
	divide(size);
	build_matrix();
	cg.truth = new_band();
	cg.guess = new_band();
	cg.residual = new_band();
	cg.direction = new_band();
	cg.product = new_band();
	for (size_t at = grid.begin; at < grid.end; at++)
		cg.truth[at] = is_inner(at) ? sin((double)(grid.first_row * grid.width + at)) : 0;
	start_cg();
}

/* After convergence the steps have zero length, so that the numbers do not underflow. */
static void iterate(size_t index)
{
	bool is_done = cg.squares <= cg.first_squares * TOLERANCE * TOLERANCE * TOLERANCE;
	double length, before = cg.squares, keep;

	multiply(cg.product, cg.direction);
	length = before / dot(cg.direction, cg.product);
	length = is_done ? 0 : length;
#pragma omp parallel for
	for (size_t at = grid.begin; at < grid.end; at++) {
		cg.guess[at] += length * cg.direction[at];
		cg.residual[at] -= length * cg.product[at];
	}

	cg.squares = dot(cg.residual, cg.residual);
	keep = is_done ? 0 : cg.squares / before;
#pragma omp parallel for
	for (size_t at = grid.begin; at < grid.end; at++)
		cg.direction[at] = cg.residual[at] + keep * cg.direction[at];
}

/* The eigenvalues lie between 1 and 9, which bounds the error after any number of steps. */
static bool check_cg(size_t steps)
{
	double bound = 6 * pow(GAIN_PER_STEP, (double)steps) + TOLERANCE;

	for (size_t at = grid.begin; at < grid.end; at++)
		cg.guess[at] -= cg.truth[at];
	return dot(cg.guess, cg.guess) <= bound * bound * dot(cg.truth, cg.truth);
}

const struct workload workload_cg = {
	"cg",	 "conjugate gradients on a sparse matrix of SIZE x SIZE rows",
	256,	 32768,
	100,	 prepare_cg,
	iterate, check_cg,
};
