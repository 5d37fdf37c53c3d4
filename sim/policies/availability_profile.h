/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How much of one resource is unbooked at each time to come. */
#ifndef PERFVAR_SIM_POLICIES_AVAILABILITY_PROFILE_H
#define PERFVAR_SIM_POLICIES_AVAILABILITY_PROFILE_H

#include <stdint.h>

#include "base/array.h"

/* It lasts until the next, and the last for ever. */
struct slice {
	int64_t from_us, free;
};

/* free() its items. */
struct availability_profile {
	DECLARE_ARRAY(struct slice, slices);
};

/* These fail with -ENOMEM. A negative @amount is given back. */
int availability_profile_init(struct availability_profile *profile, int64_t capacity);
int availability_profile_reserve(struct availability_profile *profile, int64_t from_us,
				 int64_t until_us, int64_t amount);

/* Later calls are about no earlier time. */
void availability_profile_advance(struct availability_profile *profile, int64_t before_us);

/* The first time from @from_us with @amount free for @length_us, or TICKS_NEVER. */
int64_t availability_profile_find(const struct availability_profile *profile, int64_t from_us,
				  int64_t length_us, int64_t amount);

#endif /* PERFVAR_SIM_POLICIES_AVAILABILITY_PROFILE_H */
