/* SPDX-License-Identifier: MIT */
/*
 * A mark is a name that the program has given to one of the annotation interfaces. Most of them
 * pass the text anew with every call, so each text is stored once, together with its region.
 */
#ifndef PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_MARKS_H
#define PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_MARKS_H

#include <stdbool.h>
#include <string.h>

#include <perfvar.h>

#include "runtime/adapters/channel.h"

/* A mark gets its region at its first call, since NVTX also registers texts that never have one. */
#define MARK_UNRESOLVED (-1)
#define MARK_NOT_RECORDED (-2)

/* Calls adapter_note() only the first time that a process comes by, since a note is slow. */
#define note_once(...)                                                       \
	do {                                                                 \
		static bool is_noted;                                        \
		if (!PERFVAR_LOAD(is_noted) &&                               \
		    !__atomic_exchange_n(&is_noted, true, __ATOMIC_RELAXED)) \
			adapter_note(__VA_ARGS__);                           \
	} while (0)

/* A mark is never freed. Only @region changes after it has been created. */
struct mark {
	/* The NVTX domain, whose text goes before the name, or null. */
	const struct mark *domain;
	uint64_t hash;
	int region;
	size_t length;
	char text[];
};

/*
 * Finds or creates the mark for @length bytes of @text. This takes no lock and never fails: if
 * there is no room, the result is a mark that is not recorded.
 */
struct mark *mark_find(const struct mark *domain, const char *text, size_t length);

/* Like mark_find(), for a C string, which may be null. */
static inline struct mark *mark_find_string(const struct mark *domain, const char *text)
{
	return mark_find(domain, text ?: "", text ? strlen(text) : 0);
}

/* Returns a mark that has the region @region, or null. This is slow. */
const struct mark *mark_of_region(int region);

/* Gives @mark a region that is named by @text, and returns it or MARK_NOT_RECORDED. */
int mark_resolve(struct mark *mark, const char *text);

static inline int mark_region(struct mark *mark)
{
	int region = PERFVAR_ACQUIRE(mark->region);

	return PERFVAR_RARELY(region == MARK_UNRESOLVED) ? mark_resolve(mark, mark->text) : region;
}

static inline PERFVAR_ALWAYS void mark_begin(int region)
{
	if (region >= 0)
		perfvar_begin(region);
}

static inline PERFVAR_ALWAYS void mark_end(int region)
{
	if (region >= 0)
		perfvar_end(region);
}

#endif /* PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_MARKS_H */
