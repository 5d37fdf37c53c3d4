// SPDX-License-Identifier: MIT
/*
 * The symbols of libperfvar-mpi.so, which "perfvar run --mpi" preloads. Each stands in front of one
 * form of an MPI function, and passes its calls on to the next library that has that form.
 */

#include "runtime/adapters/mpi/calls.h"

/*
 * All arguments, in C and in Fortran, are integers or pointers, and no wrapped function has more
 * than thirteen. One signature can therefore forward them all. Reading too many does no harm.
 */
#define PARAMETERS                                                                              \
	long a, long b, long c, long d, long e, long f, long g, long h, long i, long j, long k, \
		long l, long m

#define DEFINE_WRAPPER(symbol, function)                                                       \
	__attribute__((visibility("default"))) int wrap_##symbol(PARAMETERS) __asm__(#symbol); \
	int wrap_##symbol(PARAMETERS)                                                          \
	{                                                                                      \
		static struct mpi_wrapper wrapper = { #symbol, &(function) };                  \
		const long arguments[] = { a, b, c, d, e, f, g, h, i, j, k, l, m };            \
                                                                                               \
		return mpi_call(&wrapper, arguments, __builtin_return_address(0));             \
	}

/* The names are those of C, of mpif.h and the module mpi, and of the module mpi_f08. */
#define DEFINE_PLAIN(name, lower_case, ...)                                            \
	static const struct mpi_function about_##name = { "MPI_" #name, __VA_ARGS__ }; \
	DEFINE_WRAPPER(MPI_##name, about_##name)                                       \
	DEFINE_WRAPPER(mpi_##lower_case##_, about_##name)                              \
	DEFINE_WRAPPER(mpi_##lower_case##_f08_, about_##name)

/* MPICH's mpi_f08 passes a buffer by its descriptor, to functions that have "ts" in their names. */
#define DEFINE_BUFFERED(name, lower_case, ...)                  \
	DEFINE_PLAIN(name, lower_case, __VA_ARGS__)             \
	DEFINE_WRAPPER(MPI_##name##_c, about_##name)            \
	DEFINE_WRAPPER(mpi_##lower_case##_f08ts_, about_##name) \
	DEFINE_WRAPPER(mpi_##lower_case##_f08ts_large_, about_##name)

MPI_FUNCTIONS(DEFINE_PLAIN, DEFINE_BUFFERED)
