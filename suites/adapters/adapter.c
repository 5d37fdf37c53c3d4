// SPDX-License-Identifier: MIT
/* Finds a suite's tacvar.conf, and records intervals as TacVar rows and as perfvar regions. */

#include <sched.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <perfvar/timers.h>

#include "adapter.h"

#define CONFIG_NAME "tacvar.conf"
/* The search goes this far up, as NPB's programs are in bin and lmbench's in bin/SYSTEM. */
#define FOLDERS_UP 3

struct tacvar_config tacvar_adapter_config;

/* The timer is null unless a data folder is being written. */
static const struct perfvar_timer *timer;

static const char *find_config(void)
{
	static char path[PATH_MAX + sizeof(CONFIG_NAME)];
	const char *given = getenv("TACVAR_CONF");
	char *slash;

	if (given)
		return *given ? given : NULL;
	if (!access(CONFIG_NAME, F_OK))
		return CONFIG_NAME;
	if (!realpath("/proc/self/exe", path))
		return NULL;

	for (int up = 0; up < FOLDERS_UP && (slash = strrchr(path, '/')); up++) {
		memcpy(slash + 1, CONFIG_NAME, sizeof(CONFIG_NAME));
		if (!access(path, F_OK))
			return path;
		*slash = '\0';
	}
	return NULL;
}

bool tacvar_adapter_configure(const char *consumer, bool is_quiet)
{
	struct tacvar_config *config = &tacvar_adapter_config;
	const char *path = find_config();
	struct utsname system;

	uname(&system);
	if ((!path || tacvar_config_read(config, path)) && tacvar_config_read_environment(config) &&
	    tacvar_config_check(config, consumer, system.machine))
		return true;

	config->is_per_step = false;
	if (!is_quiet)
		tacvar_warn(0, "nothing is recorded: %s", config->error);
	return false;
}

bool tacvar_adapter_start(const tacvar_context_t *context)
{
	struct tacvar_config *config = &tacvar_adapter_config;

	/* Ignore a failure: without counters a row still has its time, and empty cells for them. */
	tacvar_counters_open(&config->settings);
	return !tacvar_start(context, &config->settings) &&
	       !perfvar_timer_open(&timer, config->settings.timer);
}

void tacvar_adapter_describe(int total_id, const char *step_description)
{
	const tacvar_region_info_t regions[] = {
		{ total_id, "total", NULL, "the timed part of the kernel", "always", 1 },
		{ TACVAR_REGION_STEP, "step", NULL, step_description,
		  "TACVAR_ENABLE_PER_STEP_TIMING=1", 1 },
	};

	tacvar_region_info_register(regions, step_description ? 2 : 1);
	tacvar_region_info_write();
}

int tacvar_adapter_region(const tacvar_context_t *context, const char *name)
{
	bool has_class = strcmp(context->klass, "X") != 0;
	char label[PERFVAR_MAX_NAME_LENGTH + 1];

	snprintf(label, sizeof(label), "%.64s%s%.64s%s%.64s %s", context->benchmark,
		 has_class ? "." : "", has_class ? context->klass : "",
		 context->test_tag ? "." : "", context->test_tag ?: "", name);
	return perfvar_region(label);
}

void tacvar_interval_begin(struct tacvar_interval *interval, int region)
{
	interval->region = region;
	if (region >= 0)
		perfvar_begin(region);
	if (!timer)
		return;

	interval->begin.cpu = sched_getcpu();
	if (tacvar_adapter_config.nr_events)
		tacvar_counters_read(interval->begin.counts);
	interval->begin.raw = timer->begin();
}

void tacvar_interval_stop(struct tacvar_interval *interval)
{
	if (timer) {
		interval->end.raw = timer->end();
		if (tacvar_adapter_config.nr_events)
			tacvar_counters_read(interval->end.counts);
		interval->end.cpu = sched_getcpu();
	}
	if (interval->region >= 0)
		perfvar_end(interval->region);
}

void tacvar_interval_write(const struct tacvar_interval *interval, int region_id,
			   const char *source)
{
	const struct tacvar_moment *begin = &interval->begin, *end = &interval->end;
	uint64_t deltas[TACVAR_MAX_COUNTERS];

	if (!timer)
		return;

	tacvar_counter_deltas(deltas, begin->counts, end->counts, tacvar_adapter_config.nr_events);
	tacvar_csv_write_simple(region_id, begin->raw, end->raw,
				tacvar_delta_ns(begin->raw, end->raw), begin->cpu, end->cpu,
				begin->counts, end->counts, deltas, source);
}
