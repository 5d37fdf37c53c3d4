/* SPDX-License-Identifier: GPL-2.0-or-later */
#ifndef PERFVAR_FORMAT_COUNT_H
#define PERFVAR_FORMAT_COUNT_H

#include <stdbool.h>
#include <stdint.h>

/* An event's total. A multiplexed one is scaled up from @coverage_ppm of the time. */
struct count {
	uint64_t value;
	uint32_t coverage_ppm;
	bool known;
};

#endif /* PERFVAR_FORMAT_COUNT_H */
