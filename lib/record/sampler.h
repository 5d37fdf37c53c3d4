/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Samples every source of one job into one folder, on one schedule. */
#ifndef PERFVAR_RECORD_SAMPLER_H
#define PERFVAR_RECORD_SAMPLER_H

#include "base/notes.h"
#include "dvfs/dvfs.h"
#include "record/folder.h"
#include "record/sources/counters/counters.h"
#include "record/sources/energy/energy.h"
#include "record/sources/interrupts.h"
#include "record/sources/metric_log.h"
#include "record/sources/regions/collector.h"
#include "record/target/node.h"

#define SAMPLER_DEFAULT_INTERVAL_MS 100

enum sampler_file {
	SAMPLER_COUNTERS,
	SAMPLER_ENERGY,
	SAMPLER_REGIONS,
	SAMPLER_INTERRUPTS,
	SAMPLER_DECISIONS,
	SAMPLER_METRICS,
	NR_SAMPLER_FILES
};

struct sampler_settings {
	uint64_t interval_ns;
	uint64_t ring_rows;
	uint64_t every;
	/* The command gets libperfvar-mpi.so preloaded. */
	bool wraps_mpi;
	struct event_list events;
	struct row_settings rows;
	struct metric_set *metrics;
	/* Notes on what was asked for and is known to be missing already; may be null. */
	struct notes *absent;
	/* Null to leave the frequency alone. */
	const struct governor_config *governor;
};

struct sampler {
	const struct sampler_settings *settings;
	struct notes *missing;
	struct notes *passed_over;
	/* The notes in @missing that describe the machine, or that the user has been told of. */
	struct notes *foreseen;
	const char *clock;

	struct row_sources rows;
	struct collector collector;
	struct counters counters;
	struct energy_meter energy;
	struct interrupts interrupts;
	struct dvfs dvfs;
	struct metric_log metrics;
	struct node node;
	bool collecting;
	bool has_regions;

	struct folder *folder;
	struct output files[NR_SAMPLER_FILES];
	uint64_t next_sample_ns, nr_samples;
};

extern const char *const sampler_file_names[NR_SAMPLER_FILES];

/* With no events and no metrics. */
void sampler_default_settings(struct sampler_settings *settings);

/* Opens what does not depend on the job's process. */
int sampler_open(struct sampler *sampler, const struct sampler_settings *settings,
		 struct loop *loop, struct error *error);
void sampler_close(struct sampler *sampler);

/* Call with the sampler in the command's process, before sampler_attach(). */
int sampler_prepare_child(void *sampler);

/* Opens the counters and takes the frequency, for a command that has not executed yet. */
int sampler_attach(struct sampler *sampler, struct task_tree *tree, const struct launched_job *job,
		   struct loop *loop, struct error *error);

int sampler_create_files(struct sampler *sampler, struct folder *folder, struct error *error);
void sampler_start(struct sampler *sampler, uint64_t now_ns);

/* Does what is due. Returns when to call again. */
uint64_t sampler_poll(struct sampler *sampler);

/* The last sample, before and after the command is reaped. The second closes the files. */
void sampler_stop(struct sampler *sampler, uint64_t end_ns);
void sampler_finish(struct sampler *sampler, uint64_t end_ns);

/* Fails if a write has. */
int sampler_check_files(const struct sampler *sampler, const struct folder *folder,
			struct error *error);

#endif /* PERFVAR_RECORD_SAMPLER_H */
