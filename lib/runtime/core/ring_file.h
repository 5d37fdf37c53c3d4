/* SPDX-License-Identifier: MIT */
/* The file that this process shares with the recorder: the regions' names, and the rings. */
#ifndef PERFVAR_RUNTIME_CORE_RING_FILE_H
#define PERFVAR_RUNTIME_CORE_RING_FILE_H

#include "ring.h"

/*
 * Adds a ring, and first creates the file and offers it if need be. @other_bytes is the address
 * space that its thread takes besides. Fails with -EFBIG or -ENOMEM if the ring would take too
 * much of the program's limit on file size or on address space, and with other errnos.
 */
int perfvar_ring_file_add(struct perfvar_ring **ring, size_t other_bytes);

/* These need a ring to exist. The first returns how many names the file has. */
uint32_t perfvar_ring_file_nr_names(void);
void perfvar_ring_file_publish_names(void);

/* Threads open their sources between these two, a few at a time, to spare descriptors. */
void perfvar_ring_file_begin_setup(void);
void perfvar_ring_file_end_setup(void);

/* Call with the lock held. The last ring takes the file with it. */
void perfvar_ring_file_remove(struct perfvar_ring *ring);

#endif /* PERFVAR_RUNTIME_CORE_RING_FILE_H */
