/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Collects the call sites that the adapters have named, and looks up their functions and lines at
 * the end of the run. A report cannot do that, since it may be made on another machine.
 */
#ifndef PERFVAR_RECORD_SOURCES_ADAPTERS_SITES_H
#define PERFVAR_RECORD_SOURCES_ADAPTERS_SITES_H

#include <sys/types.h>

#include "base/array.h"
#include "base/json.h"
#include "runtime/adapters/message.h"

struct site_file {
	dev_t device;
	ino_t inode;
	int fd;
	char *path;
	/* An object with the address of each site under its name. */
	json_t *addresses;
};

struct sites {
	DECLARE_ARRAY(struct site_file, files);
};

/* Call this before any thread is started, for the reason that object_file_stay_offline() gives. */
void sites_init(struct sites *sites);

/* Takes a message of the type ADAPTER_SITE, with its descriptor @fd, which stays the caller's. */
void sites_add(struct sites *sites, const struct adapter_message *message, int fd);

/* Returns an object for the manifest, which is empty in a build without libdw and libiberty. */
json_t *sites_describe(const struct sites *sites);

void sites_free(struct sites *sites);

#endif /* PERFVAR_RECORD_SOURCES_ADAPTERS_SITES_H */
