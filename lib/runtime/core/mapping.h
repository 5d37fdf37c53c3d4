/* SPDX-License-Identifier: MIT */
/*
 * Memory that costs the program only what is touched, even if it has called mlockall().
 * The functions that map return null with errno set on failure.
 */
#ifndef PERFVAR_RUNTIME_CORE_MAPPING_H
#define PERFVAR_RUNTIME_CORE_MAPPING_H

#include <stddef.h>

/*
 * Maps a page that the kernel wipes in a forked child, even after a raw clone(), and
 * behind it @kept_bytes that carry over.
 */
void *perfvar_map_wiped(size_t kept_bytes);
void *perfvar_after_wiped(void *page);
void perfvar_unmap_wiped(void *page, size_t kept_bytes);

/* Maps the first page of a memfd, which stays out of forked children and core dumps. */
void *perfvar_map_first_page(int fd);

/*
 * Extends the page at *@next to @bytes of its file, and returns them. *@next becomes the page
 * that follows, so a whole file can be mapped piece by piece with no descriptor.
 */
void *perfvar_map_next(void **next, size_t bytes);

/* Faults memory in for writing and leaves its contents. Returns how many pages that spans. */
size_t perfvar_touch(void *start, size_t bytes);

#endif /* PERFVAR_RUNTIME_CORE_MAPPING_H */
