// SPDX-License-Identifier: GPL-2.0-or-later
/* Merges what the ranks know of their sites, and gives each site a label of its own. */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/macros.h"
#include "base/text.h"
#include "runfile/read/site_labels.h"

/* The name of a template's instance can fill a screen. */
#define MAX_FUNCTION_LENGTH 160
#define LABEL_SIZE (MAX_FUNCTION_LENGTH + NAME_MAX + 64)

/*
 * Returns the length of the name that the function has in the source. A compiler adds a suffix to
 * the parts and copies that it makes, as in main._omp_fn.0 or solve.cold.
 */
static size_t source_length(const char *function)
{
	static const char *const suffixes[] = { "._omp_fn.", ".omp_outlined", ".constprop.",
						".isra.",    ".part.",	      ".lto_priv.",
						".cold" };
	size_t length = strlen(function);

	for (size_t i = 0; i < ARRAY_SIZE(suffixes); i++) {
		const char *suffix = strstr(function, suffixes[i]);

		if (suffix)
			length = MIN(length, (size_t)(suffix - function));
	}
	return length;
}

/* Writes a label such as "solve (cg.c:12)". Returns how many of its three parts it has. */
static int describe(char label[LABEL_SIZE], const json_t *entry)
{
	const char *function = json_get_text(entry, "function", "");
	const char *file = basename(json_get_text(entry, "file", ""));
	json_int_t line = json_integer_value(json_object_get(entry, "line"));
	size_t length = source_length(function);
	bool has_line = *file && line > 0;
	char place[NAME_MAX + 32];

	snprintf(place, sizeof(place), has_line ? "%.255s:%lld" : "%.255s", file, line);
	snprintf(label, LABEL_SIZE, length && *file ? "%.*s%s (%s)" : "%.*s%s%s",
		 (int)MIN(length, MAX_FUNCTION_LENGTH), function,
		 length > MAX_FUNCTION_LENGTH ? "..." : "", place);
	return length || has_line ? !!length + !!*file + has_line : 0;
}

/* Takes over @name. Returns null without memory. */
static struct site_label *get_site(struct site_labels *sites, char *name)
{
	ssize_t index = map_get(&sites->indices, name);
	struct site_label *site = index == MAP_ABSENT ? array_push(&sites->list) :
							&sites->list.items[index];

	if (!site || site->name) {
		free(name);
		return site;
	}
	site->name = name;
	return map_put(&sites->indices, name, sites->list.count - 1) ? NULL : site;
}

static int add_site(struct site_labels *sites, const char *key, const json_t *entry)
{
	char label[LABEL_SIZE], *name;
	int nr_known = describe(label, entry);
	struct site_label *site;

	if (!nr_known)
		return 0;
	name = text_escape_dup(key);
	site = name ? get_site(sites, name) : NULL;
	if (!site)
		return -ENOMEM;

	if (nr_known > site->nr_known) {
		free(site->label);
		site->label = text_escape_dup(label);
		site->nr_known = nr_known;
	}
	return site->label ? 0 : -ENOMEM;
}

int site_labels_add(struct site_labels *sites, json_t *stored)
{
	const json_t *entry;
	const char *key;
	int err = 0;

	json_object_foreach(stored, key, entry)
		err = err ?: add_site(sites, key, entry);
	return err;
}

/* Of two offsets in one object, the lower one has fewer digits or comes first in the alphabet. */
static int by_label_and_offset(const void *left, const void *right)
{
	const struct site_label *a = left, *b = right;
	int longer = (int)strlen(a->name) - (int)strlen(b->name);

	return strcmp(a->label, b->label) ?: longer ?: strcmp(a->name, b->name);
}

int site_labels_finish(struct site_labels *sites)
{
	struct site_label *list = sites->list.items;
	int err = 0;

	if (list)
		qsort(list, sites->list.count, sizeof(*list), by_label_and_offset);
	for (size_t i = 0; list && !err && i < sites->list.count; i++) {
		if (i && !strcmp(list[i - 1].label, list[i].label)) {
			list[i - 1].number = list[i - 1].number ?: 1;
			list[i].number = list[i - 1].number + 1;
		}
		err = map_put(&sites->indices, list[i].name, i);
	}
	return err;
}

const struct site_label *site_labels_find(const struct site_labels *sites, const char *region)
{
	/* An object's name may have spaces too, so the site may start at any word. */
	for (const char *word = region; *word; word += strspn(word, " ")) {
		ssize_t index = map_get(&sites->indices, word);

		if (index != MAP_ABSENT)
			return &sites->list.items[index];
		word += strcspn(word, " ");
	}
	return NULL;
}

char *site_labels_apply(const struct site_labels *sites, const char *region)
{
	const struct site_label *site = site_labels_find(sites, region);
	char *label;

	if (!site)
		return strdup(region);
	if (asprintf(&label, site->number ? "%.*s%s #%zu" : "%.*s%s",
		     (int)(strlen(region) - strlen(site->name)), region, site->label,
		     site->number) < 0)
		return NULL;
	return label;
}

void site_labels_free(struct site_labels *sites)
{
	array_for_each(site, &sites->list) {
		free(site->name);
		free(site->label);
	}
	free(sites->list.items);
	map_free(&sites->indices);
}
