// SPDX-License-Identifier: GPL-2.0-or-later
/* Polls each rank's manifest in turn, which needs nothing but the shared file system. */

#include <inttypes.h>
#include <jansson.h>
#include <limits.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include <perfvar.h>

#include "base/macros.h"
#include "platform/launcher.h"
#include "record/job_end.h"
#include "runfile/run_folder.h"

/* NFS may show a file's old state for this long. */
#define PATIENCE_NS (60 * NS_PER_S)
#define FIRST_PAUSE_US 2000
#define MAX_PAUSE_US 500000

static const char *rank_file(char path[PATH_MAX], const char *folder, uint64_t rank,
			     const char *name)
{
	snprintf(path, PATH_MAX, "%s/" RUN_RANK_PREFIX "%" PRIu64 ".%s", folder, rank, name);
	return path;
}

static bool has_ended(const char *path)
{
	json_t *manifest = json_load_file(path, 0, NULL);
	bool has_end = json_is_object(json_object_get(manifest, "end"));

	json_decref(manifest);
	return has_end;
}

/* Returns false if the rank has shown no sign of life since @alive_ns for too long. */
static bool wait_for_rank(const char *folder, uint64_t rank, uint64_t alive_ns)
{
	useconds_t pause_us = FIRST_PAUSE_US;
	char path[PATH_MAX];
	struct stat status;
	off_t size = -1;

	while (!has_ended(rank_file(path, folder, rank, RUN_MANIFEST))) {
		if (!stat(rank_file(path, folder, rank, RUN_COUNTERS), &status) &&
		    status.st_size != size) {
			alive_ns = perfvar_now_ns();
			size = status.st_size;
		}
		if (perfvar_now_ns() > alive_ns + PATIENCE_NS)
			return false;
		usleep(pause_us);
		pause_us = MIN(2 * pause_us, MAX_PAUSE_US);
	}
	return true;
}

void job_end_wait(const char *folder)
{
	uint64_t start_ns = perfvar_now_ns();
	struct launched_job job;
	char path[PATH_MAX];

	if (!launcher_find_job(&job))
		return;
	/* If the launcher does not tell the job's size, the ranks' files do. */
	for (uint64_t rank = 0;
	     job.size ? rank < job.size :
			!access(rank_file(path, folder, rank, RUN_MANIFEST), F_OK);
	     rank++)
		if (!wait_for_rank(folder, rank, start_ns))
			return;
}
