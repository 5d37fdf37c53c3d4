/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Claims a run folder and creates this writer's files in it. */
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
	/* "rank-N." or nothing. */
	char prefix[24];
	bool made_directory;
	bool shared;
	/* What we created, to take back if the command never starts. */
	DECLARE_ARRAY(struct folder_file, files);
};

/*
 * Claims @path, or a new folder if it is null, and writes the first manifest.
 * @job is null unless other ranks share the folder. Never overwrites a file.
 */
int folder_claim(struct folder *folder, const char *path, const struct launched_job *job,
		 const json_t *manifest, struct error *error);

int folder_create(struct folder *folder, const char *name, struct output *output,
		  struct error *error);

/* Replaces the manifest in one step. The last one has room even on a full disk. */
int folder_save_manifest(struct folder *folder, const json_t *manifest, bool is_last,
			 struct error *error);

/* Describes a failure to write one of this writer's files. */
int folder_write_error(const struct folder *folder, const char *name, int err, struct error *error);

/* Removes what folder_claim() and folder_create() made, and closes the folder. */
void folder_abandon(struct folder *folder);
void folder_close(struct folder *folder);

#endif /* PERFVAR_RECORD_FOLDER_H */
