// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads a tracepoint's format from tracefs. */

#include <errno.h>
#include <fcntl.h>
#include <linux/mount.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>

#include "base/file.h"
#include "platform/tracepoint.h"

/* If tracefs is not mounted, this makes a mount that is attached nowhere and ends with its file. */
static int open_events(void)
{
	int events = file_open("/sys/kernel/tracing/events"), context, root = -1;

	if (events >= 0)
		return events;

	context = (int)syscall(SYS_fsopen, "tracefs", FSOPEN_CLOEXEC);
	if (context < 0)
		return events;
	if (!syscall(SYS_fsconfig, context, FSCONFIG_CMD_CREATE, NULL, NULL, 0))
		root = (int)syscall(SYS_fsmount, context, FSMOUNT_CLOEXEC, 0);
	close(context);
	if (root < 0)
		return events;
	events = openat(root, "events", O_RDONLY | O_CLOEXEC);
	close(root);
	return events < 0 ? -ENOENT : events;
}

int tracepoint_find(struct tracepoint *tracepoint, const char *name, const char *field)
{
	char format[4096], text[128];
	int events = open_events(), fd, err;
	const char *id, *offset;

	if (events < 0)
		return events;
	snprintf(text, sizeof(text), "%s/format", name);
	fd = openat(events, text, O_RDONLY | O_CLOEXEC);
	err = fd < 0 ? -errno : file_reread(fd, format, sizeof(format));
	if (fd >= 0)
		close(fd);
	close(events);
	if (err)
		return err;

	snprintf(text, sizeof(text), " %s;\toffset:", field);
	id = strstr(format, "\nID: ");
	offset = strstr(format, text);
	if (!id || !offset)
		return -EINVAL;
	tracepoint->id = strtoul(id + strlen("\nID: "), NULL, 10);
	tracepoint->offset = strtoul(offset + strlen(text), NULL, 10);
	return 0;
}
