// SPDX-License-Identifier: MIT
/* Deals with the texts of marks that are empty, too long or mangled. */

#include <stdio.h>
#include <stdlib.h>

#include "runtime/adapters/annotations/mark_name.h"
#include "runtime/adapters/annotations/marks.h"

#define UNNAMED "(unnamed)"
#define MAX_DOMAIN_LENGTH 64
/* The names of templates often differ only near their end, so a shortened name keeps that too. */
#define KEPT_TAIL 80
#define ADDED_LENGTH (sizeof("... #12345678") - 1)

/* Returns the start of the UTF-8 character that holds the byte @at. */
static size_t character_start(const char *text, size_t at)
{
	for (int i = 0; i < 3 && at && (text[at] & 0xc0) == 0x80; i++)
		at--;
	return at;
}

static size_t put_domain(char *name, const char *domain)
{
	size_t length = strlen(domain);

	if (length > MAX_DOMAIN_LENGTH)
		length = character_start(domain, MAX_DOMAIN_LENGTH);
	return sprintf(name, "%.*s:", (int)length, domain);
}

void mark_name(char name[PERFVAR_MAX_NAME_LENGTH + 1], const char *domain, const char *text,
	       uint64_t hash)
{
	size_t used = domain ? put_domain(name, domain) : 0, length = strlen(text);
	size_t room = PERFVAR_MAX_NAME_LENGTH - used, head, tail;

	if (!length)
		note_once("the names of some marks",
			  "some marks have no name, so they are recorded together as " UNNAMED
			  "; fix: give them names");
	if (length <= room) {
		snprintf(name + used, room + 1, "%s", length ? text : UNNAMED);
		return;
	}

	tail = character_start(text, length - KEPT_TAIL);
	head = character_start(text, room - ADDED_LENGTH - (length - tail));
	snprintf(name + used, room + 1, "%.*s...%s #%08x", (int)head, text, text + tail,
		 (unsigned int)(hash >> 32));
	note_once(
		"the full names of some marks",
		"some names have more than %d bytes, so their middle is left out, and a checksum after # keeps them apart",
		PERFVAR_MAX_NAME_LENGTH);
}

/*
 * A label such as "d" or "5point" is also a valid mangled type. Only the types of lambdas and
 * templates, and those in a namespace, are taken for such. The others are readable as they are.
 */
static char *demangle_type(const char *text, const void *caller)
{
	char *(*demangle)(const char *text, char *buffer, size_t *size, int *status);
	char *type;

	if (!*text || !strchr("NZ123456789", *text))
		return NULL;
	demangle = adapter_find_next("__cxa_demangle", caller);
	type = demangle ? demangle(text, NULL, NULL, NULL) : NULL;
	if (type && !strpbrk(type, ":<")) {
		free(type);
		return NULL;
	}
	return type;
}

char *mark_name_demangle(const char *text, const void *caller)
{
	char *copy = strdup(text), *tag = copy, *functor = strsep(&tag, "/"), *name = NULL;
	char *functor_type = functor ? demangle_type(functor, caller) : NULL;
	char *tag_type = tag ? demangle_type(tag, caller) : NULL;

	if ((functor_type || tag_type) &&
	    asprintf(&name, "%s%s%s", functor_type ?: functor, tag ? "/" : "",
		     tag_type	 ?:
			     tag ?:
				   "") < 0)
		name = NULL;
	free(tag_type);
	free(functor_type);
	free(copy);
	return name;
}
