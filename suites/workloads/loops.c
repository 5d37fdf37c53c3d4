// SPDX-License-Identifier: MIT
/* Workloads that each stress one part of the machine. Every rank runs its own copy. */

#include <stdint.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "workload.h"

#define MULTIPLIER 6364136223846793005ULL
#define STEPS_PER_PHASE 20
#define PRODUCTS_PER_ELEMENT 2

static size_t length;
static double *sums, *first, *second;

static void prepare_triad(size_t size)
{
	length = size;
	sums = workload_allocate(size, sizeof(double));
	first = workload_allocate(size, sizeof(double));
	second = workload_allocate(size, sizeof(double));
#pragma omp parallel for
	for (size_t i = 0; i < size; i++) {
		sums[i] = -1;
		first[i] = (double)i;
		second[i] = 2;
	}
}

static size_t last_triad;

static void triad(size_t index)
{
#pragma omp parallel for
	for (size_t i = 0; i < length; i++)
		sums[i] = first[i] + (double)index * second[i];
	last_triad = index;
}

static bool check_triad(size_t steps)
{
	bool is_right = true;

	for (size_t i = 0; i < length; i++)
		is_right &= sums[i] == (double)(i + 2 * last_triad);
	return is_right;
}

const struct workload workload_triad = {
	"triad", "a = b + k * c over SIZE doubles, bound by bandwidth",
	1 << 22, 1UL << 36,
	100,	 prepare_triad,
	triad,	 check_triad,
};

static struct link {
	_Alignas(64) struct link *next;
} * links;
static size_t nr_wrong_laps;

/* Links the cache lines with Sattolo's shuffle, which makes a single cycle. */
static void prepare_chase(size_t size)
{
	uint64_t random = 1;

	length = size;
	links = workload_allocate(size, sizeof(*links));
	for (size_t i = 0; i < size; i++)
		links[i].next = &links[i];
	for (size_t i = size - 1; i; i--) {
		struct link *other, *next = links[i].next;

		random = random * MULTIPLIER + 1;
		other = &links[(random >> 24) % i];
		links[i].next = other->next;
		other->next = next;
	}
}

static void chase(size_t index)
{
	size_t visited = 1;

	for (const struct link *at = links->next; at != links; at = at->next)
		visited++;
	nr_wrong_laps += visited != length;
}

static bool check_chase(size_t steps)
{
	return !nr_wrong_laps;
}

const struct workload workload_chase = {
	"chase", "a lap of SIZE cache lines in random order, bound by latency",
	1 << 18, 1UL << 32,
	30,	 prepare_chase,
	chase,	 check_chase,
};

static uint64_t product = 1, nr_products, products_per_step;

static void prepare_compute(size_t size)
{
	products_per_step = size;
}

static void compute(size_t index)
{
	uint64_t value = product;

	for (uint64_t i = 0; i < products_per_step; i++) {
		value *= MULTIPLIER;
		__asm__ __volatile__("" : "+r"(value));
	}
	product = value;
	nr_products += products_per_step;
}

static bool check_compute(size_t steps)
{
	uint64_t power = 1, square = MULTIPLIER;

	for (uint64_t left = nr_products; left; left /= 2, square *= square)
		power *= left % 2 ? square : 1;
	return power == product;
}

const struct workload workload_compute = {
	"compute", "SIZE dependent multiplications",
	1 << 20,   1UL << 40,
	200,	   prepare_compute,
	compute,   check_compute,
};

static void prepare_phases(size_t size)
{
	prepare_triad(size);
	prepare_compute(PRODUCTS_PER_ELEMENT * size);
}

static void alternate(size_t index)
{
	(index / STEPS_PER_PHASE % 2 ? compute : triad)(index);
}

static bool check_phases(size_t steps)
{
	return check_triad(steps) && check_compute(steps);
}

const struct workload workload_phases = {
	"phases",  "20 steps of triad and 20 of compute in turn",
	1 << 22,   1UL << 36,
	120,	   prepare_phases,
	alternate, check_phases,
};

static long user;
static size_t nr_wrong_answers;

static void prepare_syscall(size_t size)
{
	length = size;
	user = getuid();
}

static void call_kernel(size_t index)
{
	for (size_t i = 0; i < length; i++)
		nr_wrong_answers += syscall(SYS_getuid) != user;
}

static bool check_syscall(size_t steps)
{
	return !nr_wrong_answers;
}

const struct workload workload_syscall = {
	"syscall",   "SIZE system calls that do almost nothing",
	100,	     1UL << 32,
	1000,	     prepare_syscall,
	call_kernel, check_syscall,
};
