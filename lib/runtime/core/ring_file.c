// SPDX-License-Identifier: MIT
/* Creates the process's memfd, and maps rings from it within the program's resource limits. */

#include <errno.h>
#include <fcntl.h>
#include <semaphore.h>
#include <string.h>
#include <sys/file.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <unistd.h>

#include "mapping.h"
#include "names.h"
#include "process_safety.h"
#include "ring_client.h"
#include "ring_file.h"

/* The file is sparse, so its size costs nothing. */
#define FILE_BYTES (1ULL << 44)
/* Under ulimit -v, all rings together take at most this fraction of the address space. */
#define ADDRESS_SPACE_SHARE 16
/* Under ulimit -v or -f, a new ring is shortened to fit this fraction of what is left. */
#define RING_SHARE 16
#define MAX_SETUPS 4

/* This state lives on a page that a fork wipes, so that a child creates a file of its own. */
struct process {
	struct perfvar_ring_file *file;
	/* The page of the file at which the next ring will start. */
	void *next;
	uint64_t file_bytes_left, mapped_bytes, nr_rings, nr_mapped;
	sem_t setups;
};

static struct process *process;

static uint64_t limit_of(int resource)
{
	struct rlimit limit;

	return getrlimit(resource, &limit) ? RLIM_INFINITY : limit.rlim_cur;
}

static int create_memfd(void)
{
	/* Past the limit, ftruncate() would kill the program with SIGXFSZ. */
	uint64_t bytes = MIN(limit_of(RLIMIT_FSIZE), FILE_BYTES);
	int fd, err;

	if (bytes < PERFVAR_FIRST_RING_OFFSET)
		return -EFBIG;
	fd = memfd_create("perfvar-ring", MFD_CLOEXEC | MFD_ALLOW_SEALING);
	if (fd < 0)
		return -errno;

	if (ftruncate(fd, (off_t)bytes) || fcntl(fd, F_ADD_SEALS, F_SEAL_SHRINK) ||
	    flock(fd, LOCK_SH)) {
		err = -errno;
		close(fd);
		return err;
	}
	process->file_bytes_left = bytes - PERFVAR_FIRST_RING_OFFSET;
	return fd;
}

static int map_file(int memfd)
{
	process->next = perfvar_map_first_page(memfd);
	if (process->next)
		process->file = perfvar_map_next(&process->next, PERFVAR_FIRST_RING_OFFSET);
	if (!process->file)
		return -errno;

	process->mapped_bytes = PERFVAR_FIRST_RING_OFFSET;
	process->file->version = PERFVAR_RING_VERSION;
	process->file->can_wake = perfvar_ring_client_can_wake();
	sem_init(&process->setups, 0, MAX_SETUPS);
	return 0;
}

static void unmap_file(void)
{
	if (process->file)
		munmap(process->file, PERFVAR_FIRST_RING_OFFSET);
	if (process->next)
		munmap(process->next, getpagesize());
	*process = (struct process){ 0 };
}

static int add_ring(struct perfvar_ring **ring, size_t other_bytes)
{
	const struct perfvar_recorder *recorder = perfvar_ring_client_settings();
	uint64_t space = limit_of(RLIMIT_AS) / ADDRESS_SPACE_SHARE;
	uint64_t space_left = space - MIN(space, process->mapped_bytes + other_bytes);
	uint64_t wanted = MIN(space_left, process->file_bytes_left) / RING_SHARE;
	uint64_t nr_rows = recorder->max_rows;
	size_t bytes;

	while (nr_rows > 8 * PERFVAR_SEGMENT_ROWS && perfvar_ring_bytes(nr_rows) > wanted)
		nr_rows /= 2;
	bytes = perfvar_ring_bytes(nr_rows);
	if (bytes > process->file_bytes_left)
		return -EFBIG;
	if (bytes > space_left)
		return -ENOMEM;

	*ring = perfvar_map_next(&process->next, bytes);
	if (!*ring)
		return -errno;
	**ring = (struct perfvar_ring){ .version = PERFVAR_RING_VERSION,
					.size = sizeof(**ring),
					.nr_rows = nr_rows,
					.unit = perfvar_ring_client_unit() };
	process->file_bytes_left -= bytes;
	process->mapped_bytes += bytes + other_bytes;
	process->nr_mapped++;
	PERFVAR_RELEASE(process->file->nr_rings, ++process->nr_rings);
	return 0;
}

static int add_first_ring(struct perfvar_ring **ring, size_t other_bytes)
{
	int memfd = create_memfd();
	int err;

	if (memfd < 0)
		return memfd;

	err = map_file(memfd) ?: add_ring(ring, other_bytes) ?: perfvar_ring_client_offer(memfd);
	close(memfd);
	if (err && *ring)
		munmap(*ring, perfvar_ring_bytes((*ring)->nr_rows));
	if (err) {
		*ring = NULL;
		unmap_file();
	}
	return err;
}

int perfvar_ring_file_add(struct perfvar_ring **ring, size_t other_bytes)
{
	bool is_first;
	int err;

	*ring = NULL;
	perfvar_lock();
	if (!process)
		process = perfvar_map_wiped(0);
	is_first = !process || !process->file;
	if (!process)
		err = -errno;
	else
		err = is_first ? add_first_ring(ring, other_bytes) : add_ring(ring, other_bytes);
	perfvar_unlock();

	if (!err && !is_first)
		perfvar_ring_client_wake();
	return err;
}

uint32_t perfvar_ring_file_nr_names(void)
{
	return PERFVAR_ACQUIRE(process->file->nr_names);
}

void perfvar_ring_file_publish_names(void)
{
	struct perfvar_ring_file *file = process->file;
	uint32_t count;

	perfvar_lock();
	count = perfvar_names_count();
	for (uint64_t id = file->nr_names; id < count; id++)
		memcpy(file->names[id], perfvar_name_of(id), sizeof(file->names[id]));
	PERFVAR_RELEASE(file->nr_names, count);
	perfvar_unlock();
}

void perfvar_ring_file_begin_setup(void)
{
	TEMP_FAILURE_RETRY(sem_wait(&process->setups));
}

void perfvar_ring_file_end_setup(void)
{
	sem_post(&process->setups);
}

void perfvar_ring_file_remove(struct perfvar_ring *ring)
{
	munmap(ring, perfvar_ring_bytes(ring->nr_rows));
	if (--process->nr_mapped)
		return;
	unmap_file();
	perfvar_unmap_wiped(process, 0);
	process = NULL;
}
