// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <unistd.h>

#include "runfile/read/file.h"

/* The kernel splits CPU time into user and system time by sampling, at 100 Hz or more. */
#define SYSTEM_TIME_ERROR_NS (10 * NS_PER_MS)

uint64_t run_writer_total(const struct run_writer *writer, const char *key)
{
	const json_t *end = json_object_get(writer->manifest, "end");
	const json_t *value = json_object_get(end, key) ?:
				      json_object_get(json_object_get(end, "usage"), key);

	return MAX(json_integer_value(value), 0);
}

double run_region_fault_ns(const struct run *run, const struct run_region *region)
{
	double ns = (double)region->noise[PERFVAR_NOISE_PAGE_FAULT].count * run->usage.fault_ns;

	if (!run->usage.fault_ns || !run_region_knows(region, PERFVAR_NOISE_PAGE_FAULT) ||
	    !(region->noise_untimed & NOISE_BIT(PAGE_FAULT)))
		return NAN;
	return fmin(ns, (double)region->sum_ns);
}

/* A fault costs what the recorder's probe found, but all of them no more than the system time. */
static void sum_up_usage(struct run *run)
{
	struct run_usage *usage = &run->usage;
	double faults = 0, cost_ns = 0;

	usage->is_known = true;
	array_for_each(writer, &run->writers) {
		double own_faults = (double)run_writer_total(writer, "minor_faults");
		uint64_t system_ns = run_writer_total(writer, "system_ns");

		usage->is_known &= json_is_object(
			json_object_get(json_object_get(writer->manifest, "end"), "usage"));
		usage->user_ns += run_writer_total(writer, "user_ns");
		usage->system_ns += system_ns;
		if (!run_writer_total(writer, "fault_ns"))
			continue;
		faults += own_faults;
		cost_ns += fmin(own_faults * (double)run_writer_total(writer, "fault_ns"),
				(double)(system_ns + SYSTEM_TIME_ERROR_NS));
	}
	usage->fault_ns = faults ? cost_ns / faults : 0;
}

static void sum_up_losses(struct run *run)
{
	size_t nr_ranks = 0;
	struct error why;

	array_for_each(writer, &run->writers) {
		run->lost_calls += run_writer_total(writer, "lost_calls");
		nr_ranks += run_writer_total(writer, "lost_calls") != 0;
	}
	if (nr_ranks < 2)
		return;
	error_set(&why, 0,
		  "%zu ranks have lost calls, %" PRIu64 " in all; the other note is of the first",
		  nr_ranks, run->lost_calls);
	run_note_damage(run, "regions of some ranks", why.text);
}

static void sum_up_ends(struct run *run)
{
	size_t unfinished = 0;
	struct error why;

	array_for_each(writer, &run->writers) {
		const json_t *end = json_object_get(writer->manifest, "end");

		run->elapsed_ns = MAX(run->elapsed_ns, writer->last_ns - writer->start_ns);
		run->recorder_cpu_ns += json_integer_value(json_object_get(end, "recorder_cpu_ns"));
		unfinished += !json_is_object(end);
		if (!run->exit_status) {
			run->exit_status =
				(int)json_integer_value(json_object_get(end, "exit_status"));
			run->signal = (int)json_integer_value(json_object_get(end, "signal"));
		}
	}
	if (!unfinished)
		return;

	if (!run->exit_status)
		run->exit_status = RUN_UNKNOWN;
	error_set(
		&why, 0,
		"%s is cut off: perfvar run was killed or is still running, so figures stop at its last interval",
		run->path);
	run_note_damage(run, "the end of the run", why.text);
}

static void find_origin(struct run *run)
{
	int64_t first_ns = INT64_MAX;

	array_for_each(writer, &run->writers)
		first_ns = MIN(first_ns, run_time_ns(run, writer, writer->start_ns));
	run->origin_ns = first_ns;
}

int run_open(struct run *run, const char *path, struct error *error)
{
	*run = (struct run){
		.path = path,
		.missing = notes_new(),
		.passed_over = notes_new(),
		.damage = notes_new(),
	};
	run->fd = open(path, O_RDONLY | O_DIRECTORY | O_CLOEXEC);
	if (run->fd < 0)
		return error_set(error, -errno, "cannot open the run folder %s: %s", path,
				 strerror(errno));

	return run_read_manifests(run, error);
}

int run_load(struct run *run, const char *path, struct error *error)
{
	int err = run_open(run, path, error);

	if (err == -ENOENT && run->fd >= 0 && !run->manifest) {
		err = run_read_tacvar(run, NULL);
		return err == -ENOMEM ? error_no_memory(error) : err;
	}
	if (err)
		return err;

	if (run_read_counters(run) || run_read_regions(run) || run_read_metrics(run) ||
	    run_read_energy(run) || run_read_decisions(run))
		return error_set(error, -ENOMEM,
				 "out of memory while reading %s; it takes 8 bytes a region row",
				 path);
	sum_up_ends(run);
	sum_up_usage(run);
	sum_up_losses(run);
	find_origin(run);
	return 0;
}

int run_visit_calls(struct run *run, struct run_writer *writer, struct call_visitor *visitor)
{
	struct error ignored;
	struct run again;
	int err;

	if (!run->tacvar_ranks)
		return run_visit_regions(run, writer, visitor);

	run_open(&again, run->path, &ignored);
	err = run_read_tacvar(&again, &(struct revisit){ run, visitor });
	run_free(&again);
	return err == -ENOMEM ? err : 0;
}

void run_region_free(struct run_region *region)
{
	free(region->name);
	free(region->lengths_ns.items);
	free(region->timer_noise.values.items);
	free(region->balance.steps.items);
}

void run_free(struct run *run)
{
	array_for_each(writer, &run->writers)
		json_decref(writer->manifest);
	array_for_each(region, &run->regions)
		run_region_free(region);
	free(run->dvfs.frequencies.items);
	free(run->writers.items);
	free(run->threads.items);
	free(run->domains.items);
	free(run->metrics.items);
	free(run->regions.items);
	json_decref(run->manifest);
	notes_free(run->missing);
	notes_free(run->passed_over);
	notes_free(run->damage);
	close(run->fd);
}
