/* SPDX-License-Identifier: MIT */
/*
 * The file that this process shares with the recorder. It holds the regions' names and the rings.
 */
#ifndef PERFVAR_RUNTIME_CORE_RING_FILE_H
#define PERFVAR_RUNTIME_CORE_RING_FILE_H

#include "ring.h"

/*
 * Adds a ring. The first call also creates the file and offers it to the recorder. @other_bytes is
 * the address space that the ring's thread needs in addition. Returns 0 or a negative errno: -EFBIG
 * or -ENOMEM if the ring would take too much of the limit on file size or address space.
 */
int perfvar_ring_file_add(struct perfvar_ring **ring, size_t other_bytes);

/* These count the names in the file, and copy new ones into it. A ring must exist already. */
uint32_t perfvar_ring_file_nr_names(void);
void perfvar_ring_file_publish_names(void);

/*
 * Threads open their sources between these two calls, which admit only a few threads at a time so
 * that the program does not run out of descriptors.
 */
void perfvar_ring_file_begin_setup(void);
void perfvar_ring_file_end_setup(void);

/* Unmaps a ring, and with the last ring the file. Call this with the library's lock held. */
void perfvar_ring_file_remove(struct perfvar_ring *ring);

#endif /* PERFVAR_RUNTIME_CORE_RING_FILE_H */
