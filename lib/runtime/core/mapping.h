/* SPDX-License-Identifier: MIT */
/*
 * Maps memory that costs the program only the pages that are touched, even if it has called
 * mlockall(). On failure, the functions that map return null and set errno.
 */
#ifndef PERFVAR_RUNTIME_CORE_MAPPING_H
#define PERFVAR_RUNTIME_CORE_MAPPING_H

#include <stddef.h>

/*
 * Maps a page that the kernel wipes in a forked child, even after a raw clone(). The page is
 * followed by @kept_bytes that a child inherits, which perfvar_after_wiped() returns.
 */
void *perfvar_map_wiped(size_t kept_bytes);
void *perfvar_after_wiped(void *page);
void perfvar_unmap_wiped(void *page, size_t kept_bytes);

/* Maps the first page of a memfd, and keeps the mapping out of forked children and core dumps. */
void *perfvar_map_first_page(int fd);

/*
 * Grows the mapped page at *@next to @bytes of its file, and returns their address. *@next becomes
 * the page that follows, so a whole file can be mapped piece by piece without a descriptor.
 */
void *perfvar_map_next(void **next, size_t bytes);

/* Faults memory in for writing, without changing it. Returns the number of pages touched. */
size_t perfvar_touch(void *start, size_t bytes);

#endif /* PERFVAR_RUNTIME_CORE_MAPPING_H */
