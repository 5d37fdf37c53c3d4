// SPDX-License-Identifier: MIT
/* Creates, grows and converts the file behind a journal. measure.c appends the rows. */

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compat/tacvar/journal.h"

#define FIRST_ROWS 1024
#define LONG_PATH_SIZE (PATH_MAX + 16)
#define MAX_SAME_NAME 1000

/* The values of the public interface are stored as they are. */
_Static_assert(TACVAR_JOURNAL_MAX_EVENTS == TACVAR_MAX_COUNTERS, "a row holds every counter");
_Static_assert(TACVAR_JOURNAL_EVENTS_SIZE == TACVAR_VALUE_SIZE, "a header holds every name");
_Static_assert(TACVAR_JOURNAL_UNKNOWN == TACVAR_UNKNOWN, "an unknown count is stored as it is");
_Static_assert(TACVAR_JOURNAL_STEP_REGION == TACVAR_REGION_STEP, "a step keeps its id");

static void with_suffix(char path[LONG_PATH_SIZE], const struct tacvar_journal *journal,
			const char *suffix)
{
	snprintf(path, LONG_PATH_SIZE, "%s%s", journal->path, suffix);
}

/* The file is not kept open, since the program may close any descriptor. */
int tacvar_journal_grow(struct tacvar_journal *journal, size_t size)
{
	char path[LONG_PATH_SIZE], *pages;
	size_t used = journal->header ? journal->header->end : 0;
	int fd, err;

	if (size <= journal->size)
		return 0;

	with_suffix(path, journal, TACVAR_JOURNAL_SUFFIX);
	fd = open(path, O_RDWR | O_CLOEXEC);
	if (fd < 0)
		return -errno;
	/* Allocate the blocks first, or a full disk would raise SIGBUS. */
	err = -posix_fallocate(fd, 0, (off_t)size);
	pages = err ? MAP_FAILED : mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED, fd, 0);
	err = pages == MAP_FAILED ? err ?: -errno : 0;
	close(fd);
	if (err)
		return err;

	/* Fault the pages in at once, so that no fault comes between steps. */
	memset(pages + used, 0, size - used);
	if (journal->header)
		munmap(journal->header, journal->size);
	journal->header = (struct tacvar_journal_header *)pages;
	journal->size = size;
	return 0;
}

/* Finds an unused name, since a process may initialise twice or reuse an earlier one's pid. */
static int claim_name(struct tacvar_journal *journal, const char *folder,
		      const struct tacvar_journal_header *header)
{
	char stem[4 * TACVAR_NAME_SIZE], path[LONG_PATH_SIZE];
	int fd = -1;

	snprintf(stem, sizeof(stem), "%s_%s_%s_r%04d_t%04d_p%d", header->suite, header->benchmark,
		 header->klass, header->rank, header->thread, header->pid);
	for (char *slash = stem; (slash = strchr(slash, '/'));)
		*slash = '-';

	errno = EEXIST;
	for (int copy = 1; fd < 0 && errno == EEXIST && copy <= MAX_SAME_NAME; copy++) {
		if (snprintf(journal->path, PATH_MAX, copy > 1 ? "%s/%s_%d" : "%s/%s", folder, stem,
			     copy) >= PATH_MAX)
			return -ENAMETOOLONG;
		with_suffix(path, journal, ".csv");
		if (!access(path, F_OK))
			continue;
		with_suffix(path, journal, TACVAR_JOURNAL_SUFFIX);
		fd = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	}
	return fd < 0 ? -errno : close(fd);
}

int tacvar_journal_create(struct tacvar_journal *journal, const char *folder,
			  const struct tacvar_journal_header *header)
{
	char path[LONG_PATH_SIZE];
	int err;

	*journal = (struct tacvar_journal){ 0 };
	err = claim_name(journal, folder, header);
	if (err)
		return err;

	err = tacvar_journal_grow(journal,
				  sizeof(*header) +
					  FIRST_ROWS *
						  tacvar_journal_row_size(header->nr_events, 0));
	if (err) {
		with_suffix(path, journal, TACVAR_JOURNAL_SUFFIX);
		unlink(path);
		return err;
	}

	*journal->header = *header;
	memcpy(journal->header->magic, TACVAR_JOURNAL_MAGIC, sizeof(header->magic));
	journal->header->version = TACVAR_JOURNAL_VERSION;
	journal->header->end = sizeof(*header);
	return 0;
}

static int write_csv(const struct tacvar_journal *journal)
{
	char partial[LONG_PATH_SIZE], whole[LONG_PATH_SIZE];
	FILE *out;
	int err;

	with_suffix(partial, journal, ".part");
	with_suffix(whole, journal, ".csv");
	out = fopen(partial, "we");
	if (!out)
		return -errno;

	err = tacvar_journal_print(journal->header, journal->size, out);
	if (!err && (fflush(out) || ferror(out)))
		err = -errno;
	if (fclose(out) && !err)
		err = -errno;
	if (!err && rename(partial, whole))
		err = -errno;
	if (err)
		unlink(partial);
	return err;
}

int tacvar_journal_convert(const struct tacvar_journal *journal)
{
	int err = journal->header->end > sizeof(*journal->header) ? write_csv(journal) : 0;
	char path[LONG_PATH_SIZE];

	with_suffix(path, journal, TACVAR_JOURNAL_SUFFIX);
	if (!err)
		unlink(path);
	return err;
}
