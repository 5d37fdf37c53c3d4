/* SPDX-License-Identifier: MIT */
/* Turns the text of a mark into the name of a region. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_MARK_NAME_H
#define PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_MARK_NAME_H

#include <perfvar.h>

/*
 * Stores "@domain:@text" in @name, or only @text if @domain is null. A name that is too long loses
 * its middle, and gains some digits of @hash to keep it apart from others.
 */
void mark_name(char name[PERFVAR_MAX_NAME_LENGTH + 1], const char *domain, const char *text,
	       uint64_t hash);

/*
 * Kokkos names a kernel that has no label "FUNCTOR" or "FUNCTOR/TAG", after its mangled types. If
 * @text is such a name, this returns a readable one to free, and otherwise null. The C++ library is
 * looked for near the code at @caller.
 */
char *mark_name_demangle(const char *text, const void *caller);

#endif /* PERFVAR_RUNTIME_ADAPTERS_ANNOTATIONS_MARK_NAME_H */
