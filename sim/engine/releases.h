/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A set of releases, which are amounts of a resource that become free at known times. Each
 * operation takes logarithmic time.
 */
#ifndef PERFVAR_SIM_ENGINE_RELEASES_H
#define PERFVAR_SIM_ENGINE_RELEASES_H

#include <stdint.h>

/* The caller owns a release, and sets its first three members. @serial must be unique. */
struct release {
	int64_t at_us, amount;
	uint32_t serial;

	uint32_t priority;
	/* The sum of the amounts in this subtree. */
	int64_t sum;
	struct release *earlier, *later;
};

/* A zeroed set is empty. */
struct releases {
	struct release *root;
};

void releases_add(struct releases *releases, struct release *release);
void releases_remove(struct releases *releases, const struct release *release);

/* Returns the amount that is released up to and including the time @us. */
int64_t releases_sum(const struct releases *releases, int64_t us);

/*
 * Returns the earliest time by which @amount has been released. That is INT64_MIN if @amount is not
 * positive, and INT64_MAX if the releases never add up to it.
 */
int64_t releases_reach(const struct releases *releases, int64_t amount);

#endif /* PERFVAR_SIM_ENGINE_RELEASES_H */
