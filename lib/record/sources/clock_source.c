// SPDX-License-Identifier: GPL-2.0-or-later
/* Says in the manifest how the run's clock is read, and why it is not read in a faster way. */

#include "base/file.h"
#include "platform/device.h"
#include "record/sampler.h"
#include "runtime/core/clock.h"
#include "runtime/core/system_clock.h"

/* This runs before the fork, so that the clock is set up before any other source reads it. */
static int prepare_clock(struct source *source, struct error *error)
{
	struct notes *passed_over = source->sampler->passed_over;
	char clocksource[PERFVAR_CLOCKSOURCE_SIZE];
	int err = perfvar_clock_module_error();
	struct perfvar_time_page line;

	if (err)
		notes_add(passed_over, NOTE_ABSENT, "clock from module", "%s",
			  module_strerror(err));
	if (!perfvar_clock_line(&line)) {
		file_read(clocksource, sizeof(clocksource),
			  PERFVAR_CLOCKSOURCE_DIR "/current_clocksource");
		notes_add(passed_over, NOTE_ABSENT, "clock from the cycle counter",
			  "the kernel's clocksource is %s", *clocksource ? clocksource : "unknown");
	}
	return 0;
}

static void describe_clock(const struct source *source, json_t *manifest)
{
	json_put(json_object_get(manifest, "sources"), "clock", json_text(perfvar_clock_name()));
}

const struct source_ops clock_source = {
	.prepare = prepare_clock,
	.describe = describe_clock,
};
