/* SPDX-License-Identifier: MIT */
/* The functions of the clock that the recorder needs and that are not public. */
#ifndef PERFVAR_RUNTIME_CORE_CLOCK_H
#define PERFVAR_RUNTIME_CORE_CLOCK_H

#include <stdbool.h>

#include <perfvar.h>

/*
 * Copies the current conversion from cycles to nanoseconds into @line, with the offset of the time
 * namespace. Returns false, and leaves @line alone, if the cycle counter cannot be trusted.
 */
bool perfvar_clock_line(struct perfvar_time_page *line);

/* Returns 0 if the module's time page is mapped, or else the reason as a negative errno. */
int perfvar_clock_module_error(void);

/*
 * Returns the length of a cycle in nanoseconds, whether or not the kernel trusts the counter. The
 * first call takes 2 ms.
 */
double perfvar_clock_measure_cycle(void);

#endif /* PERFVAR_RUNTIME_CORE_CLOCK_H */
