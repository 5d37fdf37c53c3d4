/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * A hash map from a text or a number to an index, usually into an array that the caller keeps.
 * A zeroed map is empty. One map has keys of one type.
 */
#ifndef PERFVAR_BASE_MAP_H
#define PERFVAR_BASE_MAP_H

#include <jansson.h>
#include <stdint.h>
#include <sys/types.h>

#define MAP_ABSENT (-1)

struct map {
	json_t *object;
};

/* Returns the index that is stored under @key, or MAP_ABSENT. */
ssize_t map_get(const struct map *map, const char *key);
ssize_t map_get_number(const struct map *map, uint64_t key);

/* Stores @index under @key, in place of any earlier one. Fails with -ENOMEM. */
int map_put(struct map *map, const char *key, size_t index);
int map_put_number(struct map *map, uint64_t key, size_t index);

/* Returns a copy of @text that lasts as long as the map, the same one each time, or null. */
const char *map_intern(struct map *map, const char *text);

void map_remove(struct map *map, const char *key);
void map_remove_number(struct map *map, uint64_t key);

size_t map_count(const struct map *map);

/* Frees the entries, and leaves the map empty. */
void map_free(struct map *map);

#endif /* PERFVAR_BASE_MAP_H */
