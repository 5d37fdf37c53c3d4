// SPDX-License-Identifier: GPL-2.0-or-later
/* Creates files with O_EXCL, which decides who owns a name even across nodes, and needs no lock. */

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "record/folder.h"

/* This file reserves disk space for the next manifest, and is then renamed to become it. */
#define SPARE RUN_MANIFEST ".next"
#define SPARE_HEADROOM 8192

#define MAX_FOLDER_TRIES 10000
/* Another rank gets five seconds to fill the manifest that it has created. */
#define PEER_TRIES 500
#define PEER_PAUSE_US 10000

static const char *own_name(const struct folder *folder, const char *name, char out[RUN_NAME_SIZE])
{
	snprintf(out, RUN_NAME_SIZE, "%s%s", folder->prefix, name);
	return out;
}

int folder_write_error(const struct folder *folder, const char *name, int err, struct error *error)
{
	bool is_full = err == -ENOSPC || err == -EDQUOT || err == -EFBIG;

	if (err == -EEXIST)
		return error_set(
			error, err,
			"%s already holds another run (%s%s); choose a new folder with -o, or remove it",
			folder->path, folder->prefix, name);
	return error_set(error, err, "cannot write %s/%s%s: %s; %s another folder with -o",
			 folder->path, folder->prefix, name, strerror(-err),
			 is_full ? "free some space, or choose" : "choose");
}

static int create_own(struct folder *folder, const char *name)
{
	struct folder_file *file = array_push(&folder->files);
	int fd;

	if (!file)
		return -ENOMEM;

	fd = openat(folder->fd, own_name(folder, name, file->name),
		    O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
	if (fd >= 0)
		return fd;
	folder->files.count--;
	return -errno;
}

int folder_create(struct folder *folder, const char *name, struct output *output,
		  struct error *error)
{
	int fd = create_own(folder, name);
	int err = fd < 0 ? fd : output_open(output, fd);

	return err ? folder_write_error(folder, name, err, error) : 0;
}

/*
 * Writes @json and @padding spaces, and closes @fd. The file is truncated only afterwards, so the
 * blocks that it already has are reused.
 */
static int write_json(int fd, const json_t *json, size_t padding)
{
	size_t length = json_dumpb(json, NULL, 0, JSON_INDENT(1));
	size_t size = length + padding + 1;
	char *text;
	int err = 0;

	if (fd < 0)
		return fd;

	text = length ? malloc(size) : NULL;
	if (text) {
		memset(text, ' ', size);
		json_dumpb(json, text, length, JSON_INDENT(1));
		text[size - 1] = '\n';
	}
	if (!text)
		err = -ENOMEM;
	else if (file_write(fd, text, size) < size || ftruncate(fd, (off_t)size))
		err = -errno;
	if (close(fd) && !err)
		err = -errno;
	free(text);
	return err;
}

static int open_for_writing(const struct folder *folder, const char *name, int flags)
{
	int fd = openat(folder->fd, name, O_WRONLY | O_CREAT | O_CLOEXEC | O_NOFOLLOW | flags,
			0666);

	return fd < 0 ? -errno : fd;
}

int folder_save_manifest(struct folder *folder, const json_t *manifest, bool is_last,
			 struct error *error)
{
	char spare[RUN_NAME_SIZE], name[RUN_NAME_SIZE];
	int err;

	own_name(folder, SPARE, spare);
	err = write_json(open_for_writing(folder, spare, 0), manifest, 0);
	if (!err && renameat(folder->fd, spare, folder->fd, own_name(folder, RUN_MANIFEST, name)))
		err = -errno;

	if (is_last)
		unlinkat(folder->fd, spare, 0);
	else if (!err)
		err = write_json(open_for_writing(folder, spare, 0), manifest, SPARE_HEADROOM);
	return err ? folder_write_error(folder, RUN_MANIFEST, err, error) : 0;
}

static json_t *load_shared_manifest(const struct folder *folder)
{
	json_t *manifest = NULL;

	for (int i = 0; !manifest && i < PEER_TRIES; i++) {
		int fd = openat(folder->fd, RUN_MANIFEST, O_RDONLY | O_CLOEXEC);
		FILE *file = fd < 0 ? NULL : fdopen(fd, "r");

		if (!file)
			break;
		manifest = json_loadf(file, 0, NULL);
		fclose(file);
		if (!manifest)
			usleep(PEER_PAUSE_US);
	}
	return manifest;
}

/*
 * The rank that comes first writes its manifest, without its rank, for the whole job. The others
 * check that this manifest is of their job, and otherwise fail with -EEXIST.
 */
static int join_job(struct folder *folder, const json_t *manifest)
{
	int fd = open_for_writing(folder, RUN_MANIFEST, O_EXCL);
	json_t *shared;
	int err;

	if (fd == -EEXIST) {
		shared = load_shared_manifest(folder);
		err = json_equal(json_object_get(shared, "job"), json_object_get(manifest, "job")) ?
			      0 :
			      -EEXIST;
	} else {
		shared = json_deep_copy(manifest);
		json_object_del(shared, "rank");
		err = write_json(fd, shared, 0);
		if (err && fd >= 0)
			unlinkat(folder->fd, RUN_MANIFEST, 0);
	}
	json_decref(shared);
	return err;
}

static int make_directory(struct folder *folder)
{
	int result = file_make_folders(folder->path);

	folder->made_directory = result > 0;
	if (result < 0)
		return result;
	folder->fd = open(folder->path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	return folder->fd < 0 ? -errno : 0;
}

static int claim(struct folder *folder, const struct launched_job *job, const json_t *manifest,
		 struct error *error)
{
	int err = make_directory(folder);

	if (err)
		return error_set(error, err,
				 "cannot create the folder %s: %s; choose another with -o",
				 folder->path, strerror(-err));

	*folder->prefix = '\0';
	folder->shared = false;
	if (job)
		err = join_job(folder, manifest);
	if (job && !err) {
		folder->shared = true;
		snprintf(folder->prefix, sizeof(folder->prefix), RUN_RANK_PREFIX "%" PRIu64 ".",
			 job->rank);
	}

	err = err ?: write_json(create_own(folder, RUN_MANIFEST), manifest, 0);
	err = err ?: write_json(create_own(folder, SPARE), manifest, SPARE_HEADROOM);
	if (err) {
		folder_write_error(folder, RUN_MANIFEST, err, error);
		folder_abandon(folder);
	}
	return err;
}

/* Ranks cannot agree on a time, so their folder is named after the job. */
static int claim_new(struct folder *folder, const struct launched_job *job, const json_t *manifest,
		     struct error *error)
{
	time_t now = time(NULL);
	int err = -EEXIST;
	struct tm local;
	size_t length;

	if (job)
		length = snprintf(folder->path, sizeof(folder->path), "perfvar-job-%s", job->id);
	else
		length = strftime(folder->path, sizeof(folder->path), "perfvar-%Y%m%d-%H%M%S",
				  localtime_r(&now, &local));

	for (int i = 1; err == -EEXIST && i <= MAX_FOLDER_TRIES; i++) {
		if (i > 1)
			snprintf(folder->path + length, sizeof(folder->path) - length, "-%d", i);
		err = claim(folder, job, manifest, error);
	}
	return err;
}

int folder_claim(struct folder *folder, const char *path, const struct launched_job *job,
		 const json_t *manifest, struct error *error)
{
	size_t length;

	*folder = (struct folder){ .fd = -1 };
	if (!path)
		return claim_new(folder, job, manifest, error);

	length = strlen(path);
	if (length >= sizeof(folder->path))
		return error_set(error, -ENAMETOOLONG, "the folder's name is longer than %d bytes",
				 PATH_MAX - 1);
	while (length > 1 && path[length - 1] == '/')
		length--;
	memcpy(folder->path, path, length);
	return claim(folder, job, manifest, error);
}

static int is_rank_file(const struct dirent *entry)
{
	return !!text_after(entry->d_name, RUN_RANK_PREFIX);
}

static bool has_ranks(const struct folder *folder)
{
	struct dirent **entries = NULL;
	int count = scandirat(folder->fd, ".", &entries, is_rank_file, NULL);

	for (int i = 0; i < count; i++)
		free(entries[i]);
	free(entries);
	return count != 0;
}

void folder_abandon(struct folder *folder)
{
	while (folder->files.count)
		unlinkat(folder->fd, folder->files.items[--folder->files.count].name, 0);
	/* The last rank to give up frees the folder for the next try. */
	if (folder->shared && !has_ranks(folder))
		unlinkat(folder->fd, RUN_MANIFEST, 0);
	if (folder->made_directory)
		rmdir(folder->path);
	folder_close(folder);
}

void folder_close(struct folder *folder)
{
	close(folder->fd);
	folder->fd = -1;
	free(folder->files.items);
	memset(&folder->files, 0, sizeof(folder->files));
}
