// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The checks of perfvar selfcheck. The clock and the counters are read in this process. Noise,
 * energy and frequency are judged on recordings of a known workload.
 */

#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include <perfvar.h>

#include "analysis/summary/summary.h"
#include "base/cpu_set.h"
#include "base/file.h"
#include "base/json.h"
#include "checks/selfcheck.h"
#include "runfile/policy.h"
#include "runfile/run_folder.h"
#include "runtime/core/system_clock.h"

/* The workload touches this many new pages, sleeps this long, and then spins this long. */
#define PAGES 500
#define SLEEP_US 20000
#define BUSY_NS NS_PER_S

/* The clock and the counters are checked on at most this many CPUs. */
#define MAX_CPUS 16
#define CLOCK_READINGS 10000
#define CLOCK_TOLERANCE_NS 100
/* Instructions are counted for this long on each CPU. */
#define COUNTED_NS (200 * NS_PER_MS)
/* The relative error that counts may have. Power and frequency may have twice as much. */
#define TOLERANCE 0.1

struct selfcheck {
	struct selfcheck_report *report;
	selfcheck_recorder *record;
	/* The temporary folder that holds the recordings. */
	char set[PATH_MAX];
	/* The folders of the two recordings. A loaded run keeps the pointer to its path. */
	char paths[2][PATH_MAX + 32];
	struct cpu_set allowed;
};

static __printf(4, 5) void add_result(struct selfcheck *check, const char *name,
				      enum selfcheck_outcome outcome, const char *format, ...)
{
	struct selfcheck_result *result = &check->report->results[check->report->count++];
	va_list arguments;

	result->name = name;
	result->outcome = outcome;
	va_start(arguments, format);
	vsnprintf(result->detail, sizeof(result->detail), format, arguments);
	va_end(arguments);
	check->report->has_failed |= outcome == SELFCHECK_FAILED;
}

static enum selfcheck_outcome passed_if(bool holds)
{
	return holds ? SELFCHECK_PASSED : SELFCHECK_FAILED;
}

static void spin(uint64_t ns)
{
	for (uint64_t end_ns = perfvar_system_ns() + ns; perfvar_system_ns() < end_ns;)
		for (int i = 0; i < 10000; i++)
			__asm__ __volatile__("");
}

static int64_t off_cpu_us(void)
{
	struct timespec on_cpu;

	clock_gettime(CLOCK_THREAD_CPUTIME_ID, &on_cpu);
	return (int64_t)(perfvar_system_ns() - on_cpu.tv_sec * NS_PER_S - on_cpu.tv_nsec) /
	       (int64_t)NS_PER_US;
}

/* A virtual CPU may stall after a sleep's timer has started, and before the thread has blocked. */
static void block(void)
{
	int64_t end_us = off_cpu_us() + SLEEP_US, left_us = SLEEP_US;

	for (; left_us > 0; left_us = end_us - off_cpu_us())
		usleep(left_us);
}

int selfcheck_workload(void)
{
	size_t page = getpagesize();
	int id = perfvar_region("disturbed");
	char *pages = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);

	if (pages == MAP_FAILED)
		return -errno;
	/* A huge page would take one fault for many pages. */
	madvise(pages, PAGES * page, MADV_NOHUGEPAGE);
	perfvar_begin(id);
	for (size_t i = 0; i < PAGES; i++)
		__atomic_store_n(&pages[i * page], 1, __ATOMIC_RELAXED);
	block();
	perfvar_end(id);
	spin(BUSY_NS);
	return 0;
}

/*
 * Pins this thread to the CPU for @turn, which counts from zero. The turns are spread evenly over
 * the @allowed CPUs. After the last turn, the thread is unpinned and false is returned.
 */
static bool move_to_cpu(int turn, const struct cpu_set *allowed)
{
	int count = cpu_set_count(allowed);
	int to_skip = count <= MAX_CPUS ? turn : turn * count / MAX_CPUS;
	struct cpu_set one = { 0 };

	cpu_set_for_each(cpu, allowed) {
		if (to_skip--)
			continue;
		cpu_set_add(&one, cpu);
		cpu_set_set_affinity(&one, 0);
		return true;
	}
	cpu_set_set_affinity(allowed, 0);
	return false;
}

/* A reading of our clock must lie between the kernel's readings just before and just after it. */
static void check_clock(struct selfcheck *check)
{
	double worst_ns = 0;

	for (int turn = 0; move_to_cpu(turn, &check->allowed); turn++) {
		for (int i = 0; i < CLOCK_READINGS; i++) {
			uint64_t before = perfvar_system_ns();
			uint64_t ours = perfvar_now_ns();
			uint64_t after = perfvar_system_ns();

			worst_ns = fmax(worst_ns, (double)(int64_t)(before - ours));
			worst_ns = fmax(worst_ns, (double)(int64_t)(ours - after));
		}
	}
	add_result(check, "clock",
		   strcmp(perfvar_clock_name(), "module") ?
			   SELFCHECK_SKIPPED :
			   passed_if(worst_ns <= CLOCK_TOLERANCE_NS),
		   "source %s; at most %.0f ns outside two readings of the kernel's",
		   perfvar_clock_name(), worst_ns);
}

static int read_both(struct perfvar_counters *const sets[2], struct perfvar_reading readings[2])
{
	int err = perfvar_counters_read(sets[0], &readings[0]);

	return err ?: perfvar_counters_read(sets[1], &readings[1]);
}

/* Counts the same work with both @sets, and raises @worst to their relative difference. */
static int compare_counts(struct perfvar_counters *const sets[2], double *worst)
{
	struct perfvar_reading before[2], after[2];
	int err = read_both(sets, before);
	double direct, by_system_call;

	if (err)
		return err;
	spin(COUNTED_NS);
	err = read_both(sets, after);
	if (err)
		return err;

	direct = (double)(after[0].value - before[0].value);
	by_system_call = (double)(after[1].value - before[1].value);
	*worst = fmax(*worst, fabs(direct / fmax(by_system_call, 1) - 1));
	return 0;
}

/* Reading a counter with an instruction must give the same count as read() does. */
static void check_counters(struct selfcheck *check)
{
	static const char *const backends[] = { "asm", "perf_event_open" };
	struct perfvar_counters *sets[2] = { 0 };
	double worst = 0;
	int err = 0;

	for (int i = 0; err >= 0 && i < 2; i++)
		err = perfvar_counters_open(&sets[i], "instructions", backends[i]);
	for (int turn = 0; err >= 0 && move_to_cpu(turn, &check->allowed); turn++)
		err = compare_counts(sets, &worst);
	cpu_set_set_affinity(&check->allowed, 0);

	/* A machine that cannot open the counters lacks a PMU, but a failed read is a fault. */
	if (err < 0)
		add_result(check, "counters", sets[1] ? SELFCHECK_FAILED : SELFCHECK_SKIPPED,
			   "cannot count instructions: %s", strerror(-err));
	else
		add_result(check, "counters", passed_if(worst < TOLERANCE),
			   "direct reads through %s are within %.3f%% of read()",
			   perfvar_counters_source(sets[0]), 100 * worst);
	for (int i = 0; i < 2; i++)
		if (sets[i])
			perfvar_counters_close(sets[i]);
}

/* Returns whether the workload was recorded. The caller calls summary_free() in either case. */
static bool record_and_load(struct selfcheck *check, unsigned int number, uint32_t khz,
			    struct summary *summary)
{
	bool is_recorded = check->record(check->set, number, khz);
	char *path = check->paths[number - 1];
	struct error error;

	snprintf(path, sizeof(*check->paths), "%s/" RUN_SET_PREFIX "%u", check->set, number);
	return !summary_load(summary, path, SUMMARY_SUMS, &error) && is_recorded &&
	       summary->regions.count == 1;
}

static const char *source_of(const struct summary *summary, const char *what)
{
	return run_source(summary->run.manifest, what) ?: "none";
}

/* The module must attribute the workload's page faults and its sleep to the recorded call. */
static void check_noise(struct selfcheck *check, const struct summary *summary)
{
	const struct noise_total *noise = summary->regions.items->details.noise;
	double faults = (double)noise[PERFVAR_NOISE_PAGE_FAULT].count;
	double blocked_us = (double)noise[PERFVAR_NOISE_BLOCKED].ns / NS_PER_US;
	bool has_faults = faults >= PAGES && faults < (1 + TOLERANCE) * PAGES;
	bool has_sleep = blocked_us > (1 - TOLERANCE) * SLEEP_US &&
			 noise[PERFVAR_NOISE_BLOCKED].ns < summary->regions.items->sum_ns;

	add_result(check, "noise",
		   passed_if(!strcmp(source_of(summary, "noise"), "module") && has_faults &&
			     has_sleep),
		   "source %s; %.0f faults for %d pages, %.0f us blocked in a sleep of %d",
		   source_of(summary, "noise"), faults, PAGES, blocked_us, SLEEP_US);
}

/*
 * Returns the first package's power according to powercap, while this process spins as the workload
 * did. Without powercap, the result is NAN.
 */
static double powercap_watts(void)
{
	uint64_t before_uj, after_uj, range_uj, start_ns = perfvar_system_ns();
	const char *zone = "/sys/class/powercap/intel-rapl:0";

	if (file_read_u64(&range_uj, "%s/max_energy_range_uj", zone) ||
	    file_read_u64(&before_uj, "%s/energy_uj", zone))
		return NAN;
	spin(BUSY_NS);
	if (file_read_u64(&after_uj, "%s/energy_uj", zone))
		return NAN;
	return (double)(after_uj - before_uj + (after_uj < before_uj ? range_uj : 0)) * NS_PER_US /
	       (double)(perfvar_system_ns() - start_ns);
}

static void check_energy(struct selfcheck *check, const struct summary *summary)
{
	double module_w = NAN, powercap_w = summary->domains.count ? powercap_watts() : NAN;
	enum selfcheck_outcome outcome = SELFCHECK_SKIPPED;

	array_for_each(domain, &summary->domains)
		if (domain->known && !strcmp(domain->name, "package-0"))
			module_w = domain->watts;
	if (!strcmp(source_of(summary, "energy"), "module") && !isnan(powercap_w))
		outcome = passed_if(fabs(module_w / powercap_w - 1) < 2 * TOLERANCE);
	add_result(check, "energy", outcome,
		   "source %s; package 0 draws %.1f W, and by powercap %.1f W",
		   source_of(summary, "energy"), module_w, powercap_w);
}

/* Records the workload again at the lowest frequency, which the counted cycles must confirm. */
static void check_frequency(struct selfcheck *check, const struct summary *first)
{
	const json_t *cpu = json_object_get(first->run.manifest, "cpu");
	struct governor_states states;
	double counted_khz = 0;
	uint32_t asked_khz;
	struct summary summary;

	policy_states_from_json(&states, json_object_get(cpu, "states_khz"));
	if (states.count < 2) {
		add_result(check, "frequency", SELFCHECK_SKIPPED, "there is no cpufreq driver");
		return;
	}
	asked_khz = governor_slowest(&states);
	if (record_and_load(check, 2, asked_khz, &summary))
		counted_khz = summary.dvfs.cycles / summary.dvfs.awake_ns * NS_PER_MS;
	add_result(check, "frequency",
		   isnan(counted_khz) ?
			   SELFCHECK_SKIPPED :
			   passed_if(fabs(counted_khz / asked_khz - 1) < 2 * TOLERANCE),
		   "route %s; asked for %u kHz, and the cycles show %.0f",
		   json_get_text(summary.dvfs.description, "route", "none"), asked_khz,
		   counted_khz);
	summary_free(&summary);
}

static void describe_machine(struct selfcheck_report *report, const struct summary *summary)
{
	struct utsname system;

	uname(&system);
	snprintf(report->kernel, sizeof(report->kernel), "%s", system.release);
	snprintf(report->architecture, sizeof(report->architecture), "%s", system.machine);
	snprintf(report->processor, sizeof(report->processor), "%s",
		 json_get_text(json_object_get(summary->run.manifest, "cpu"), "model", "?"));
	report->simulated = summary->run.simulated;
}

int selfcheck_run(struct selfcheck_report *report, selfcheck_recorder *record, struct error *error)
{
	struct selfcheck check = { .report = report, .record = record };
	const char *parent = getenv("TMPDIR") ?: "/tmp";
	struct summary summary;

	*report = (struct selfcheck_report){ 0 };
	snprintf(check.set, sizeof(check.set), "%s/perfvar-XXXXXX", parent);
	if (!mkdtemp(check.set))
		return error_set(error, -errno,
				 "cannot make a folder in %s: %s; set TMPDIR to another place",
				 parent, strerror(errno));

	cpu_set_get_affinity(&check.allowed, 0);
	check_clock(&check);
	check_counters(&check);
	if (record_and_load(&check, 1, 0, &summary)) {
		check_noise(&check, &summary);
		check_energy(&check, &summary);
		check_frequency(&check, &summary);
	} else {
		add_result(&check, "recording", SELFCHECK_FAILED, "perfvar run has failed");
	}
	describe_machine(report, &summary);
	summary_free(&summary);
	file_remove_tree(check.set);
	return 0;
}
