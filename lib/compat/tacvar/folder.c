// SPDX-License-Identifier: MIT
/* Chooses and creates the data folder, which by default is called data_YYYYMMDDTHHmmss. */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <time.h>

#include "compat/tacvar/internal.h"

#define MAX_TRIES 10000
/* Ranks that start together may see different seconds, so look back this far for their folder. */
#define RANKS_SPREAD_S 2

static int make_folders(char *path)
{
	for (char *slash = path; (slash = strchr(slash + 1, '/')); *slash = '/') {
		*slash = '\0';
		mkdir(path, 0777);
	}
	return mkdir(path, 0777) ? -errno : 0;
}

static void name_for(char path[PATH_MAX], const char *root, time_t time)
{
	char stamp[sizeof("YYYYMMDDTHHmmss")];
	struct tm local;

	strftime(stamp, sizeof(stamp), "%Y%m%dT%H%M%S", localtime_r(&time, &local));
	snprintf(path, PATH_MAX, "%s/data_%s", root, stamp);
}

static bool has_room_for(const char *path, int rank)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;
	char mark[32];

	if (!folder)
		return false;
	snprintf(mark, sizeof(mark), "_r%04d_t", rank);
	while ((entry = readdir(folder)) && !strstr(entry->d_name, mark))
		continue;
	closedir(folder);
	return !entry;
}

/* If the name for this second is taken, a later second is used, so that two runs never mix. */
static int make_new(char path[PATH_MAX], const char *root, const tacvar_context_t *context)
{
	bool may_share = context->nprocs > 1;
	time_t now = time(NULL);
	int err = -EEXIST;

	for (int ago = RANKS_SPREAD_S; may_share && ago; ago--) {
		name_for(path, root, now - ago);
		if (has_room_for(path, context->rank))
			return 0;
	}
	for (int later = 0; err == -EEXIST && later < MAX_TRIES; later++) {
		name_for(path, root, now + later);
		err = make_folders(path);
		if (err == -EEXIST && may_share && has_room_for(path, context->rank))
			return 0;
	}
	return err;
}

int tacvar_choose_folder(char folder[PATH_MAX], const struct tacvar_settings *settings,
			 const tacvar_context_t *context)
{
	const char *given = getenv("TACVAR_DATA_DIR");
	char path[PATH_MAX];
	int err;

	given = given && *given ? given : settings->data_dir;
	snprintf(path, sizeof(path), "%s", given);
	err = *given ? make_folders(path) : make_new(path, settings->output_root, context);

	if ((!err || (*given && err == -EEXIST)) && realpath(path, folder))
		return 0;
	*folder = '\0';
	err = err ?: -errno;
	return tacvar_warn(err,
			   "cannot create %s: %s; fix: set TACVAR_OUTPUT_ROOT or TACVAR_DATA_DIR",
			   path, strerror(-err));
}
