// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar selfcheck: the module's figures beside those of the stock kernel, on real hardware. */

#include <errno.h>
#include <math.h>
#include <stdarg.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <perfvar.h>

#include "analysis/run.h"
#include "base/cpu_set.h"
#include "base/file.h"
#include "base/json.h"
#include "cli.h"
#include "run/repeat.h"
#include "runfile/policy.h"
#include "runtime/core/system_clock.h"

#define WORK "--work"
#define PAGES 500
#define SLEEP_US 20000
#define BUSY_NS NS_PER_S
#define COUNTED_NS (200 * NS_PER_MS)
#define MAX_CPUS 16
#define TOLERANCE 0.1

static const char help[] =
	"usage: perfvar selfcheck [--json]\n\n"
	"Checks the loaded module's clock, noise, counters, energy and frequency control\n"
	"against the kernel's own, and prints a result that names no host or user. Run it\n"
	"as root on an idle machine. It takes seconds, in which it lowers the frequency.\n\n"
	"Example: sudo perfvar selfcheck >result.txt\n";

struct selfcheck {
	char folder[PATH_MAX], program[PATH_MAX];
	/* For perfvar run: null, or the setting of the policy "fixed". */
	const char *frequency;
	json_t *results;
	bool has_failed;
};

enum result {
	SKIPPED = -1,
	FAILED,
	PASSED
};

static __printf(4, 5) void tell(struct selfcheck *check, const char *name, enum result result,
				const char *format, ...)
{
	va_list arguments;
	char text[256];

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	check->has_failed |= result == FAILED;
	json_array_append_new(check->results, json_pack("{s:s, s:s, s:o}", "name", name, "result",
							result == SKIPPED ? "skipped" :
							result == PASSED  ? "ok" :
									    "failed",
							"detail", json_text(text)));
}

static void spin(uint64_t ns)
{
	for (uint64_t end_ns = perfvar_system_ns() + ns; perfvar_system_ns() < end_ns;)
		for (int i = 0; i < 10000; i++)
			__asm__ __volatile__("");
}

/* Moves through up to MAX_CPUS of those allowed, spread over all. False after the last. */
static bool next_cpu(int *turn, const struct cpu_set *allowed)
{
	int count = cpu_set_count(allowed),
	    wanted = count <= MAX_CPUS ? *turn : *turn * count / MAX_CPUS;
	struct cpu_set one;

	one = (struct cpu_set){ 0 };
	for (int cpu = 0; cpu < CPU_SET_LIMIT; cpu++)
		if (cpu_set_has(allowed, cpu) && !wanted--)
			cpu_set_add(&one, cpu);
	++*turn;
	cpu_set_set_affinity(cpu_set_count(&one) ? &one : allowed, 0);
	return cpu_set_count(&one);
}

static int do_work(void)
{
	size_t page = getpagesize();
	char *pages = mmap(NULL, PAGES * page, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS,
			   -1, 0);
	int id = perfvar_region("disturbed");

	if (pages == MAP_FAILED)
		return EXIT_FAILURE;
	madvise(pages, PAGES * page, MADV_NOHUGEPAGE);
	perfvar_begin(id);
	for (size_t i = 0; i < PAGES; i++)
		__atomic_store_n(&pages[i * page], 1, __ATOMIC_RELAXED);
	usleep(SLEEP_US);
	perfvar_end(id);
	spin(BUSY_NS);
	return EXIT_SUCCESS;
}

static void check_clock(struct selfcheck *check, const struct cpu_set *allowed)
{
	double worst_ns = 0;

	for (int turn = 0; next_cpu(&turn, allowed);) {
		for (int i = 0; i < 10000; i++) {
			uint64_t before = perfvar_system_ns(), ours = perfvar_now_ns();

			worst_ns = fmax(worst_ns,
					fmax((double)(int64_t)(before - ours),
					     (double)(int64_t)(ours - perfvar_system_ns())));
		}
	}
	tell(check, "clock", strcmp(perfvar_clock_name(), "module") ? SKIPPED : worst_ns <= 100,
	     "source %s; at most %.0f ns outside two readings of the kernel's",
	     perfvar_clock_name(), worst_ns);
}

static void check_counters(struct selfcheck *check, const struct cpu_set *allowed)
{
	static const char *const backends[] = { "asm", "perf_event_open" };
	struct perfvar_counters *sets[2] = { 0 };
	struct perfvar_reading before[2], after[2];
	double worst = 0;
	int err = 0;

	for (int i = 0; err >= 0 && i < 2; i++)
		err = perfvar_counters_open(&sets[i], "instructions", backends[i]);
	err = MIN(err, 0);
	for (int turn = 0; !err && next_cpu(&turn, allowed);) {
		err = perfvar_counters_read(sets[0], &before[0]) ?:
			      perfvar_counters_read(sets[1], &before[1]);
		spin(COUNTED_NS);
		err = err						?:
			      perfvar_counters_read(sets[0], &after[0]) ?:
			      perfvar_counters_read(sets[1], &after[1]);
		if (!err)
			worst = fmax(worst,
				     fabs((double)(after[0].value - before[0].value) /
						  fmax((double)(after[1].value - before[1].value),
						       1) -
					  1));
	}
	if (err)
		tell(check, "counters", sets[1] ? FAILED : SKIPPED, "cannot count instructions: %s",
		     strerror(-err));
	else
		tell(check, "counters", worst < TOLERANCE,
		     "direct reads through %s are within %.3f%% of read()",
		     perfvar_counters_source(sets[0]), 100 * worst);
	for (int i = 0; i < 2; i++)
		if (sets[i])
			perfvar_counters_close(sets[i]);
	cpu_set_set_affinity(allowed, 0);
}

static int record_work(const char *folder, void *data)
{
	struct selfcheck *check = data;
	const char *option = check->frequency ? "--governor=fixed" : "--interval=100";
	const char *const words[] = {
		"run",		"-o",	     folder, option, check->frequency ?: "--",
		check->program, "selfcheck", WORK,   NULL
	};

	optind = 0;
	return run_main(ARRAY_SIZE(words) - 1, (char **)words);
}

/* Call run_free() in either case. */
static bool record_and_load(struct selfcheck *check, uint64_t number, struct run *run, char *path)
{
	struct error error;
	int status = repeat_once(check->folder, number, record_work, check);

	sprintf(path, "%s/" RUN_SET_PREFIX "%d", check->folder, (int)number);
	return !run_load(run, path, &error) && !status && run->regions.count == 1;
}

static const char *source_of(const struct run *run, const char *what)
{
	return json_get_text(json_object_get(run->manifest, "sources"), what, "none");
}

static void check_noise(struct selfcheck *check, const struct run *run)
{
	const struct run_noise *noise = run->regions.items->noise;
	double faults = (double)noise[PERFVAR_NOISE_PAGE_FAULT].count;
	double blocked_us = (double)noise[PERFVAR_NOISE_BLOCKED].ns / NS_PER_US;

	tell(check, "noise",
	     !strcmp(source_of(run, "noise"), "module") && faults >= PAGES &&
		     faults < (1 + TOLERANCE) * PAGES && blocked_us > (1 - TOLERANCE) * SLEEP_US &&
		     noise[PERFVAR_NOISE_BLOCKED].ns < run->regions.items->sum_ns,
	     "source %s; %.0f faults for %d pages, %.0f us blocked in a sleep of %d",
	     source_of(run, "noise"), faults, PAGES, blocked_us, SLEEP_US);
}

/* The first package's, while this does the work that the recording did. NAN without powercap. */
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

static void check_energy(struct selfcheck *check, const struct run *run)
{
	double ours = NAN, theirs = run->domains.count ? powercap_watts() : NAN;

	array_for_each(domain, &run->domains)
		if (domain->known && !strcmp(domain->name, "package-0"))
			ours = domain->watts;
	tell(check, "energy",
	     strcmp(source_of(run, "energy"), "module") != 0 || isnan(theirs) ?
		     SKIPPED :
		     fabs(ours / theirs - 1) < 2 * TOLERANCE,
	     "source %s; package 0 draws %.1f W, and by powercap %.1f W", source_of(run, "energy"),
	     ours, theirs);
}

static void check_frequency(struct selfcheck *check, const struct run *first)
{
	char setting[32], path[PATH_MAX + 32];
	struct governor_states states;
	struct run run;
	double khz;

	policy_states_from_json(&states, json_object_get(json_object_get(first->manifest, "cpu"),
							 "states_khz"));
	if (states.count < 2) {
		tell(check, "frequency", SKIPPED, "there is no cpufreq driver");
		return;
	}
	snprintf(setting, sizeof(setting), "--set=freq=%u", governor_slowest(&states));
	check->frequency = setting;
	khz = record_and_load(check, 2, &run, path) ?
		      run.dvfs.cycles / run.dvfs.awake_ns * NS_PER_MS :
		      0;
	check->frequency = NULL;
	tell(check, "frequency",
	     isnan(khz) ? SKIPPED : fabs(khz / governor_slowest(&states) - 1) < 2 * TOLERANCE,
	     "route %s; asked for %u kHz, and the cycles show %.0f",
	     json_get_text(run.dvfs.description, "route", "none"), governor_slowest(&states), khz);
	run_free(&run);
}

/* Returns what is told of the machine. */
static json_t *run_checks(struct selfcheck *check)
{
	char path[PATH_MAX + 32];
	struct utsname system;
	struct cpu_set allowed;
	json_t *machine;
	struct run run;

	uname(&system);
	cpu_set_get_affinity(&allowed, 0);
	check_clock(check, &allowed);
	check_counters(check, &allowed);
	if (record_and_load(check, 1, &run, path)) {
		check_noise(check, &run);
		check_energy(check, &run);
		check_frequency(check, &run);
	} else {
		tell(check, "recording", FAILED, "perfvar run has failed");
	}
	machine = json_pack("{s:s, s:o, s:o, s:o, s:b}", "perfvar_version", PERFVAR_VERSION,
			    "kernel", json_text(system.release), "architecture",
			    json_text(system.machine), "processor",
			    json_text(json_get_text(json_object_get(run.manifest, "cpu"), "model",
						    "?")),
			    "simulated", run.simulated);
	run_free(&run);
	return machine;
}

static void print_text(const json_t *all)
{
	const json_t *result;
	size_t i;

	printf("perfvar %s on Linux %s, %s, %s%s\n", PERFVAR_VERSION,
	       json_get_text(all, "kernel", ""), json_get_text(all, "architecture", ""),
	       json_get_text(all, "processor", ""),
	       json_is_true(json_object_get(all, "simulated")) ? " (simulated hardware)" : "");
	json_array_foreach(json_object_get(all, "checks"), i, result)
		printf("%-8s%-11s%s\n", json_get_text(result, "result", ""),
		       json_get_text(result, "name", ""), json_get_text(result, "detail", ""));
}

int selfcheck_main(int argc, char **argv)
{
	struct selfcheck check = { 0 };
	json_t *all;
	bool as_json;

	if (argc == 2 && !strcmp(argv[1], WORK))
		return do_work();
	as_json = cli_only_json_old(argc, argv, help);
	if (access("/sys/module/perfvar", F_OK) || geteuid()) {
		cli_message("this needs root, and perfvar.ko loaded; see perfvar doctor");
		return EXIT_FAILURE;
	}
	snprintf(check.folder, sizeof(check.folder), "%s/perfvar-XXXXXX",
		 getenv("TMPDIR") ?: "/tmp");
	if (!realpath("/proc/self/exe", check.program) || !mkdtemp(check.folder)) {
		cli_message("cannot make %s: %s; set TMPDIR", check.folder, strerror(errno));
		return EXIT_FAILURE;
	}

	check.results = json_array();
	all = cli_need(run_checks(&check));
	file_remove_tree(check.folder);
	json_put(all, "checks", check.results);
	if (!as_json)
		print_text(all);
	if (as_json)
		cli_print_json(json_incref(all));
	json_decref(all);
	return check.has_failed ? EXIT_FAILURE : EXIT_SUCCESS;
}
