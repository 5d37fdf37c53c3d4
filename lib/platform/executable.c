// SPDX-License-Identifier: GPL-2.0-or-later
/* Searches PATH, and reads ELF headers. */

#include <elf.h>
#include <fcntl.h>
#include <fnmatch.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "platform/executable.h"

static bool is_program(const char *path)
{
	struct stat status;

	return !stat(path, &status) && S_ISREG(status.st_mode) && !access(path, X_OK);
}

bool executable_find(char path[PATH_MAX], const char *name)
{
	const char *folders = strchr(name, '/') ? "" : getenv("PATH") ?: "/bin:/usr/bin";

	for (;; folders++) {
		int length = (int)strcspn(folders, ":");

		snprintf(path, PATH_MAX, "%.*s%s%s", length, folders, length ? "/" : "", name);
		if (is_program(path))
			return true;
		folders += length;
		if (!*folders)
			return false;
	}
}

static bool has_interpreter(int fd, const Elf64_Ehdr *header)
{
	Elf64_Phdr segment;

	for (size_t i = 0; i < header->e_phnum; i++)
		if (pread(fd, &segment, sizeof(segment),
			  (off_t)(header->e_phoff + i * header->e_phentsize)) == sizeof(segment) &&
		    segment.p_type == PT_INTERP)
			return true;
	return false;
}

bool executable_takes_preload(const char *path)
{
	int fd = open(path, O_RDONLY | O_CLOEXEC);
	Elf64_Ehdr header;
	bool takes;

	if (fd < 0)
		return true;
	takes = read(fd, &header, sizeof(header)) != sizeof(header) ||
		strncmp((char *)header.e_ident, ELFMAG, SELFMAG) != 0;
	if (!takes && header.e_ident[EI_CLASS] == ELFCLASS64)
		takes = has_interpreter(fd, &header);
	close(fd);
	return takes;
}

bool executable_is_library(const char *path)
{
	return !fnmatch("*.so", basename(path), 0) || !fnmatch("*.so.*", basename(path), 0);
}

bool executable_gains_rights(const char *path)
{
	struct stat status;

	return !stat(path, &status) &&
	       ((status.st_mode & S_ISUID && status.st_uid != getuid()) ||
		(status.st_mode & S_ISGID && status.st_gid != getgid()) ||
		(getuid() && getxattr(path, "security.capability", NULL, 0) > 0));
}
