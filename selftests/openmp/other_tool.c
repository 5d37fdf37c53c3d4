// SPDX-License-Identifier: GPL-2.0-or-later
/* A user's own OMPT tool, which says when it is started. With DECLINE set it refuses the place. */

#include <stdio.h>
#include <stdlib.h>

void *ompt_start_tool(unsigned int version, const char *runtime);

static int initialize(void *look_up, int device, void *data)
{
	puts("the other tool runs");
	return 1;
}

static void finalize(void *data)
{
}

void *ompt_start_tool(unsigned int version, const char *runtime)
{
	static void *tool[] = { initialize, finalize, NULL };

	return getenv("DECLINE") ? NULL : tool;
}
