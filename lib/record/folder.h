/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Claims a run folder, and creates this recorder's files in it. */
#ifndef PERFVAR_RECORD_FOLDER_H
#define PERFVAR_RECORD_FOLDER_H

#include <jansson.h>
#include <limits.h>

#include "base/array.h"
#include "base/error.h"
#include "platform/launcher.h"
#include "runfile/run_folder.h"
#include "runfile/write/output.h"

struct folder_file {
	char name[RUN_NAME_SIZE];
};

struct folder {
	char path[PATH_MAX];
	int fd;
	/* The names of our files start with this, which is "rank-N." or empty. */
	char prefix[24];
	bool made_directory;
	/* The folder has a manifest for a whole job, which this rank has written or accepted. */
	bool shared;
	/* The files that we created, which are removed if the command never starts. */
	DECLARE_ARRAY(struct folder_file, files);
};

/*
 * Claims the folder @path, or a new one if @path is null, and writes the first manifest. @job is
 * null unless other ranks share the folder. This never overwrites a file.
 */
int folder_claim(struct folder *folder, const char *path, const struct launched_job *job,
		 const json_t *manifest, struct error *error);

/* Creates the file @name, with this rank's prefix, and opens @output on it. */
int folder_create(struct folder *folder, const char *name, struct output *output,
		  struct error *error);

/* Replaces the manifest atomically. Space is reserved for the last one, even on a full disk. */
int folder_save_manifest(struct folder *folder, const json_t *manifest, bool is_last,
			 struct error *error);

/* Describes the failure @err to write this recorder's file @name. Returns @err. */
int folder_write_error(const struct folder *folder, const char *name, int err, struct error *error);

/* Removes what folder_claim() and folder_create() made, and closes the folder. */
void folder_abandon(struct folder *folder);
void folder_close(struct folder *folder);

#endif /* PERFVAR_RECORD_FOLDER_H */
