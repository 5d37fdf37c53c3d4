// SPDX-License-Identifier: GPL-2.0-or-later

#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "format/notes.h"
#include "sampler/machine.h"
#include "sampler/manifest.h"

/* As in the shell. */
#define SIGNAL_STATUS_BASE 128

static json_int_t clock_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * (json_int_t)NS_PER_S + time.tv_nsec;
}

static json_t *describe_command(char *const *argv)
{
	json_t *words = json_array();

	while (*argv)
		json_array_append_new(words, json_text(*argv++));
	return words;
}

static json_t *describe_events(const struct event_list *events)
{
	static const char *const sources[] = {
		[EVENT_FROM_PERF] = "perf", [EVENT_FROM_PROC] = "proc"
	};
	json_t *list = json_array();

	for (size_t i = 0; i < events->count; i++) {
		const struct event *event = &events->items[i];

		json_array_append_new(list,
				      json_pack("{s:s, s:s+, s:s?}", "name", event->name, "column",
						event->name, event_unit_suffix(event), "source",
						sources[event->source]));
	}
	return list;
}

static json_t *describe_domains(const struct energy_meter *meter)
{
	json_t *names = json_array();

	array_for_each(domain, &meter->domains)
		json_array_append_new(names, json_string(domain->name));
	return names;
}

static void set(json_t *manifest, const char *key, json_t *value)
{
	json_object_set_new(manifest, key, value);
}

static void describe_machine(json_t *manifest)
{
	json_int_t offset_ns = clock_ns(CLOCK_REALTIME) - (json_int_t)perfvar_now_ns();
	struct utsname system;
	char model[128];

	uname(&system);
	machine_cpu_model(model, sizeof(model));
	set(manifest, "host", json_text(system.nodename));
	set(manifest, "kernel", json_text(system.release));
	set(manifest, "cpu",
	    json_pack("{s:o, s:s, s:i}", "model", json_text(model), "architecture", system.machine,
		      "online", (int)sysconf(_SC_NPROCESSORS_ONLN)));
	set(manifest, "simulated", json_boolean(machine_is_simulated()));
	set(manifest, "clock",
	    json_pack("{s:s, s:I}", "name", "CLOCK_MONOTONIC_RAW", "realtime_offset_ns",
		      offset_ns));
}

static void describe_sampler(json_t *manifest, const struct sampler *sampler)
{
	const struct sampler_settings *settings = sampler->settings;
	const struct energy_source *energy = sampler->energy.source;

	set(manifest, "settings",
	    json_pack("{s:I, s:I, s:I}", "interval_ns", (json_int_t)settings->interval_ns,
		      "ring_rows", (json_int_t)settings->ring_rows, "every",
		      (json_int_t)settings->every));
	set(manifest, "sources",
	    json_pack("{s:s, s:s?, s:s?}", "clock", sampler->clock, "counters",
		      counters_source(&sampler->counters), "energy", energy ? energy->name : NULL));
	set(manifest, "events", describe_events(&sampler->counters.events));
	set(manifest, "domains", describe_domains(&sampler->energy));
	json_object_set(manifest, "passed_over", sampler->passed_over);
	json_object_set(manifest, "missing", sampler->missing);
}

json_t *manifest_create(const struct sampler *sampler, char *const *argv,
			const struct launched_job *job)
{
	json_t *manifest = json_pack("{s:s, s:i, s:s, s:o}", "format", RUN_FORMAT, "format_version",
				     RUN_FORMAT_VERSION, "perfvar_version", PERFVAR_VERSION,
				     "command", describe_command(argv));

	if (!manifest)
		return NULL;

	if (job) {
		set(manifest, "job",
		    json_pack("{s:s, s:o}", "id", job->id, "size",
			      job->size ? json_integer((json_int_t)job->size) : json_null()));
		set(manifest, "rank", json_integer((json_int_t)job->rank));
	}
	describe_machine(manifest);
	describe_sampler(manifest, sampler);
	manifest_set_start(manifest, perfvar_now_ns());
	set(manifest, "end", json_null());
	return manifest;
}

void manifest_set_start(json_t *manifest, uint64_t start_ns)
{
	set(manifest, "start_ns", json_integer((json_int_t)start_ns));
}

void manifest_set_end(json_t *manifest, const struct sampler *sampler, uint64_t end_ns,
		      int wait_status)
{
	int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
	json_t *rows = json_object();

	for (size_t i = 0; i < NR_SAMPLER_FILES; i++)
		set(rows, sampler_file_names[i], json_integer((json_int_t)sampler->files[i].rows));

	set(manifest, "end",
	    json_pack("{s:I, s:i, s:o, s:I, s:o}", "end_ns", (json_int_t)end_ns, "exit_status",
		      signal ? SIGNAL_STATUS_BASE + signal : WEXITSTATUS(wait_status), "signal",
		      signal ? json_integer(signal) : json_null(), "recorder_cpu_ns",
		      clock_ns(CLOCK_PROCESS_CPUTIME_ID), "rows", rows));
}
