// SPDX-License-Identifier: GPL-2.0-or-later
/* Collects the matches of each object, as a run would find them, and prints them. */

#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "functions/listing.h"
#include "functions/selection.h"

static int compare_functions(const void *first, const void *second)
{
	const struct listed_function *a = first, *b = second;

	if (a->object != b->object)
		return a->object < b->object ? -1 : 1;
	return strcmp(a->name, b->name) ?: (a->address > b->address) - (a->address < b->address);
}

/* Takes over the names of @selection. A function with several names is listed under each. */
static int take_functions(struct listing *listing, struct selection *selection, size_t object)
{
	const char *last_name = "";

	array_for_each(function, &selection->functions) {
		struct listed_function *listed;

		if (function->is_alias && !strcmp(function->name, last_name))
			continue;
		listed = array_push(&listing->functions);
		if (!listed)
			return -ENOMEM;
		*listed = (struct listed_function){ function->name, object, function->address,
						    function->size, function->refusal };
		last_name = function->name;
		function->name = NULL;
	}
	return 0;
}

static int add_object(struct listing *listing, size_t index, const char *alias,
		      const struct patterns *patterns, struct error *error)
{
	const char *path = listing->objects.paths.items[index];
	int fd = file_open("%s", path), err;
	struct selection selection;

	if (fd < 0)
		return error_set(error, fd, "cannot open %s: %s", path, strerror(-fd));
	err = selection_make(&selection, fd, (struct object_names){ path, alias ?: path }, patterns,
			     0, error);
	close(fd);
	if (!err && take_functions(listing, &selection, index))
		err = error_no_memory(error);
	listing->is_program_stripped |= !index && selection.is_stripped;
	selection_free(&selection);
	return err;
}

int listing_make(struct listing *listing, const char *path, const struct patterns *patterns,
		 struct notes *warnings, struct error *error)
{
	char real[PATH_MAX];
	struct error why;
	int err;

	*listing = (struct listing){ 0 };
	if (!realpath(path, real))
		return error_set(error, -errno, "cannot open %s: %s", path, strerror(errno));
	if (path_list_add(&listing->objects, real))
		return error_no_memory(error);
	err = add_object(listing, 0, path, patterns, error);
	if (err)
		return err;

	if (libraries_find(&listing->objects, real, &why))
		notes_add(warnings, NOTE_INPUT, "libraries", "its libraries are left out: %s",
			  why.text);
	for (size_t i = 1; i < listing->objects.paths.count; i++)
		if (add_object(listing, i, NULL, patterns, &why))
			notes_add(warnings, NOTE_INPUT, listing->objects.paths.items[i], "%s",
				  why.text);
	if (listing->functions.count)
		qsort(listing->functions.items, listing->functions.count,
		      sizeof(*listing->functions.items), compare_functions);
	return 0;
}

void listing_free(struct listing *listing)
{
	array_for_each(function, &listing->functions)
		free(function->name);
	free(listing->functions.items);
	path_list_free(&listing->objects);
}

void listing_print(const struct listing *listing, FILE *out)
{
	char escaped[TEXT_ESCAPED_SIZE(PATH_MAX)];

	array_for_each(function, &listing->functions) {
		bool is_first = function == listing->functions.items;

		if (is_first || function[-1].object != function->object)
			fprintf(out, "%s%s\n%10s %7s  function\n", is_first ? "" : "\n",
				text_escape(escaped,
					    listing->objects.paths.items[function->object]),
				"address", "bytes");
		fprintf(out, "%#10" PRIx64 " %7" PRIu64 "  %s", function->address, function->size,
			text_escape(escaped, function->name));
		if (function->refusal)
			fprintf(out, "  (cannot be timed: %s)", function->refusal);
		fputc('\n', out);
	}
}

json_t *listing_to_json(const struct listing *listing)
{
	json_t *functions = json_array();

	array_for_each(function, &listing->functions)
		json_array_append_new(
			functions,
			json_pack("{s:o, s:o, s:o, s:o, s:o}", "name", json_text(function->name),
				  "object",
				  json_text(listing->objects.paths.items[function->object]),
				  "address", json_u64(function->address), "bytes",
				  json_u64(function->size), "refusal",
				  json_text(function->refusal)));
	return json_pack("{so}", "functions", functions);
}
