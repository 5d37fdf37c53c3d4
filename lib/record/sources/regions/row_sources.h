/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Chooses where the job's threads get the details of each call from: its noise, its counts and its
 * energy.
 */
#ifndef PERFVAR_RECORD_SOURCES_REGIONS_ROW_SOURCES_H
#define PERFVAR_RECORD_SOURCES_REGIONS_ROW_SOURCES_H

#include <jansson.h>

#include "base/notes.h"
#include "platform/events.h"
#include "runtime/core/ring.h"

struct row_settings {
	bool no_noise;
	struct event_list events;
	/* The name of a backend of perfvar_counters_open(). */
	const char *backend;
	/* How often the energy is refreshed, or zero to record no energy. */
	uint32_t energy_period_us;
	/* The name of the timer, or null for the run's own clock. */
	const char *timer;
	bool calibrate;
};

struct row_sources {
	const struct row_settings *settings;
	enum perfvar_noise_source noise;
	/*
	 * The kinds of noise that the rows will count, and those that they will also time, as
	 * masks.
	 */
	uint32_t counted, timed;
	/* The errnos that kept the module and perf from being the source of noise. */
	int module_error, perf_error;

	/* The events that can be counted, and the same list as the text that libperfvar gets. */
	struct event_list events;
	char event_text[sizeof(((struct perfvar_recorder *)NULL)->events)];
	uint32_t energy_period_us;
};

/* Probes what @settings ask for, and notes in @missing what cannot be had. */
void row_sources_choose(struct row_sources *sources, const struct row_settings *settings,
			struct notes *missing);

/* Returns "module", "perf" or "proc" as the source of noise, or null if none is recorded. */
const char *row_sources_noise_name(const struct row_sources *sources);

/* Returns whether the counts of interrupts have to come from /proc. */
bool row_sources_need_interrupts(const struct row_sources *sources);

/* Notes which kinds of noise are not recorded. This matters only once there are regions. */
void row_sources_note_noise(const struct row_sources *sources, struct notes *missing,
			    struct notes *passed_over);

/* Returns the object "rows" of the manifest. */
json_t *row_sources_describe(const struct row_sources *sources);

#endif /* PERFVAR_RECORD_SOURCES_REGIONS_ROW_SOURCES_H */
