/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Amounts that come free at known times, with sums in logarithmic time. It is a treap. */
#ifndef PERFVAR_SIM_ENGINE_RELEASES_H
#define PERFVAR_SIM_ENGINE_RELEASES_H

#include <stdint.h>

/* The caller owns it, and sets the first three. @serial is unique. */
struct release {
	int64_t at_us, amount;
	uint32_t serial;

	uint32_t priority;
	int64_t sum;
	struct release *earlier, *later;
};

struct releases {
	struct release *root;
};

void releases_add(struct releases *releases, struct release *release);
void releases_remove(struct releases *releases, const struct release *release);

/* Up to and including @us. */
int64_t releases_sum(const struct releases *releases, int64_t us);

/* When the sum reaches @amount: INT64_MIN if it is not positive, and INT64_MAX if never. */
int64_t releases_reach(const struct releases *releases, int64_t amount);

#endif /* PERFVAR_SIM_ENGINE_RELEASES_H */
