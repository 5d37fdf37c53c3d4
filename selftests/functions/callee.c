// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Calls functions that return in the usual way, and prints their results. The tests compare what it
 * prints with and without perfvar.
 */

#include <dlfcn.h>
#include <errno.h>
#include <execinfo.h>
#include <math.h>
#include <signal.h>
#include <stdarg.h>
#include <sys/auxv.h>
#include <sys/time.h>
#include <sys/wait.h>
#include <unistd.h>

#include "programs/scenario.h"
#include "subject.h"

#define REGISTER_BYTES 16384

struct large {
	long values[100];
};

static KEPT struct large take_many(long a, long b, long c, long d, long e, long f, long g, long h,
				   long i, struct large large, double x)
{
	large.values[99] += a + 2 * b + 3 * c + 4 * d + 5 * e + 6 * f + 7 * g + 8 * h + 9 * i +
			    (long)x;
	return large;
}

static KEPT long double take_variadic(int count, ...)
{
	long double sum = 0;
	va_list arguments;

	va_start(arguments, count);
	while (count--)
		sum = 2 * sum + va_arg(arguments, double);
	sum /= va_arg(arguments, long double);
	va_end(arguments);
	return sum;
}

static KEPT int take_errno(int next)
{
	int last = errno;

	errno = next;
	return last;
}

static void arguments(void)
{
	long double sum = 0;
	struct large large = { .values[99] = 5 };

	for (int i = 0; i < 3000; i++) {
		large = take_many(i, 2, 3, 4, 5, 6, 7, 8, 9, large, 2.5);
		sum += take_variadic(10, 1., 2., 3., 4., 5., 6., 7., 8., 9., (double)i, 3.L);
		errno = i;
		require(take_errno(i + 1) == i && errno == i + 1);
	}
	printf("%ld %.6Lf\n", large.values[99], sum);
}

static int widest_vectors(void)
{
#ifdef __x86_64__
	return __builtin_cpu_supports("avx512f") ? 2 : !!__builtin_cpu_supports("avx");
#else
	return !!(getauxval(AT_HWCAP) & HWCAP_SVE);
#endif
}

/* COUNT: enough calls take each of the library's slow paths too. */
static void registers(void)
{
	static unsigned char before[REGISTER_BYTES], after[REGISTER_BYTES];

	for (size_t i = 0; i < sizeof(before); i++)
		before[i] = random();
	for (long i = 0; i < number(0); i++) {
		memcpy(after, before, sizeof(after));
		call_with_registers(after, widest_vectors());
		require(!memcmp(before, after, sizeof(after)));
	}
}

static long identity(long value)
{
	return value;
}

/* NAME...: calls each of these functions of the library of prologues with three numbers. */
static void prologues(void)
{
	for (char **name = words; *name; name++) {
		long (*function)(long value, long (*other)(long value)) = dlsym(RTLD_DEFAULT,
										*name);

		for (long value = -3; value <= 3; value += 3)
			printf("%s %ld\n", *name, function(value, identity));
	}
}

static KEPT void tail_inner(void)
{
	burn_us(200);
}

static KEPT void tail_outer(void)
{
	tail_inner();
}

static void tail(void)
{
	for (int i = 0; i < 20; i++)
		tail_outer();
}

/* NOLINTNEXTLINE(misc-no-recursion): that is what is tested. */
static KEPT long recurse(long depth)
{
	long sum = depth ? recurse(depth - 1) : 0;

	stay();
	return sum + depth;
}

/* DEPTH */
static void recursion(void)
{
	printf("%ld\n", recurse(number(0) - 1));
}

static KEPT long tiny(long value)
{
	return 3 * value + 1;
}

static void *call_tiny(void *unused)
{
	long sum = 0;

	for (long i = 0, count = number(0); i < count; i++)
		sum += tiny(i);
	require(sum == number(0) * (3 * number(0) - 1) / 2);
	return NULL;
}

/* CALLS THREADS ROUNDS */
static void threads(void)
{
	for (long i = 0; i < number(2); i++)
		in_threads(number(1), call_tiny);
}

/* CALLS US: a short function that is called too rarely to matter. */
static void sparse(void)
{
	for (long i = 0; i < number(0); i++) {
		tiny(i);
		burn_us(number(1));
	}
}

/* CALLS: prints the nanoseconds of one. */
static void cost(void)
{
	uint64_t start_ns = read_clock(CLOCK_MONOTONIC_RAW);

	call_tiny(NULL);
	printf("%.1f\n", (double)(read_clock(CLOCK_MONOTONIC_RAW) - start_ns) / (double)number(0));
}

static KEPT void in_handler(int signal)
{
	require(tiny(signal) == 3 * signal + 1);
}

/* CALLS: a timer's signals interrupt the calls at any instruction. */
static void signals(void)
{
	signal(SIGALRM, in_handler);
	setitimer(ITIMER_REAL, &(struct itimerval){ { 0, 100 }, { 0, 100 } }, NULL);
	call_tiny(NULL);
	setitimer(ITIMER_REAL, &(struct itimerval){ 0 }, NULL);
	raise(SIGALRM);
}

static KEPT pid_t split(void)
{
	pid_t child = fork();

	stay();
	return child;
}

static void forks(void)
{
	pid_t child = split();
	int status;

	tiny(child);
	if (child)
		require(waitpid(child, &status, 0) == child && !status);
}

static KEPT void *open_by_jump(const char *name)
{
	return dlopen(name, RTLD_NOW);
}

/* The plugin is found only through this program's run path. */
static void plugins(void)
{
	for (int i = 0; i < 3; i++) {
		void *plugin = open_by_jump("libplugin.so");
		int (*work)(int value);

		require(!!plugin);
		work = dlsym(plugin, "plugin_work");
		printf("%d\n", work(i));
		dlclose(plugin);
	}
}

/* The C library chooses these functions' code when the program starts. */
static void indirect(void)
{
	size_t (*length)(const char *text) = dlsym(RTLD_DEFAULT, "strlen");
	double (*cosine)(double angle) = dlsym(RTLD_DEFAULT, "cos");

	for (int i = 0; i < 50; i++)
		printf("%zu %f\n", length("text"), cosine(i) + sin(i + number(0)));
}

static KEPT void innermost(void *wanted)
{
	void *frames[32];
	int count = backtrace(frames, ARRAY_SIZE(frames));

	while (count && frames[count - 1] != wanted)
		count--;
	require(count);
	if (*words)
		raise(SIGTRAP);
	stay();
}

static KEPT void middle(void)
{
	innermost(__builtin_return_address(0));
	stay();
}

static KEPT void outermost(void)
{
	middle();
	stay();
}

/* [trap]: backtrace() must get from innermost() to outermost(). A word stops it for a debugger. */
static void trace(void)
{
	outermost();
	stay();
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "arguments", arguments }, { "registers", registers }, { "prologues", prologues },
		{ "tail", tail },	    { "recursion", recursion }, { "threads", threads },
		{ "sparse", sparse },	    { "cost", cost },		{ "signals", signals },
		{ "forks", forks },	    { "plugins", plugins },	{ "indirect", indirect },
		{ "trace", trace },
	};

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
