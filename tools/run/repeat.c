// SPDX-License-Identifier: GPL-2.0-or-later

#include <dirent.h>
#include <errno.h>
#include <inttypes.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/file.h"
#include "cli.h"
#include "platform/launcher.h"
#include "repeat.h"
#include "runfile/run_folder.h"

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

void repeat_claim(char set[PATH_MAX], const char *asked, const char *command)
{
	time_t now = time(NULL);
	struct launched_job job;
	char stamp[32];
	int made;

	if (launcher_find_job(&job))
		cli_wrong_usage(
			"a rank cannot repeat its job; repeat the launcher, with -o SET/" RUN_SET_PREFIX
			"1 and so on");
	strftime(stamp, sizeof(stamp), "%Y%m%d-%H%M%S", localtime(&now));
	if (asked)
		snprintf(set, PATH_MAX, "%s", asked);
	else
		snprintf(set, PATH_MAX, "perfvar-%s-%s-%d", command, stamp, getpid());

	made = file_make_folders(set);
	if (made < 0)
		cli_message("cannot make %s: %s", set, strerror(-made));
	else if (!made && !is_empty(set))
		cli_message("%s is not an empty folder; choose another with -o", set);
	else
		return;
	exit(EXIT_FAILURE);
}

int repeat_once(const char *set, uint64_t number, int (*record)(const char *folder, void *data),
		void *data)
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
	cli_message("cannot start a run: %s", strerror(errno));
	return W_EXITCODE(EXIT_FAILURE, 0);
}
