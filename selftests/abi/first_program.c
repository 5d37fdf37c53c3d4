// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * first_program.s is this file as "cc -O2 -S" compiled it against the first release's headers,
 * with their inline code in it. It must never be compiled again.
 */

#include <perfvar.h>

int main(void)
{
	struct perfvar_reading reading = { .value = 10, .enabled_ns = 4, .running_ns = 2 };
	int id = perfvar_region("old");
	uint64_t start_ns = perfvar_now_ns();

	for (int i = 0; i < 1000; i++) {
		perfvar_begin(id);
		perfvar_end(id);
	}
	return perfvar_now_ns() <= start_ns || perfvar_reading_coverage(reading) != 0.5;
}
