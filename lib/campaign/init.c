// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes a new campaign from a user's file, or from an example that suits this machine. */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "campaign/spec.h"

static const char example[] =
	"{\"kernels\":[\"stencil\",\"cg\",\"syscall\"],"
	"\"timers\":[\"native\",\"clock_gettime\",\"page\"],"
	"\"counter_profiles\":[{\"name\":\"e0\",\"backend\":\"none\",\"events\":[]},"
	"{\"name\":\"e2\",\"backend\":\"asm\",\"events\":[\"cycles\",\"instructions\"]}],"
	"\"commands\":{\"stencil\":[\"perfvar-workload\",\"stencil\"],"
	"\"cg\":[\"perfvar-workload\",\"cg\"],"
	"\"syscall\":[\"perfvar-workload\",\"syscall\"]},"
	"\"class\":\"S\",\"mpi_home\":\"\",\"papi_home\":\"\",\"repeats\":5}";

static json_t *make_example(struct error *error)
{
	json_t *spec = json_loads(example, 0, NULL);
	char host[HOST_NAME_MAX + 1] = "";

	if (!spec) {
		error_no_memory(error);
		return NULL;
	}
	gethostname(host, HOST_NAME_MAX);
	json_put(spec, "hostname", json_text(host));
	json_put(spec, "cores", json_integer(sysconf(_SC_NPROCESSORS_ONLN)));
	return spec;
}

/*
 * Makes the path in the field @key absolute, since a campaign may later be run from anywhere, and
 * its commands run in the workspace. An empty field takes @fallback, unless that is null.
 */
static void make_absolute(json_t *spec, const char *key, const char *fallback)
{
	const char *path = json_get_text(spec, key, "");
	char *whole = *path || fallback ? realpath(*path ? path : fallback, NULL) : NULL;

	if (whole && *path != '/')
		json_put(spec, key, json_text(whole));
	free(whole);
}

static bool is_other_file(const char *path, const struct stat *file)
{
	struct stat other;

	return !stat(path, &other) &&
	       (other.st_dev != file->st_dev || other.st_ino != file->st_ino);
}

static int check(json_t *spec, const char *name, void (*warn)(const char *message),
		 struct error *error)
{
	struct notes *problems = campaign_complete(spec);
	size_t count = notes_count(problems);
	char message[2 * PATH_MAX];

	if (!problems)
		return error_no_memory(error);
	notes_for_each(problem, problems) {
		snprintf(message, sizeof(message), "%s: %s", name, problem->why);
		warn(message);
	}
	notes_free(problems);
	if (!count)
		return 0;
	return error_set(error, -EINVAL,
			 "the campaign was not created; correct the fields above, "
			 "which perfvar-campaign(1) describes");
}

int campaign_init(const char *folder, const char *path, void (*warn)(const char *message),
		  struct error *error)
{
	char own[PATH_MAX];
	struct stat found;
	json_t *spec;
	int err;

	snprintf(own, sizeof(own), "%s/" CAMPAIGN_SPEC, folder);
	if (!stat(own, &found)) {
		if (path && is_other_file(path, &found))
			return error_set(error, -EEXIST,
					 "%s would be replaced; choose another folder", own);
		path = path ?: own;
	}

	spec = path ? campaign_read_json(path, error) : make_example(error);
	if (!spec)
		return -EINVAL;

	err = check(spec, path ?: "the example", warn, error);
	if (!err) {
		make_absolute(spec, "workspace", ".");
		make_absolute(spec, "suite_root", NULL);
		err = campaign_freeze(folder, spec, error);
	}
	json_decref(spec);
	return err;
}
