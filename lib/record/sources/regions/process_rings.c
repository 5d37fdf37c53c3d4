// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks and maps a process's file of rings, in either version of the protocol. */

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "record/sources/regions/process_rings.h"
#include "record/sources/regions/ring_v1.h"
#include "runtime/core/mapping.h"

/* Maps the next @bytes of the file, and stores their address in the pointer at @result. */
static int map_next(struct process_rings *process, size_t bytes, void *result)
{
	void *piece;

	if (bytes > process->bytes_left)
		return -EPROTO;
	piece = perfvar_map_next(&process->next, bytes);
	if (!piece)
		return -errno;
	process->bytes_left -= bytes;
	memcpy(result, &piece, sizeof(piece));
	return 0;
}

static size_t bytes_of(const struct ring_reader *reader)
{
	if (reader->is_version_1)
		return perfvar_round_up(ring_v1_bytes(reader->nr_rows), getpagesize());
	return perfvar_ring_bytes(reader->nr_rows);
}

static int map_ring(struct process_rings *process)
{
	const struct perfvar_ring *header = process->next;
	struct mapped_ring *ring;
	int err;

	if (process->bytes_left < sizeof(*header))
		return -EPROTO;
	ring = array_push(&process->rings);
	if (!ring)
		return -ENOMEM;

	ring->reader = (struct ring_reader){ .context = process->context,
					     .names = &process->names,
					     .is_version_1 = !process->file,
					     .nr_rows = PERFVAR_LOAD(header->nr_rows),
					     .pid = process->pid };
	err = perfvar_ring_length_is_valid(ring->reader.nr_rows) ?
		      map_next(process, bytes_of(&ring->reader), &ring->reader.ring) :
		      -EPROTO;
	process->rings.count -= !!err;
	return err;
}

int process_rings_map_new(struct process_rings *process)
{
	uint64_t count = process->file ? PERFVAR_ACQUIRE(process->file->nr_rings) : 1;
	int err = 0;

	while (!err && process->rings.count < count)
		err = map_ring(process);
	return err;
}

static int open_version_1(struct process_rings *process)
{
	struct perfvar_ring *ring;
	int err = map_ring(process);

	if (err)
		return err;
	ring = process->rings.items->reader.ring;
	process->names = (struct ring_names){ .first = ring_v1_regions(ring)->name,
					      .stride = sizeof(struct ring_v1_region),
					      .count = &ring->nr_regions };
	return 0;
}

static int open_version_2(struct process_rings *process)
{
	int err = map_next(process, PERFVAR_FIRST_RING_OFFSET, &process->file);

	if (err)
		return err;
	process->names = (struct ring_names){ .first = *process->file->names,
					      .stride = sizeof(*process->file->names),
					      .count = &process->file->nr_names };
	return process_rings_map_new(process);
}

static int reopen(int fd)
{
	char path[32];

	snprintf(path, sizeof(path), "/proc/self/fd/%d", fd);
	return open(path, O_RDWR | O_CLOEXEC);
}

int process_rings_open(struct process_rings *process, struct ring_context *context, int memfd,
		       uint32_t version, pid_t pid)
{
	int seals = fcntl(memfd, F_GET_SEALS);
	struct stat file;

	*process = (struct process_rings){ .context = context, .pid = pid, .lock_fd = -1 };
	/* A file that can shrink could kill us with SIGBUS. */
	if (seals < 0 || !(seals & F_SEAL_SHRINK) || fstat(memfd, &file))
		return -EPROTO;

	if (version > 1)
		process->lock_fd = reopen(memfd);
	/*
	 * A mapping of the program's own open file would keep the program's lock alive after its
	 * end.
	 */
	process->next = perfvar_map_first_page(process->lock_fd >= 0 ? process->lock_fd : memfd);
	if (!process->next)
		return -errno;
	process->bytes_left = perfvar_round_up(file.st_size, getpagesize());
	return version > 1 ? open_version_2(process) : open_version_1(process);
}

void process_rings_close(struct process_rings *process)
{
	array_for_each(ring, &process->rings) {
		munmap(ring->reader.ring, bytes_of(&ring->reader));
		free(ring->reader.tallies.items);
	}
	free(process->rings.items);
	free(process->names.ids.items);
	if (process->file)
		munmap(process->file, PERFVAR_FIRST_RING_OFFSET);
	if (process->next)
		munmap(process->next, getpagesize());
	if (process->lock_fd >= 0)
		close(process->lock_fd);
}

bool process_rings_have_ended(const struct process_rings *process)
{
	if (process->lock_fd >= 0)
		return !flock(process->lock_fd, LOCK_EX | LOCK_NB);
	return kill(process->pid, 0) && errno == ESRCH;
}
