// SPDX-License-Identifier: GPL-2.0-or-later
/* Maps keys to indices with the hash table of Jansson, which every build has. */

#include <errno.h>

#include "base/map.h"
#include "base/text.h"

struct number_key {
	char text[sizeof("18446744073709551615")];
};

static struct number_key key_of(uint64_t number)
{
	struct number_key key;

	*text_put_u64(key.text, number) = '\0';
	return key;
}

ssize_t map_get(const struct map *map, const char *key)
{
	const json_t *index = json_object_get(map->object, key);

	return index ? (ssize_t)json_integer_value(index) : MAP_ABSENT;
}

ssize_t map_get_number(const struct map *map, uint64_t key)
{
	return map_get(map, key_of(key).text);
}

int map_put(struct map *map, const char *key, size_t index)
{
	map->object = map->object ?: json_object();

	/* A key may be any bytes, so Jansson must not check it for UTF-8. */
	if (json_object_set_new_nocheck(map->object, key, json_integer((json_int_t)index)))
		return -ENOMEM;
	return 0;
}

int map_put_number(struct map *map, uint64_t key, size_t index)
{
	return map_put(map, key_of(key).text, index);
}

const char *map_intern(struct map *map, const char *text)
{
	if (map_get(map, text) == MAP_ABSENT && map_put(map, text, 0))
		return NULL;
	return json_object_iter_key(json_object_iter_at(map->object, text));
}

void map_remove(struct map *map, const char *key)
{
	json_object_del(map->object, key);
}

void map_remove_number(struct map *map, uint64_t key)
{
	map_remove(map, key_of(key).text);
}

size_t map_count(const struct map *map)
{
	return json_object_size(map->object);
}

void map_free(struct map *map)
{
	json_decref(map->object);
	map->object = NULL;
}
