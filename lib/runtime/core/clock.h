/* SPDX-License-Identifier: MIT */
/* The parts of the clock that the recorder needs and users do not. */
#ifndef PERFVAR_RUNTIME_CORE_CLOCK_H
#define PERFVAR_RUNTIME_CORE_CLOCK_H

#include <stdbool.h>

#include <perfvar.h>

/*
 * Copies the present conversion, time namespace included. Returns false, and
 * leaves @line alone, if the cycle counter cannot be trusted.
 */
bool perfvar_clock_line(struct perfvar_time_page *line);

/* Why the module's page could not be mapped, as -errno; 0 if it is mapped. */
int perfvar_clock_module_error(void);

/* The nanoseconds of a cycle, whether or not the kernel trusts them. The first call takes 2 ms. */
double perfvar_clock_measure_cycle(void);

#endif /* PERFVAR_RUNTIME_CORE_CLOCK_H */
