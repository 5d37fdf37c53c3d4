// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts the numbers of a finding into sentences. */

#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "report/render/number_text.h"
#include "report/sections/advice.h"
#include "report/sections/finding_words.h"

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
	size_t length = strlen(wording->headline);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(wording->headline + length, sizeof(wording->headline) - length, format,
		  arguments);
	va_end(arguments);
}

static void add_name(struct wording *wording, const struct region_summary *region)
{
	wording->name_at = strlen(wording->headline) + 1;
	wording->name_length = strnlen(region->label, sizeof(wording->headline) / 2);
	add(wording, "`%.*s`", (int)wording->name_length, region->label);
}

static struct number_text percent(double share)
{
	struct number_text number;

	snprintf(number.text, sizeof(number.text), share < 0.095 ? "%.2g%%" : "%.0f%%",
		 100 * share);
	return number;
}

static struct number_text factor(const struct finding *finding)
{
	double ratio = finding->slow_ns / fmax(finding->usual_ns, 1);
	struct number_text number;

	snprintf(number.text, sizeof(number.text), "%.*fx", ratio < 9.95, ratio);
	return number;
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
			const struct region_summary *region)
{
	switch (finding->pattern) {
	case PATTERN_SLOW_CALLS:
		add(wording, "%s of ",
		    percent(finding->nr_calls / (double)region_recorded(region)).text);
		add_name(wording, region);
		add(wording, " calls are %s slower", factor(finding).text);
		break;
	case PATTERN_EVERY_CALL:
		add(wording, "Even a typical ");
		add_name(wording, region);
		add(wording, " call loses %s%s of its time to %s",
		    finding->is_estimate ? "an estimated " : "",
		    percent(1 - finding->usual_ns / finding->slow_ns).text,
		    cause_words(finding->cause));
		break;
	case PATTERN_WARM_UP:
		add_name(wording, region);
		add(wording, " warms up: its first %s calls are %s slower",
		    format_count(finding->nr_calls).text, factor(finding).text);
		break;
	case PATTERN_DRIFT:
		add_name(wording, region);
		add(wording, " drifts: its calls get steadily %s, from %s to %s",
		    finding->slow_ns > finding->usual_ns ? "slower" : "faster",
		    format_time(finding->usual_ns).text, format_time(finding->slow_ns).text);
		break;
	case PATTERN_MODES:
		add_name(wording, region);
		add(wording, " has %zu modes:", finding->nr_modes);
		for (size_t i = 0; i < finding->nr_modes; i++)
			add(wording, "%s %s%s near %s", i ? "," : "",
			    percent(finding->modes[i].share).text, i ? "" : " of its calls are",
			    format_time(finding->modes[i].ns).text);
		break;
	default:
		add_name(wording, region);
		add(wording, " is %s slower", factor(finding).text);
		add_place(wording, finding);
		add(wording, " than elsewhere");
		if (finding->nr_others)
			add(wording, ", and slow in %zu more place%s", finding->nr_others,
			    finding->nr_others > 1 ? "s" : "");
	}
}

static void add_evidence(struct wording *wording, const struct summary *summary,
			 const struct finding *finding)
{
	const struct region_summary *region = &summary->regions.items[finding->region];
	bool is_drift = finding->pattern == PATTERN_DRIFT;
	double recorded = (double)region_recorded(region);
	char basis[128] = "";

	if (finding->is_estimate)
		snprintf(basis, sizeof(basis), " This is an estimate, at %s a fault.",
			 format_time(summary->usage.fault_ns).text);
	snprintf(
		wording->evidence, sizeof(wording->evidence),
		"%s of %s calls %s %s %s %s, which costs %s: %s of the run, and %s of the region's time.%s",
		format_count(finding->nr_calls).text, format_count(recorded).text,
		is_drift ? "end at" : "take", format_time(finding->slow_ns).text,
		is_drift ? "after a start at" : "in place of", format_time(finding->usual_ns).text,
		format_time(finding->lost_ns).text, percent(finding->run_share).text,
		percent(finding->lost_ns / region->distribution.mean / recorded).text, basis);
}

static void word_region(struct wording *wording, const struct summary *summary,
			const struct finding *finding)
{
	bool has_cause = finding->cause != CAUSE_UNEXPLAINED ||
			 finding->pattern == PATTERN_SLOW_CALLS;

	add_symptom(wording, finding, &summary->regions.items[finding->region]);
	if (has_cause && finding->pattern != PATTERN_EVERY_CALL)
		add(wording, "; %s of that is %s", percent(finding->share).text,
		    cause_words(finding->cause));
	if (finding->is_by_perfvar)
		add(wording, " by perfvar itself");
	if (finding->pattern == PATTERN_SLOW_CALLS)
		add_place(wording, finding);
	if (finding->period_ns)
		add(wording, ", every %s", format_time(finding->period_ns).text);
	add(wording, ".");
	add_evidence(wording, summary, finding);
}

static void word_whole_run(struct wording *wording, const struct summary *summary,
			   const struct finding *finding)
{
	add(wording, "The program loses an estimated %s of the run to page faults.",
	    percent(finding->run_share).text);
	snprintf(
		wording->evidence, sizeof(wording->evidence),
		"It has %s more faults than pages in memory, so it keeps giving memory back and touching it again. At an estimated %s each they cost %s, of %s of system time.",
		format_count(finding->lost_ns / summary->usage.fault_ns).text,
		format_time(summary->usage.fault_ns).text, format_time(finding->lost_ns).text,
		format_time((double)summary->usage.system_ns).text);
}

struct wording finding_words(const struct summary *summary, const struct finding *finding)
{
	struct wording wording = { 0 };

	if (finding_has_region(finding))
		word_region(&wording, summary, finding);
	else
		word_whole_run(&wording, summary, finding);
	advice_write(wording.advice, sizeof(wording.advice), summary, finding);
	return wording;
}
