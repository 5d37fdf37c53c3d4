// SPDX-License-Identifier: MIT
/* Builds each mapping by growing a single unlocked page, so that mlockall() does not fill it. */

#include <errno.h>
#include <stdint.h>
#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "mapping.h"

/* After mlockall(), mmap() fills and locks all it maps. An unlocked page stays so as it grows. */
static void *grow_page(void *page, size_t bytes)
{
	/* Make the system call, since sanitizers replace munlock() with an empty function. */
	syscall(SYS_munlock, page, getpagesize());
	page = mremap(page, getpagesize(), bytes, MREMAP_MAYMOVE);
	return page == MAP_FAILED ? NULL : page;
}

static void *give_up(void *mapping, size_t bytes)
{
	int err = errno;

	munmap(mapping, bytes);
	errno = err;
	return NULL;
}

void *perfvar_map_wiped(size_t kept_bytes)
{
	size_t page_size = getpagesize(), bytes = page_size + kept_bytes;
	void *page, *all;

	page = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
	if (page == MAP_FAILED)
		return NULL;
	all = grow_page(page, bytes);
	if (!all)
		return give_up(page, page_size);
	return madvise(all, page_size, MADV_WIPEONFORK) ? give_up(all, bytes) : all;
}

void *perfvar_after_wiped(void *page)
{
	return (char *)page + getpagesize();
}

void perfvar_unmap_wiped(void *page, size_t kept_bytes)
{
	munmap(page, getpagesize() + kept_bytes);
}

void *perfvar_map_first_page(int fd)
{
	size_t page_size = getpagesize();
	void *page = mmap(NULL, page_size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);

	if (page == MAP_FAILED)
		return NULL;
	if (madvise(page, page_size, MADV_DONTFORK))
		return give_up(page, page_size);
	madvise(page, page_size, MADV_DONTDUMP);
	/* Where shared memory gets huge pages by default, each ring would take megabytes. */
	madvise(page, page_size, MADV_NOHUGEPAGE);
	return page;
}

void *perfvar_map_next(void **next, size_t bytes)
{
	char *piece = grow_page(*next, bytes + getpagesize());

	if (piece)
		*next = piece + bytes;
	return piece;
}

size_t perfvar_touch(void *start, size_t bytes)
{
	size_t page_size = getpagesize(), count = 0;
	char *end = (char *)start + bytes, zero = 0;

	/*
	 * Use an atomic operation, since a plain read and write would fault twice. Hide the zero,
	 * or the compiler might drop the write.
	 */
	__asm__("" : "+r"(zero));
	for (char *at = start; at < end; at += page_size - (uintptr_t)at % page_size, count++)
		__atomic_fetch_or(at, zero, __ATOMIC_RELAXED);
	return count;
}
