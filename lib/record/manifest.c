// SPDX-License-Identifier: GPL-2.0-or-later

#include <glob.h>
#include <sys/timex.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <time.h>
#include <unistd.h>

#include "base/json.h"
#include "platform/cpufreq.h"
#include "platform/fault_cost.h"
#include "platform/machine.h"
#include "platform/timer_cost.h"
#include "record/manifest.h"
#include "runfile/stored_notes.h"
#include "runtime/core/device.h"

/* As in the shell. */
#define SIGNAL_STATUS_BASE 128
/* Fewer faults than this cost less than finding out what they cost. */
#define MIN_FAULTS_TO_PRICE 1000

static json_int_t clock_ns(clockid_t clock)
{
	struct timespec time;

	clock_gettime(clock, &time);
	return time.tv_sec * (json_int_t)NS_PER_S + time.tv_nsec;
}

static json_t *realtime_offset(void)
{
	uint64_t before_ns = perfvar_now_ns();
	json_int_t wall_ns = clock_ns(CLOCK_REALTIME);

	return json_integer(wall_ns - (json_int_t)(before_ns + (perfvar_now_ns() - before_ns) / 2));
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
		[EVENT_FROM_MODULE] = "module",
		[EVENT_FROM_PERF] = "perf",
		[EVENT_FROM_PROC] = "proc",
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

/* Adds an empty object to @parent, and returns it. */
static json_t *section(json_t *parent, const char *key)
{
	json_put(parent, key, json_object());
	return json_object_get(parent, key);
}

static void describe_machine(json_t *manifest)
{
	struct timex discipline = { 0 };
	bool is_synchronised = adjtimex(&discipline) >= 0 && !(discipline.status & STA_UNSYNC);
	struct utsname system;
	json_t *cpu, *clock;
	char model[128];

	uname(&system);
	json_put(manifest, "host", json_text(system.nodename));
	json_put(manifest, "kernel", json_text(system.release));
	json_put(manifest, "simulated", json_boolean(machine_is_simulated()));

	machine_cpu_model(model, sizeof(model));
	cpu = section(manifest, "cpu");
	json_put(cpu, "model", json_text(model));
	json_put(cpu, "architecture", json_text(system.machine));
	json_put(cpu, "online", json_integer(sysconf(_SC_NPROCESSORS_ONLN)));
	json_put(cpu, "states_khz", dvfs_describe_cpu());

	clock = section(manifest, "clock");
	json_put(clock, "name", json_text("CLOCK_MONOTONIC_RAW"));
	json_put(clock, "realtime_offset_ns", realtime_offset());
	json_put(clock, "realtime_error_ns",
		 json_u64_if(is_synchronised, discipline.maxerror * NS_PER_US));
}

static void describe_sampler(json_t *manifest, const struct sampler *sampler)
{
	const struct energy_backend *energy = sampler->energy.source;
	json_t *settings = section(manifest, "settings");
	json_t *sources = section(manifest, "sources");

	json_put(settings, "interval_ns", json_u64(sampler->settings->interval_ns));
	json_put(settings, "ring_rows", json_u64(sampler->settings->ring_rows));
	json_put(settings, "mpi", json_boolean(sampler->settings->wraps_mpi));
	json_put(settings, "every", json_u64(sampler->settings->every));
	json_put(settings, "timer", json_text(sampler->settings->rows.timer));
	json_put(settings, "calibrate", json_boolean(sampler->settings->rows.calibrate));
	json_put(settings, "counter_backend", json_text(sampler->settings->rows.backend));

	json_put(sources, "clock", json_text(sampler->clock));
	json_put(sources, "counters", json_text(counters_best_origin(&sampler->counters)));
	json_put(sources, "energy", json_text(energy ? energy->name : NULL));
	json_put(sources, "noise", json_text(row_sources_noise_name(&sampler->rows)));

	json_put(manifest, "events", describe_events(&sampler->counters.events));
	json_put(manifest, "domains", describe_domains(&sampler->energy));
	json_put(manifest, "metrics", json_incref(sampler->metrics.description) ?: json_array());
	json_put(manifest, "rows", row_sources_describe(&sampler->rows));
	json_put(manifest, "governor", json_incref(sampler->dvfs.description) ?: json_null());
	manifest_set_notes(manifest, sampler);
}

void manifest_set_notes(json_t *manifest, const struct sampler *sampler)
{
	json_put(manifest, "passed_over", stored_notes_encode(sampler->passed_over));
	json_put(manifest, "missing", stored_notes_encode(sampler->missing));
}

json_t *manifest_create(const struct sampler *sampler, char *const *argv,
			const struct launched_job *job)
{
	json_t *manifest = json_object();

	json_put(manifest, "format", json_text(RUN_FORMAT));
	json_put(manifest, "format_version", json_u64(RUN_FORMAT_VERSION));
	json_put(manifest, "perfvar_version", json_text(PERFVAR_VERSION));
	json_put(manifest, "command", describe_command(argv));
	if (job) {
		json_t *identity = section(manifest, "job");

		json_put(identity, "id", json_text(job->id));
		json_put(identity, "size", json_u64_if(job->size, job->size));
		json_put(identity, "takes_turns", json_true());
		json_put(manifest, "rank", json_u64(job->rank));
	}
	describe_machine(manifest);
	describe_sampler(manifest, sampler);
	manifest_set_start(manifest, perfvar_now_ns());
	json_put(manifest, "end", json_null());
	return manifest;
}

void manifest_set_start(json_t *manifest, uint64_t start_ns)
{
	json_put(manifest, "start_ns", json_u64(start_ns));
}

static void describe_usage(json_t *usage, const struct sampler *sampler)
{
	const struct job_usage *job = &sampler->counters.usage;
	uint64_t fault_ns = job->faults >= MIN_FAULTS_TO_PRICE ? fault_cost_measure_ns() : 0;

	json_put(usage, "user_ns", json_u64(job->user_ns));
	json_put(usage, "system_ns", json_u64(job->system_ns));
	json_put(usage, "minor_faults", json_u64(job->faults));
	json_put(usage, "library_faults", json_u64(sampler->collector.context.own_faults));
	json_put(usage, "largest_rss_pages", json_u64(job->largest_rss_bytes / getpagesize()));
	json_put(usage, "fault_ns", json_u64_if(fault_ns, fault_ns));
}

static bool has_file(const char *pattern)
{
	glob_t found;
	bool exists = !glob(pattern, GLOB_NOSORT, NULL, &found);

	globfree(&found);
	return exists;
}

/* The report may be read on another machine, and must give advice that works on this one. */
static void describe_abilities(json_t *can)
{
	static const struct perfvar_event cycles = { .type = PERF_TYPE_HARDWARE,
						     .config = PERF_COUNT_HW_CPU_CYCLES };

	json_put(can, "administer", json_boolean(!access("/proc/sys/kernel/panic", W_OK)));
	json_put(can, "count_hardware",
		 json_boolean(!perf_probe_pmu() || !perfvar_device_probe(&cycles)));
	json_put(can, "read_frequency", json_boolean(has_file(CPUFREQ_DIR "/policy*")));
	json_put(can, "read_temperature",
		 json_boolean(has_file("/sys/class/hwmon/hwmon*/temp*_input") ||
			      has_file("/sys/class/thermal/thermal_zone*/temp")));
}

void manifest_set_end(json_t *manifest, const struct sampler *sampler, uint64_t end_ns,
		      int wait_status)
{
	int signal = WIFSIGNALED(wait_status) ? WTERMSIG(wait_status) : 0;
	int status = signal ? SIGNAL_STATUS_BASE + signal : WEXITSTATUS(wait_status);
	json_t *end = section(manifest, "end"), *rows;

	json_put(end, "end_ns", json_u64(end_ns));
	json_put(end, "realtime_offset_ns", realtime_offset());
	json_put(end, "exit_status", json_u64(status));
	json_put(end, "signal", json_u64_if(signal, signal));
	json_put(end, "lost_calls", json_u64(sampler->collector.lost_calls));
	json_put(end, "regions_checksum", json_u64(sampler->collector.context.log.checksum));
	describe_usage(section(end, "usage"), sampler);
	if (sampler->has_regions)
		describe_abilities(section(end, "can"));
	json_put(end, "recorder_cpu_ns", json_integer(clock_ns(CLOCK_PROCESS_CPUTIME_ID)));

	if (sampler->files[SAMPLER_REGIONS].rows)
		json_put(end, "timers",
			 timer_costs_describe(collector_timers(&sampler->collector)));

	rows = section(end, "rows");
	for (size_t i = 0; i < NR_SAMPLER_FILES; i++)
		json_put(rows, sampler_file_names[i], json_u64(sampler->files[i].rows));
}
