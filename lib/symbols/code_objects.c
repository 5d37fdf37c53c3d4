// SPDX-License-Identifier: GPL-2.0-or-later
/* Sorts each object's symbols once, since libdw would search them all for every address. */

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "symbols/code_objects.h"
#include "symbols/function_name.h"

/* Of several names for one function, the last is used, and that is the plainest global one. */
static int by_address(const void *left, const void *right)
{
	const struct function_symbol *a = left, *b = right;

	if (a->address != b->address)
		return a->address > b->address ? 1 : -1;
	return a->is_global - b->is_global ?:
					     (int)strcspn(b->name, "@") - (int)strcspn(a->name, "@");
}

static void read_object(struct code_object *object, const char *path, int fd)
{
	struct function_symbol symbol;
	struct error ignored;
	size_t count;

	if (fd < 0 || object_file_open(&object->file, fd, path, &ignored))
		return;
	object->has_code = !object_code_open(&object->code, &object->file);
	object->has_fortran = object_file_has_fortran(&object->file);

	count = object_file_nr_symbols(&object->file);
	for (size_t i = 0; i < count; i++)
		if (object_file_function(&object->file, i, &symbol) && symbol.size &&
		    array_push(&object->symbols))
			object->symbols.items[object->symbols.count - 1] = symbol;
	if (object->symbols.count)
		qsort(object->symbols.items, object->symbols.count, sizeof(symbol), by_address);
}

struct code_object *code_objects_get(struct code_objects *objects, const char *path,
				     const char *build_id, int fd)
{
	struct code_object *object;

	array_for_each(known, &objects->objects)
		if (!strcmp((*known)->name, basename(path)) &&
		    !strcmp((*known)->build_id, build_id))
			return *known;

	object = calloc(1, sizeof(*object));
	if (object)
		object->name = strdup(basename(path));
	if (!object || !object->name || !array_push(&objects->objects)) {
		free(object ? object->name : NULL);
		free(object);
		return NULL;
	}
	objects->objects.items[objects->objects.count - 1] = object;
	snprintf(object->build_id, sizeof(object->build_id), "%s", build_id);
	read_object(object, path, fd);
	return object;
}

static const struct function_symbol *symbol_at(const struct code_object *object, uint64_t address)
{
	const struct function_symbol *symbols = object->symbols.items;
	size_t low = 0, high = object->symbols.count;

	while (low < high) {
		size_t middle = low + (high - low) / 2;

		if (symbols[middle].address <= address)
			low = middle + 1;
		else
			high = middle;
	}
	if (!low || address - symbols[low - 1].address >= symbols[low - 1].size)
		return NULL;
	return &symbols[low - 1];
}

static char *name_function(const struct code_object *object, const struct function_symbol *symbol,
			   uint64_t start)
{
	struct function_name name;
	char *text;

	if (symbol)
		return function_name_of(&name, symbol->name, object->has_fortran) ? name.text :
										    NULL;
	if (!start)
		return strdup(object->name);
	return asprintf(&text, "%s+0x%" PRIx64, object->name, start - object->code.base) < 0 ?
		       NULL :
		       text;
}

struct code_function *code_objects_function_at(struct code_objects *objects,
					       struct code_object *object, uint64_t address)
{
	const struct function_symbol *symbol = symbol_at(object, address);
	uint64_t start = symbol ? symbol->address : CODE_NO_ADDRESS;
	struct code_function *function;
	ssize_t number;

	if (!symbol && object->has_code)
		start = object_code_start_before(&object->code, address);
	start = start == CODE_NO_ADDRESS ? 0 : start;
	number = map_get_number(&object->numbers, start);
	if (number != MAP_ABSENT)
		return objects->functions.items[number];

	function = malloc(sizeof(*function));
	if (!function || !array_push(&objects->functions)) {
		free(function);
		return NULL;
	}
	*function = (struct code_function){ object, start, name_function(object, symbol, start),
					    symbol, objects->functions.count - 1 };
	objects->functions.items[function->number] = function;
	if (!function->name || map_put_number(&object->numbers, start, function->number))
		return NULL;
	return function;
}

bool code_object_pauses_at(const struct code_object *object, uint64_t address)
{
#ifdef __aarch64__
	/* These are YIELD, WFE and ISB. */
	static const char pauses[][4] = { "\x3f\x20\x03\xd5", "\x5f\x20\x03\xd5",
					  "\xdf\x3f\x03\xd5" };
#else
	static const char pauses[][2] = { "\xf3\x90" };
#endif
	const size_t size = sizeof(*pauses);
	struct code_span span;

	if (!object->has_code)
		return false;
	/* An interrupt mostly finds the thread just after such a slow instruction. */
	span = object_code_from(&object->code, address - size);
	for (size_t i = 0; span.size >= 2 * size && i < ARRAY_SIZE(pauses); i++)
		if (!memcmp(span.bytes, pauses[i], size) ||
		    !memcmp(span.bytes + size, pauses[i], size))
			return true;
	return false;
}

void code_objects_free(struct code_objects *objects)
{
	array_for_each(function, &objects->functions) {
		free((*function)->name);
		free(*function);
	}
	array_for_each(object, &objects->objects) {
		if ((*object)->has_code)
			object_code_close(&(*object)->code);
		object_file_close(&(*object)->file);
		free((*object)->symbols.items);
		map_free(&(*object)->numbers);
		free((*object)->name);
		free(*object);
	}
	free(objects->functions.items);
	free(objects->objects.items);
}
