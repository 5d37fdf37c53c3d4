/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses where the job's threads get the noise, counters and energy of their rows. */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_ROW_SOURCES_H
#define PERFVAR_RECORD_SOURCES_REGIONS_ROW_SOURCES_H

#include <jansson.h>

#include "base/notes.h"
#include "platform/events.h"
#include "runtime/core/ring.h"

struct row_settings {
	bool no_noise;
	struct event_list events;
	/* One of perfvar_counters_open()'s. */
	const char *backend;
	/* Zero for no energy. */
	uint32_t energy_period_us;
	/* Null for the run's own clock. */
	const char *timer;
	bool calibrate;
};

struct row_sources {
	const struct row_settings *settings;
	enum perfvar_noise_source noise;
	/* Masks of the kinds whose count, and whose time, the rows will have. */
	uint32_t counted, timed;
	/* Why the better sources of noise cannot be used. */
	int module_error, perf_error;

	/* The events that can be counted, and their list as the library is to get it. */
	struct event_list events;
	char event_text[sizeof(((struct perfvar_recorder *)NULL)->events)];
	uint32_t energy_period_us;
};

void row_sources_choose(struct row_sources *sources, const struct row_settings *settings,
			struct notes *missing);

/* "module", "perf", "proc" or null. */
const char *row_sources_noise_name(const struct row_sources *sources);

/* Whether /proc has to stand in for the counts of interrupts. */
bool row_sources_need_interrupts(const struct row_sources *sources);

/* Notes what the noise lacks, which matters only once there are regions. */
void row_sources_note_noise(const struct row_sources *sources, struct notes *missing,
			    struct notes *passed_over);

/* For the manifest. */
json_t *row_sources_describe(const struct row_sources *sources);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_ROW_SOURCES_H */
