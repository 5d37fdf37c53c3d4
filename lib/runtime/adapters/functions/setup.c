// SPDX-License-Identifier: MIT
/*
 * The constructor of libperfvar-functions.so, and the work of a function's first call. The library
 * is linked to be initialised first, so that other libraries' constructors are timed too.
 */

#include <errno.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/adapters/channel.h"
#include "runtime/adapters/functions/frames.h"
#include "runtime/adapters/functions/objects.h"
#include "runtime/adapters/functions/setup.h"
#include "runtime/adapters/functions/short_calls.h"
#include "runtime/adapters/functions/wrapper.h"
#include "runtime/core/ring.h"

const struct perfvar_timer *setup_timer;
enum perfvar_timer_id setup_timer_id;

/* The fields of the recorder's variable are in the order of struct perfvar_recorder. */
static void read_timer(char **environment)
{
	const char *field = adapter_find_variable(environment, PERFVAR_RECORDER_VARIABLE);

	for (size_t i = 0; field && i < offsetof(struct perfvar_recorder, timer) / sizeof(uint64_t);
	     i++)
		field = strchr(field + 1, ':');
	if (field && strtoul(field + 1, NULL, 16))
		setup_timer_id = strtoul(field + 1, NULL, 16) - 1;
}

static void open_timer(void)
{
	const struct perfvar_timer *timer;

	if (!setup_timer && setup_timer_id > PERFVAR_TIMER_ID_page &&
	    !perfvar_timer_open(&timer, perfvar_timer_name(setup_timer_id)))
		PERFVAR_RELEASE(setup_timer, timer);
}

static int register_region(const struct hook *hook, enum plan_action action, const char *prefix)
{
	char name[PERFVAR_MAX_NAME_LENGTH + 1];
	int id;

	if (!(hook->actions & action))
		return -1;
	snprintf(name, sizeof(name), "%s%s", prefix, hook->name);
	id = perfvar_region(name);
	if (id < 0)
		function_status_add(hook->status, FUNCTION_NO_REGION);
	return id;
}

void setup_regions(struct hook *hook)
{
	/* libperfvar would find no environment yet, and decide for good that nothing records. */
	if (!environ && !*program_invocation_name)
		return;

	open_timer();
	function_status_add(hook->status, FUNCTION_CALLED);
	hook->region = register_region(hook, PLAN_TIME_CALLS, "");
	hook->step_region = register_region(hook, PLAN_TIME_STEPS, PLAN_STEP_PREFIX);
	if (hook->region >= 0 && !short_calls[hook->region].since_ns)
		short_calls_start(&short_calls[hook->region]);
	if (hook->region < 0 && hook->step_region < 0)
		PERFVAR_RELEASE(hook->target, hook->bypass);
	PERFVAR_RELEASE(hook->has_regions, true);
}

static __attribute__((constructor)) void start(int argc, char **argv, char **environment)
{
	int saved_errno = errno;

	this_thread.is_busy = true;
	read_timer(environment);
	wrapper_init();
	frames_init();
	objects_start(argc ? argv[0] : "");
	this_thread.is_busy = false;
	errno = saved_errno;
}
