/* SPDX-License-Identifier: GPL-2.0-or-later */
/* An availability profile says how much of one resource is unreserved at each future time. */
#ifndef PERFVAR_SIM_POLICIES_AVAILABILITY_PROFILE_H
#define PERFVAR_SIM_POLICIES_AVAILABILITY_PROFILE_H

#include <stdint.h>

#include "base/array.h"

/* A slice lasts until the next one starts, and the last one lasts for ever. */
struct slice {
	int64_t from_us, free;
};

/* The owner frees the items of @slices. */
struct availability_profile {
	DECLARE_ARRAY(struct slice, slices);
};

/* Makes @capacity available at all times, in a zeroed profile. Fails with -ENOMEM. */
int availability_profile_init(struct availability_profile *profile, int64_t capacity);
/* Reserves @amount between the times, or gives it back if it is negative. Fails with -ENOMEM. */
int availability_profile_reserve(struct availability_profile *profile, int64_t from_us,
				 int64_t until_us, int64_t amount);

/* Drops the slices that have ended by @before_us. No later call may name an earlier time. */
void availability_profile_advance(struct availability_profile *profile, int64_t before_us);

/* Returns the first time from @from_us with @amount free for @length_us, or TICKS_NEVER. */
int64_t availability_profile_find(const struct availability_profile *profile, int64_t from_us,
				  int64_t length_us, int64_t amount);

#endif /* PERFVAR_SIM_POLICIES_AVAILABILITY_PROFILE_H */
