// SPDX-License-Identifier: GPL-2.0-or-later
/* Opens temporary files. tmpfile() will not do, since it ignores $TMPDIR and /tmp may be small. */

#include <fcntl.h>
#include <limits.h>
#include <stdlib.h>
#include <unistd.h>

#include "base/temp_file.h"

const char *temp_file_folder(void)
{
	const char *folder = getenv("TMPDIR");

	return folder && *folder ? folder : "/tmp";
}

FILE *temp_file_open(void)
{
	char path[PATH_MAX];
	FILE *file;
	int fd;

	snprintf(path, sizeof(path), "%s/perfvar-XXXXXX", temp_file_folder());
	fd = mkostemp(path, O_CLOEXEC);
	if (fd < 0)
		return NULL;
	unlink(path);
	file = fdopen(fd, "w+");
	if (!file)
		close(fd);
	return file;
}
