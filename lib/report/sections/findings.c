// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/json.h"
#include "base/text.h"
#include "report/render/text_table.h"
#include "report/sections/advice.h"
#include "report/sections/findings.h"

#define INDENT 5

const char *cause_words(enum cause cause)
{
	static const char *const words[NR_CAUSES] = {
		[PERFVAR_NOISE_IRQ] = "interrupts",
		[PERFVAR_NOISE_SOFTIRQ] = "soft interrupts",
		[PERFVAR_NOISE_NMI] = "non-maskable interrupts",
		[PERFVAR_NOISE_PREEMPTED] = "preemption",
		[PERFVAR_NOISE_BLOCKED] = "blocking",
		[PERFVAR_NOISE_PAGE_FAULT] = "page faults",
		[PERFVAR_NOISE_MIGRATION] = "migration between CPUs",
		[PERFVAR_NOISE_FREQUENCY] = "the CPU's frequency",
		[CAUSE_TIMER_NOISE] = "timer noise",
		[CAUSE_INSTRUCTIONS] = "more instructions",
		[CAUSE_CACHE_MISSES] = "cache misses",
		[CAUSE_UNEXPLAINED] = "unexplained",
	};

	return words[cause];
}

static __printf(2, 3) void add(struct wording *wording, const char *format, ...)
{
	size_t length = strlen(wording->summary);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(wording->summary + length, sizeof(wording->summary) - length, format, arguments);
	va_end(arguments);
}

static struct number_text percent(double share)
{
	struct number_text figure;

	snprintf(figure.text, sizeof(figure.text), share < 0.095 ? "%.2g%%" : "%.0f%%",
		 100 * share);
	return figure;
}

static struct number_text factor(const struct finding *finding)
{
	double ratio = finding->slow_ns / fmax(finding->usual_ns, 1);
	struct number_text figure;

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
		add(wording, "Even a typical `%s` call loses %s%s of its time to %s", region->name,
		    finding->is_estimate ? "an estimated " : "",
		    percent(1 - finding->usual_ns / finding->slow_ns).text,
		    cause_words(finding->cause));
		break;
	case PATTERN_WARM_UP:
		add(wording, "`%s` warms up: its first %s calls are %s slower", region->name,
		    format_count(finding->nr_calls).text, factor(finding).text);
		break;
	case PATTERN_DRIFT:
		add(wording, "`%s` drifts: its calls get steadily %s, from %s to %s", region->name,
		    finding->slow_ns > finding->usual_ns ? "slower" : "faster",
		    format_time(finding->usual_ns).text, format_time(finding->slow_ns).text);
		break;
	case PATTERN_MODES:
		add(wording, "`%s` has %zu modes:", region->name, finding->nr_modes);
		for (size_t i = 0; i < finding->nr_modes; i++)
			add(wording, "%s %s%s near %s", i ? "," : "",
			    percent(finding->modes[i].share).text, i ? "" : " of its calls are",
			    format_time(finding->modes[i].ns).text);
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

static void add_evidence(struct wording *wording, const struct run *run,
			 const struct finding *finding)
{
	const struct run_region *region = &run->regions.items[finding->region];
	bool is_drift = finding->pattern == PATTERN_DRIFT;
	double recorded = (double)region->lengths_ns.count;
	char basis[128] = "";

	if (finding->is_estimate)
		snprintf(basis, sizeof(basis), " This is an estimate, at %s a fault.",
			 format_time(run->usage.fault_ns).text);
	snprintf(
		wording->evidence, sizeof(wording->evidence),
		"%s of %s calls %s %s %s %s, which costs %s: %s of the run, and %s of the region's time.%s",
		format_count(finding->nr_calls).text, format_count(recorded).text,
		is_drift ? "end at" : "take", format_time(finding->slow_ns).text,
		is_drift ? "after a start at" : "in place of", format_time(finding->usual_ns).text,
		format_time(finding->lost_ns).text, percent(finding->run_share).text,
		percent(finding->lost_ns / region->distribution.mean / recorded).text, basis);
}

static void word_region(struct wording *wording, const struct run *run,
			const struct finding *finding)
{
	bool has_cause = finding->cause != CAUSE_UNEXPLAINED ||
			 finding->pattern == PATTERN_SLOW_CALLS;

	add_symptom(wording, finding, &run->regions.items[finding->region]);
	if (has_cause && finding->pattern != PATTERN_EVERY_CALL)
		add(wording, "; %s of that is %s", percent(finding->share).text,
		    cause_words(finding->cause));
	if (finding->is_our_doing)
		add(wording, " by perfvar itself");
	if (finding->pattern == PATTERN_SLOW_CALLS)
		add_place(wording, finding);
	if (finding->period_ns)
		add(wording, ", every %s", format_time(finding->period_ns).text);
	add(wording, ".");
	add_evidence(wording, run, finding);
}

static void word_whole_run(struct wording *wording, const struct run *run,
			   const struct finding *finding)
{
	add(wording, "The program loses an estimated %s of the run to page faults.",
	    percent(finding->run_share).text);
	snprintf(
		wording->evidence, sizeof(wording->evidence),
		"It has %s more faults than pages in memory, so it keeps giving memory back and touching it again. At an estimated %s each they cost %s, of %s of system time.",
		format_count(finding->lost_ns / run->usage.fault_ns).text,
		format_time(run->usage.fault_ns).text, format_time(finding->lost_ns).text,
		format_time((double)run->usage.system_ns).text);
}

struct wording finding_words(const struct run *run, const struct finding *finding)
{
	struct wording wording = { 0 };

	if (finding_has_region(finding))
		word_region(&wording, run, finding);
	else
		word_whole_run(&wording, run, finding);
	advice_write(wording.advice, sizeof(wording.advice), run, finding);
	return wording;
}

const char *findings_blind_spot(const struct run *run)
{
	const char *noise = json_get_text(json_object_get(run->manifest, "sources"), "noise", "");

	if (!strcmp(noise, "module") || !run->regions.count)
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

		text_paragraph(stdout, wording.summary,
			       printf("  %td. ", finding - diagnosis->findings.items + 1), INDENT);
		text_paragraph(stdout, wording.evidence, printf("%*s", INDENT, ""), INDENT);
		text_paragraph(stdout, wording.advice, printf("%*sTry: ", INDENT, ""), INDENT);
	}
	if (!diagnosis->findings.count)
		puts("  " FINDINGS_NONE);
	if (findings_blind_spot(run))
		text_paragraph(stdout, findings_blind_spot(run), printf("  "), 2);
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

		json_put(row, "region",
			 json_text(finding_has_region(finding) ?
					   run->regions.items[finding->region].name :
					   NULL));
		json_put(row, "cause", json_string(finding_cause_name(finding)));
		json_put(row, "share", json_real_or_null(finding->share));
		json_put(row, "pattern", json_string(pattern_name(finding->pattern)));
		json_put(row, "calls", json_u64(llround(finding->nr_calls)));
		json_put(row, "slow_ns", json_u64(llround(finding->slow_ns)));
		json_put(row, "usual_ns", json_u64(llround(fmax(finding->usual_ns, 0))));
		json_put(row, "lost_ns", json_u64(llround(finding->lost_ns)));
		json_put(row, "run_share", json_real_or_null(finding->run_share));
		json_put(row, "estimated", json_boolean(finding->is_estimate));
		json_put(row, "by_perfvar", json_boolean(finding->is_our_doing));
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
