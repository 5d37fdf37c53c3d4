/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * The interface between the sampler and a source, which records one kind of data. A source owns its
 * state, its files, its part of the manifest and its notes. To add one, write its struct source_ops
 * and enter it in source_table.c.
 */
#ifndef PERFVAR_RECORD_SOURCE_H
#define PERFVAR_RECORD_SOURCE_H

#include <jansson.h>

#include "base/error.h"
#include "runfile/write/output.h"

#define SOURCE_MAX_FILES 4

/* open() returns this if the source was not asked for, or if this machine has nothing for it. */
#define SOURCE_UNUSED 1

struct sampler;

struct source {
	const struct source_ops *ops;
	/* The sampler has the settings, the target, the event loop and the lists of notes. */
	struct sampler *sampler;
	/* The source's own data: ops->state_size bytes, which start as zeros. */
	void *state;
	/* One output for each name in ops->files. The source counts the rows that it writes. */
	struct output files[SOURCE_MAX_FILES];
	/* The sampler keeps these two. A source is in use once its open() has returned zero. */
	bool is_in_use, needs_close;
};

/*
 * The operations are listed in the order in which they are called, and each may be null. After
 * open(), a source that is not in use gets only describe(), describe_end() and close().
 */
struct source_ops {
	size_t state_size;
	/* The names of the source's files in the run folder. */
	const char *files[SOURCE_MAX_FILES];
	/* The source calls sampler_create_file() itself, if it turns out to need a file. */
	bool creates_files_on_demand;
	/*
	 * The source measures the whole node, so one rank of a job reads it for all. The other
	 * ranks get no poll(), sample() or stop() until they get take_over().
	 */
	bool is_per_node;

	/*
	 * These two run only for a spawned target: the first before the fork, and the second in the
	 * child, before it executes the command. A negative errno from either keeps the command
	 * from running.
	 */
	int (*prepare)(struct source *source, struct error *error);
	int (*before_exec)(const struct source *source);

	/*
	 * Opens the source for the target, and adds any descriptors to the sampler's loop. A
	 * spawned target has not executed its command yet. Returns zero, SOURCE_UNUSED or a
	 * negative errno.
	 */
	int (*open)(struct source *source, struct error *error);

	/* Adds the source's keys to the first manifest. */
	void (*describe)(const struct source *source, json_t *manifest);

	/*
	 * Sends the source's readings to its files, and writes their headers. This runs only when
	 * there is a run folder; any other sink connects to the source itself.
	 */
	void (*connect_files)(struct source *source);

	/* Takes the first reading. */
	void (*start)(struct source *source, uint64_t now_ns);

	/*
	 * Does the work that is due between samples, and returns the time of the next such work, or
	 * LOOP_NEVER. The sampler calls this after every wake-up and after every sample.
	 */
	uint64_t (*poll)(struct source *source, uint64_t now_ns);

	/* Takes a sample. All sources get the same @now_ns, once in each interval. */
	void (*sample)(struct source *source, uint64_t now_ns);

	/* Tells a per-node source that the rank which has read it until now has ended. */
	void (*take_over)(struct source *source, uint64_t now_ns);

	/*
	 * Takes the last sample, while the target is still in /proc. Slow work belongs in finish(),
	 * so that it does not delay the last samples of the other sources.
	 */
	void (*stop)(struct source *source, uint64_t end_ns);

	/* Writes the last rows and notes, once a spawned target has been reaped. */
	void (*finish)(struct source *source, uint64_t end_ns);

	/* Adds the source's keys to the object "end" of the last manifest. */
	void (*describe_end)(const struct source *source, json_t *end);

	/* Releases everything. This runs if prepare() or open() has run, even if that failed. */
	void (*close)(struct source *source);
};

/* All sources, followed by a null. */
extern const struct source_ops *const source_table[];

#endif /* PERFVAR_RECORD_SOURCE_H */
