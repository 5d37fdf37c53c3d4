// SPDX-License-Identifier: GPL-2.0-or-later
/* Puts the numbers of a finding into sentences. */

#include <math.h>
#include <stdio.h>

#include "base/text.h"
#include "report/render/number_text.h"
#include "report/sections/advice.h"
#include "report/sections/culprit_words.h"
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
		[CAUSE_INSTRUCTIONS] = "extra instructions",
		[CAUSE_CACHE_MISSES] = "cache misses",
		[CAUSE_UNEXPLAINED] = "unexplained",
	};

	return words[cause];
}

#define add(wording, ...) append_text((wording)->headline, sizeof((wording)->headline), __VA_ARGS__)
#define add_detail(wording, ...) \
	append_text((wording)->evidence, sizeof((wording)->evidence), __VA_ARGS__)

/* A headline names its culprit if that has this share of the loss. */
#define MAIN_CULPRIT_SHARE 0.6

static void add_name(struct wording *wording, const struct region_summary *region)
{
	wording->name_at = strlen(wording->headline) + 1;
	wording->name_length = strnlen(region->label, sizeof(wording->headline) / 2);
	add(wording, "`%.*s`", (int)wording->name_length, region->label);
}

/* Returns "20th" and the like. */
static struct number_text ordinal(uint32_t number)
{
	static const char *const suffixes[10] = { [1] = "st", [2] = "nd", [3] = "rd" };
	struct number_text text;

	snprintf(text.text, sizeof(text.text), "%u%s", number,
		 (number / 10 % 10 == 1 ? NULL : suffixes[number % 10]) ?: "th");
	return text;
}

static struct number_text factor(const struct finding *finding)
{
	double ratio = finding->slow_ns / fmax(finding->usual_ns, 1);
	struct number_text number;

	snprintf(number.text, sizeof(number.text), "%.*f", ratio < 9.95, ratio);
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
		add(wording, "%s of the calls of ",
		    format_percent(finding->nr_calls / (double)region_recorded(region)).text);
		add_name(wording, region);
		add(wording, " take %s times as long as usual", factor(finding).text);
		break;
	case PATTERN_EVERY_CALL:
		add(wording, "Even a typical call of ");
		add_name(wording, region);
		add(wording, " loses %s%s of its time to %s",
		    finding->is_estimate ? "an estimated " : "",
		    format_percent(1 - finding->usual_ns / finding->slow_ns).text,
		    cause_words(finding->cause));
		break;
	case PATTERN_WARM_UP:
		add_name(wording, region);
		add(wording, " warms up: its first %s calls take %s times as long as later ones",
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
			add(wording, "%s%s %s%s take about %s", i ? "," : "",
			    i + 1 == finding->nr_modes ? " and" : "",
			    format_percent(finding->modes[i].share).text, i ? "" : " of its calls",
			    format_time(finding->modes[i].ns).text);
		break;
	default:
		add_name(wording, region);
		add(wording, " takes %s times as long", factor(finding).text);
		add_place(wording, finding);
		add(wording, " as elsewhere");
		if (finding->nr_others)
			add(wording, ", and is slow in %zu more place%s", finding->nr_others,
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
		snprintf(basis, sizeof(basis), " This estimate assumes %s for each fault.",
			 format_time(summary->usage.fault_ns).text);
	add_detail(
		wording,
		" %s of %s calls %s %s %s %s. That costs %s in all, which is %s of the run and %s of the region's time.%s",
		format_count(finding->nr_calls).text, format_count(recorded).text,
		is_drift ? "end at" : "take", format_time(finding->slow_ns).text,
		is_drift ? "after starting at" : "instead of", format_time(finding->usual_ns).text,
		format_time(finding->lost_ns).text, format_percent(finding->run_share).text,
		format_percent(finding->lost_ns / region->distribution.mean / recorded).text,
		basis);
}

/* Returns the words that go before a cause, as in "is due to blocking" or "is unexplained". */
static const char *due_to(enum cause cause)
{
	return cause == CAUSE_UNEXPLAINED ? "" : "due to ";
}

static void add_where_and_when(struct wording *wording, const struct finding *finding)
{
	bool has_place = finding->pattern == PATTERN_SLOW_CALLS &&
			 (finding->tid || finding->rank != RUN_UNKNOWN ||
			  finding->cpu != RUN_UNKNOWN || (finding->host && *finding->host));

	if (!has_place && !finding->period_calls && !finding->period_ns)
		return;
	add(wording, " The slow calls occur");
	if (has_place)
		add_place(wording, finding);
	if (finding->period_calls)
		add(wording, "%s at every %s call", has_place ? "," : "",
		    ordinal(finding->period_calls).text);
	else if (finding->period_ns)
		add(wording, "%s every %s", has_place ? "," : "",
		    format_time(finding->period_ns).text);
	add(wording, ".");
}

static void word_region(struct wording *wording, const struct summary *summary,
			const struct finding *finding)
{
	bool has_cause = finding->cause != CAUSE_UNEXPLAINED ||
			 (finding->pattern == PATTERN_SLOW_CALLS && !finding->culprits.count);

	add_symptom(wording, finding, &summary->regions.items[finding->region]);
	if (has_cause && finding->pattern != PATTERN_EVERY_CALL)
		add(wording, "; %s of the extra time is %s%s", format_percent(finding->share).text,
		    due_to(finding->cause), cause_words(finding->cause));
	if (finding->is_by_perfvar)
		add(wording, " by perfvar itself");
	add(wording, ".");
	add_where_and_when(wording, finding);
	append_culprits(wording->evidence, sizeof(wording->evidence), finding, NULL);
	add_evidence(wording, summary, finding);
}

/* Returns the culprit that has taken most of the time from outside the program, or null. */
static const struct culprit *main_intruder(const struct finding *finding)
{
	const struct culprit *root = culprits_root(&finding->culprits);

	return root && root->share >= MAIN_CULPRIT_SHARE && root->kind != CULPRIT_FUNCTION &&
			       root->kind != CULPRIT_WAIT && !finding->period_calls ?
		       root :
		       NULL;
}

static bool has_several_hosts(const struct diagnosis *diagnosis, const struct summary *summary)
{
	for (size_t i = 0; i < summary->run.ranks.count; i++)
		if (diagnosis->hosts[i])
			return true;
	return false;
}

static void word_steps(struct wording *wording, const struct summary *summary,
		       const struct diagnosis *diagnosis, const struct finding *finding)
{
	const struct culprit *intruder = main_intruder(finding);
	bool is_one = finding->nr_occurrences < 1.5;

	if (finding->period_calls)
		add(wording, "Every %s step", ordinal(finding->period_calls).text);
	else
		add(wording, "%s step%s", format_count(fmax(finding->nr_occurrences, 1)).text,
		    is_one ? "" : "s");
	if (intruder) {
		add(wording, " lost %s%s%s to %s",
		    format_time(finding->slow_ns - finding->usual_ns).text, is_one ? "" : " each",
		    intruder->is_certain ? "" : ", probably", culprit_phrase(intruder).text);
	} else {
		add(wording, " take%s %s instead of %s", is_one || finding->period_calls ? "s" : "",
		    format_time(finding->slow_ns).text, format_time(finding->usual_ns).text);
		if (finding->rank != RUN_UNKNOWN || finding->cpu != RUN_UNKNOWN ||
		    has_several_hosts(diagnosis, summary))
			add_place(wording, finding);
	}
	add(wording, ", which costs %s of the run.", format_percent(finding->run_share).text);

	append_culprits(wording->evidence, sizeof(wording->evidence), finding, intruder);
	if (finding->cause != CAUSE_UNEXPLAINED &&
	    (!finding->culprits.count || finding->cause > (enum cause)PERFVAR_NOISE_BLOCKED))
		add_detail(wording, " %s of the extra time is due to %s.",
			   format_percent(finding->share).text, cause_words(finding->cause));
	if (finding->period_ns && !finding->period_calls)
		add_detail(wording, " This happens every %s.",
			   format_time(finding->period_ns).text);
	if (!*wording->evidence && intruder)
		add_detail(wording, " A typical step takes %s.",
			   format_time(finding->usual_ns).text);
	if (!*wording->evidence)
		add_detail(wording, " Nothing that was recorded tells why.");
}

static void word_every_step(struct wording *wording, const struct finding *finding)
{
	const struct culprit *intruder = main_intruder(finding);

	add(wording, "Even a typical step loses %s%s to %s, which costs %s of the run.",
	    format_time(finding->slow_ns - finding->usual_ns).text,
	    intruder->is_certain ? "" : ", probably", culprit_phrase(intruder).text,
	    format_percent(finding->run_share).text);
	append_culprits(wording->evidence, sizeof(wording->evidence), finding, intruder);
	add_detail(wording, " It takes %s instead of %s.", format_time(finding->slow_ns).text,
		   format_time(finding->usual_ns).text);
}

static void word_whole_run(struct wording *wording, const struct summary *summary,
			   const struct finding *finding)
{
	add(wording, "The program loses an estimated %s of the run to page faults.",
	    format_percent(finding->run_share).text);
	add_detail(
		wording,
		" It had %s more faults than it had pages in memory, so it keeps giving memory back and touching it again. At an estimated %s each, those faults cost %s of its %s in the kernel.",
		format_count(finding->lost_ns / summary->usage.fault_ns).text,
		format_time(summary->usage.fault_ns).text, format_time(finding->lost_ns).text,
		format_time((double)summary->usage.system_ns).text);
}

struct wording finding_words(const struct summary *summary, const struct diagnosis *diagnosis,
			     const struct finding *finding)
{
	bool is_of_steps = region_is_step(diagnosis, finding->region);
	struct wording wording = { 0 };

	if (!finding_has_region(finding))
		word_whole_run(&wording, summary, finding);
	else if (finding->pattern == PATTERN_SLOW_CALLS && is_of_steps)
		word_steps(&wording, summary, diagnosis, finding);
	else if (finding->pattern == PATTERN_EVERY_CALL && is_of_steps && main_intruder(finding))
		word_every_step(&wording, finding);
	else
		word_region(&wording, summary, finding);
	/* Each sentence has been added with a space before it. */
	memmove(wording.evidence, wording.evidence + 1, strlen(wording.evidence));
	advice_write(wording.advice, sizeof(wording.advice), summary, finding);
	return wording;
}
