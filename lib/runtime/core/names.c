// SPDX-License-Identifier: MIT
/* Implements perfvar_region(), with a hash table that can be searched without a lock. */

#include <errno.h>
#include <string.h>

#include <perfvar.h>

#include "names.h"
#include "process_safety.h"

/* The table is at most half full, so a search always meets an empty bucket. */
#define NR_BUCKETS (2 * PERFVAR_MAX_REGIONS)

static char names[PERFVAR_MAX_REGIONS][PERFVAR_MAX_NAME_LENGTH + 1];
static uint32_t nr_names;
/* Each bucket holds an id plus one, or zero if it is empty. */
static uint16_t buckets[NR_BUCKETS];

uint32_t perfvar_names_count(void)
{
	return PERFVAR_ACQUIRE(nr_names);
}

const char *perfvar_name_of(uint32_t id)
{
	return names[id];
}

/* Returns the FNV-1a hash of @name. */
static uint32_t hash(const char *name)
{
	uint32_t value = 2166136261U;

	while (*name)
		value = (value ^ (unsigned char)*name++) * 16777619U;
	return value;
}

/* Returns the id, or -ENOENT with *@bucket set to where the name belongs. Takes no lock. */
static int find(const char *name, uint32_t *bucket)
{
	*bucket = hash(name) % NR_BUCKETS;
	for (;;) {
		int entry = PERFVAR_ACQUIRE(buckets[*bucket]);

		if (!entry)
			return -ENOENT;
		if (!strcmp(names[entry - 1], name))
			return entry - 1;
		*bucket = (*bucket + 1) % NR_BUCKETS;
	}
}

static int add(const char *name, size_t length, uint32_t bucket)
{
	uint32_t id = nr_names;

	if (id == PERFVAR_MAX_REGIONS)
		return -ENOSPC;

	memcpy(names[id], name, length + 1);
	PERFVAR_RELEASE(nr_names, id + 1);
	PERFVAR_RELEASE(buckets[bucket], id + 1);
	return (int)id;
}

int perfvar_region(const char *name)
{
	uint32_t bucket;
	size_t length;
	int id;

	if (!name || !*name)
		return -EINVAL;
	length = strnlen(name, PERFVAR_MAX_NAME_LENGTH + 1);
	if (length > PERFVAR_MAX_NAME_LENGTH)
		return -ENAMETOOLONG;

	id = find(name, &bucket);
	if (id >= 0)
		return id;

	perfvar_lock();
	id = find(name, &bucket);
	if (id < 0)
		id = add(name, length, bucket);
	perfvar_unlock();
	return id;
}
