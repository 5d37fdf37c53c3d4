// SPDX-License-Identifier: GPL-2.0-or-later
/* Claims the folder of a set of runs, and forks the recorder of each run. */

#include <dirent.h>
#include <inttypes.h>
#include <signal.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "record/repetition.h"
#include "runfile/run_folder.h"

/* An empty folder lists only "." and "..". */
static bool is_empty(const char *folder)
{
	DIR *listing = opendir(folder);
	size_t count = 0;

	while (listing && count <= 2 && readdir(listing))
		count++;
	if (listing)
		closedir(listing);
	return listing && count <= 2;
}

int repetition_claim(char set[PATH_MAX], const char *asked, const char *label, struct error *error)
{
	time_t now = time(NULL);
	char stamp[32];
	int made;

	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", localtime(&now));
	if (asked)
		snprintf(set, PATH_MAX, "%s", asked);
	else
		snprintf(set, PATH_MAX, "perfvar-%s-%s-%d", label, stamp, getpid());

	made = file_make_folders(set);
	if (made < 0)
		return error_set(error, made, "cannot make %s: %s", set, strerror(-made));
	if (!made && !is_empty(set))
		return error_set(error, -EEXIST,
				 "%s is not an empty folder; choose another with -o", set);
	return 0;
}

int repetition_run(const char *set, uint64_t number, int (*record)(const char *folder, void *data),
		   void *data, struct error *error)
{
	char folder[PATH_MAX + 32];
	pid_t parent = getpid(), child;
	int status;

	snprintf(folder, sizeof(folder), "%s/" RUN_SET_PREFIX "%" PRIu64, set, number);
	signal(SIGCHLD, SIG_DFL);
	fflush(NULL);
	child = fork();
	if (!child) {
		prctl(PR_SET_PDEATHSIG, SIGTERM);
		exit(getppid() == parent ? record(folder, data) : EXIT_FAILURE);
	}
	if (child > 0 && TEMP_FAILURE_RETRY(waitpid(child, &status, 0)) == child)
		return status;
	return error_set(error, -errno, "cannot start a run: %s", strerror(errno));
}
