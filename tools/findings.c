// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "findings.h"
#include "format/json.h"
#include "layout.h"
#include "util/text.h"

#define INDENT 5

static const struct {
	const char *words, *advice;
} causes[NR_CAUSES] = {
	[PERFVAR_NOISE_IRQ] = { "interrupts",
				"move the busy interrupts of /proc/interrupts to other CPUs, in /proc/irq/N/smp_affinity; for the timer tick, boot with nohz_full" },
	[PERFVAR_NOISE_SOFTIRQ] = { "soft interrupts",
				    "find their kind in /proc/softirqs, and steer that network or disk work to other CPUs" },
	[PERFVAR_NOISE_NMI] = { "non-maskable interrupts",
				"stop any sampling profiler, and set kernel.nmi_watchdog=0" },
	[PERFVAR_NOISE_PREEMPTED] = { "preemption",
				      "find the other task with top or perf sched; give each thread a CPU of its own, and leave one for the system" },
	[PERFVAR_NOISE_BLOCKED] = { "blocking",
				    "look for I/O, sleeps or locks in the region; if it is a barrier, the thread that it waits for is the slow one" },
	[PERFVAR_NOISE_PAGE_FAULT] = { "page faults",
				       "allocate and touch memory once, before the loop; keep malloc from giving it back, with MALLOC_TRIM_THRESHOLD_ and MALLOC_MMAP_THRESHOLD_" },
	[PERFVAR_NOISE_MIGRATION] = { "migration between CPUs",
				      "pin the threads, with OMP_PROC_BIND=true, taskset or the launcher's binding" },
	[PERFVAR_NOISE_FREQUENCY] = { "the CPU's frequency",
				      "use the performance governor or --governor fixed, and check for throttling; in a virtual machine, stolen time looks the same" },
	[CAUSE_TIMER_NOISE] = { "timer noise",
				"time more work in each call, or choose a better timer with perfvar timers" },
	[CAUSE_INSTRUCTIONS] = { "more instructions",
				 "these calls do more work, or spin while they wait; give that path a region of its own" },
	[CAUSE_CACHE_MISSES] = { "cache misses",
				 "look at what runs before these calls or beside them, and at the size and placement of their data" },
	[CAUSE_UNEXPLAINED] = { "unexplained",
				"record --region-events cycles,instructions,llc-misses to tell more work from a slower machine; firmware and hypervisors leave no trace" },
};

/* For a pattern with no known cause. */
static const char *const pattern_advice[] = {
	[PATTERN_WARM_UP] = "run that many calls before those that you measure",
	[PATTERN_DRIFT] =
		"look for data that grows or fragments, and record --metric temperatures --metric cpufreq",
	[PATTERN_MODES] =
		"give each path through the code its own region; --region-events instructions shows whether the work differs",
	[PATTERN_SLOW_NODE] =
		"run without that node, and compare its settings, temperatures and other jobs with the rest",
	[PATTERN_SLOW_RANK] =
		"check how the work is divided; if another placement moves the delay, it is the CPU or node",
	[PATTERN_SLOW_THREAD] =
		"check how the work is divided; if another pinning moves the delay, it is the CPU or its memory",
	[PATTERN_SLOW_CPU] =
		"keep off that CPU, and see whether it is a smaller core, is throttled or has a busy sibling",
};

const char *cause_words(enum cause cause)
{
	return causes[cause].words;
}

static __printf(2, 3) void add(struct wording *wording, const char *format, ...)
{
	size_t length = strlen(wording->summary);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(wording->summary + length, sizeof(wording->summary) - length, format, arguments);
	va_end(arguments);
}

static struct figure percent(double share)
{
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), share < 0.095 ? "%.2g%%" : "%.0f%%",
		 100 * share);
	return figure;
}

static struct figure factor(const struct finding *finding)
{
	double ratio = finding->slow_ns / fmax(finding->usual_ns, 1);
	struct figure figure;

	snprintf(figure.text, sizeof(figure.text), "%.*fx", ratio < 9.95, ratio);
	return figure;
}

static void add_place(struct wording *wording, const struct finding *finding)
{
	char host[256], escaped[TEXT_ESCAPED_SIZE(sizeof(host))];

	snprintf(host, sizeof(host), "%s", finding->host ?: "");
	if (finding->tid)
		add(wording, " in thread %u", finding->tid);
	if (finding->rank != RUN_UNKNOWN)
		add(wording, " %s rank %d", finding->tid ? "of" : "in", finding->rank);
	if (finding->cpu != RUN_UNKNOWN)
		add(wording, " on CPU %d", finding->cpu);
	if (*host)
		add(wording, " %s %s", finding->cpu != RUN_UNKNOWN ? "of" : "on",
		    text_escape(escaped, host));
}

static void add_symptom(struct wording *wording, const struct finding *finding,
			const struct run_region *region)
{
	switch (finding->pattern) {
	case PATTERN_SLOW_CALLS:
		add(wording, "%s of `%s` calls are %s slower",
		    percent(finding->nr_calls / (double)region->lengths_ns.count).text,
		    region->name, factor(finding).text);
		break;
	case PATTERN_EVERY_CALL:
		add(wording, "Even a typical `%s` call loses %s of its time to %s", region->name,
		    percent(1 - finding->usual_ns / finding->slow_ns).text,
		    cause_words(finding->cause));
		break;
	case PATTERN_WARM_UP:
		add(wording, "`%s` warms up: its first %s calls are %s slower", region->name,
		    figure_count(finding->nr_calls).text, factor(finding).text);
		break;
	case PATTERN_DRIFT:
		add(wording, "`%s` drifts: its calls get steadily %s, from %s to %s", region->name,
		    finding->slow_ns > finding->usual_ns ? "slower" : "faster",
		    figure_time(finding->usual_ns).text, figure_time(finding->slow_ns).text);
		break;
	case PATTERN_MODES:
		add(wording, "`%s` has %zu modes:", region->name, finding->nr_modes);
		for (size_t i = 0; i < finding->nr_modes; i++)
			add(wording, "%s %s%s near %s", i ? "," : "",
			    percent(finding->modes[i].share).text, i ? "" : " of its calls are",
			    figure_time(finding->modes[i].ns).text);
		break;
	default:
		add(wording, "`%s` is %s slower", region->name, factor(finding).text);
		add_place(wording, finding);
		add(wording, " than elsewhere");
		if (finding->nr_others)
			add(wording, ", and slow in %zu more place%s", finding->nr_others,
			    finding->nr_others > 1 ? "s" : "");
	}
}

struct wording finding_words(const struct run *run, const struct finding *finding)
{
	const struct run_region *region = &run->regions.items[finding->region];
	bool has_cause = finding->cause != CAUSE_UNEXPLAINED ||
			 finding->pattern == PATTERN_SLOW_CALLS;
	struct wording wording = { .advice = has_cause ? causes[finding->cause].advice :
							 pattern_advice[finding->pattern] };

	add_symptom(&wording, finding, region);
	if (has_cause && finding->pattern != PATTERN_EVERY_CALL)
		add(&wording, "; %s of that is %s", percent(finding->share).text,
		    cause_words(finding->cause));
	if (finding->pattern == PATTERN_SLOW_CALLS)
		add_place(&wording, finding);
	if (finding->period_ns)
		add(&wording, ", every %s", figure_time(finding->period_ns).text);
	add(&wording, ".");

	snprintf(wording.evidence, sizeof(wording.evidence),
		 "%s of %s calls %s %s %s %s, which costs %s, or %s of the region's time.",
		 figure_count(finding->nr_calls).text,
		 figure_count((double)region->lengths_ns.count).text,
		 finding->pattern == PATTERN_DRIFT ? "end at" : "take",
		 figure_time(finding->slow_ns).text,
		 finding->pattern == PATTERN_DRIFT ? "after a start at" : "in place of",
		 figure_time(finding->usual_ns).text, figure_time(finding->lost_ns).text,
		 percent(finding->lost_ns / region->distribution.mean /
			 (double)region->lengths_ns.count)
			 .text);
	return wording;
}

const char *findings_blind_spot(const struct run *run)
{
	const char *noise = json_get_text(json_object_get(run->manifest, "sources"), "noise", "");

	if (!strcmp(noise, "module"))
		return NULL;
	if (!strcmp(noise, "perf"))
		return "The module would add the time of interrupts and of page faults in each call, and changes of frequency; here these may be part of what is unexplained.";
	return "This run does not tell what hit each call. Under perfvar run, the module would add the time of interrupts, preemption, blocking and page faults.";
}

void findings_print(const struct run *run, const struct diagnosis *diagnosis)
{
	puts("\nFindings");
	array_for_each(finding, &diagnosis->findings) {
		struct wording wording = finding_words(run, finding);

		layout_paragraph(wording.summary,
				 printf("  %td. ", finding - diagnosis->findings.items + 1),
				 INDENT);
		layout_paragraph(wording.evidence, printf("%*s", INDENT, ""), INDENT);
		layout_paragraph(wording.advice, printf("%*sTry: ", INDENT, ""), INDENT);
	}
	if (!diagnosis->findings.count)
		puts("  " FINDINGS_NONE);
	if (findings_blind_spot(run))
		layout_paragraph(findings_blind_spot(run), printf("  "), 2);
}

static json_t *modes_to_json(const struct finding *finding)
{
	json_t *modes = json_array();

	for (size_t i = 0; i < finding->nr_modes; i++)
		json_array_append_new(modes, json_pack("{s:o, s:f}", "ns",
						       json_u64(llround(finding->modes[i].ns)),
						       "share", finding->modes[i].share));
	return modes;
}

json_t *findings_to_json(const struct run *run, const struct diagnosis *diagnosis)
{
	json_t *list = json_array();

	array_for_each(finding, &diagnosis->findings) {
		struct wording wording = finding_words(run, finding);
		json_t *row = json_object();

		json_put(row, "region", json_text(run->regions.items[finding->region].name));
		json_put(row, "cause", json_string(finding_cause_name(finding)));
		json_put(row, "share", json_real_or_null(finding->share));
		json_put(row, "pattern", json_string(pattern_name(finding->pattern)));
		json_put(row, "calls", json_u64(llround(finding->nr_calls)));
		json_put(row, "slow_ns", json_u64(llround(finding->slow_ns)));
		json_put(row, "usual_ns", json_u64(llround(fmax(finding->usual_ns, 0))));
		json_put(row, "lost_ns", json_u64(llround(finding->lost_ns)));
		json_put(row, "period_ns",
			 json_u64_if(finding->period_ns, llround(finding->period_ns)));
		json_put(row, "host", json_text(finding->host));
		json_put(row, "rank", json_u64_if(finding->rank != RUN_UNKNOWN, finding->rank));
		json_put(row, "tid", json_u64_if(finding->tid, finding->tid));
		json_put(row, "cpu", json_u64_if(finding->cpu != RUN_UNKNOWN, finding->cpu));
		json_put(row, "modes", modes_to_json(finding));
		json_put(row, "summary", json_text(wording.summary));
		json_put(row, "evidence", json_text(wording.evidence));
		json_put(row, "advice", json_text(wording.advice));
		json_array_append_new(list, row);
	}
	return list;
}
