// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks that a campaign may run: on this host, with no other MPI job, and after its pretest. */

#include <dirent.h>
#include <errno.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "base/text.h"
#include "campaign/cell.h"
#include "campaign/readiness.h"

static bool is_launcher(const char *name)
{
	static const char *const launchers[] = { "mpirun", "mpiexec", "orterun", "prterun" };

	for (size_t i = 0; i < ARRAY_SIZE(launchers); i++)
		if (text_after(name, launchers[i]))
			return true;
	return false;
}

int readiness_check_jobs(struct error *error)
{
	DIR *processes = opendir("/proc");
	const struct dirent *entry;
	struct stat status;
	char text[128];
	uint64_t pid;
	int err = 0;

	/* A process's stat file has its name in parentheses, and then its state, Z for a zombie. */
	while (processes && !err && (entry = readdir(processes))) {
		if (text_to_u64(entry->d_name, &pid) ||
		    fstatat(dirfd(processes), entry->d_name, &status, 0) ||
		    status.st_uid != geteuid() ||
		    file_read(text, sizeof(text), "/proc/%s/stat", entry->d_name) ||
		    !strchr(text, '(') || strstr(text, ") Z ") ||
		    !is_launcher(strchr(text, '(') + 1))
			continue;
		err = error_set(error, -EBUSY,
				"your MPI job with process %s would disturb the times; "
				"wait for it, or end it",
				entry->d_name);
	}
	if (processes)
		closedir(processes);
	return err;
}

int readiness_check_machine(const struct campaign *campaign, struct error *error)
{
	const char *wanted = json_get_text(campaign->spec, "hostname", "");
	char host[HOST_NAME_MAX + 1] = "";
	size_t length = strcspn(wanted, ".");

	/* Host names are compared without their domains. */
	gethostname(host, HOST_NAME_MAX);
	if (length && (strcspn(host, ".") != length || strncmp(host, wanted, length) != 0))
		return error_set(error, -EINVAL,
				 "the campaign is for %s, but this host is %s; run it there, "
				 "or make one with an empty \"hostname\", which allows any host",
				 wanted, host);
	return readiness_check_jobs(error);
}

int readiness_check_pretest(const struct campaign *campaign, struct error *error)
{
	char folder[PATH_MAX], digest[CAMPAIGN_DIGEST_SIZE];

	snprintf(folder, sizeof(folder), "%s/" CAMPAIGN_PRETEST, campaign->folder);
	file_read(digest, sizeof(digest), "%s/" CAMPAIGN_DIGEST, folder);
	if (cell_read_status(folder, error) == CELL_PASS && !strcmp(digest, campaign->digest))
		return 0;
	return error_set(error, -EINVAL,
			 "this campaign.json has not passed a pretest; "
			 "fix: perfvar campaign pretest %s",
			 campaign->folder);
}
