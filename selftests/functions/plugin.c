// SPDX-License-Identifier: GPL-2.0-or-later
/* A library that is loaded late, and that calls its function once from its constructor. */

#include "subject.h"

int plugin_work(int value);

KEPT int plugin_work(int value)
{
	return 3 * value + 1;
}

static __attribute__((constructor)) void start(void)
{
	plugin_work(0);
}
