// SPDX-License-Identifier: GPL-2.0-or-later
/* Says who a culprit is, and how sure that is. */

#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/text.h"
#include "report/sections/culprit_words.h"
#include "report/sections/sections.h"

#define add(phrase, ...) append_text((phrase)->text, sizeof((phrase)->text), __VA_ARGS__)

void append_text(char *buffer, size_t size, const char *format, ...)
{
	size_t length = strlen(buffer);
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(buffer + length, size - length, format, arguments);
	va_end(arguments);
}

struct number_text format_percent(double share)
{
	struct number_text number;

	snprintf(number.text, sizeof(number.text), share < 0.095 ? "%.2g%%" : "%.0f%%",
		 100 * share);
	return number;
}

static void add_task(struct phrase *phrase, const struct culprit *task)
{
	if (!strcmp(task->name, DELAY_HIDDEN_TASK))
		add(phrase, "%s", task->name);
	else if (task->is_in_job && task->rank != RUN_UNKNOWN && task->tid == task->pid)
		add(phrase, "rank %d of the same job (%s)", task->rank, task->name);
	else if (task->is_in_job && task->tid && task->tid != task->pid)
		add(phrase, "the job's own thread %s (tid %u)", task->name, task->tid);
	else if (task->pid)
		add(phrase, "the %s %s (pid %u)", task->is_in_job ? "job's own process" : "task",
		    task->name, task->pid);
	else
		add(phrase, "%stasks named %s", task->is_in_job ? "the job's own " : "",
		    task->name);
}

static void add_wait(struct phrase *phrase, const struct culprit *wait)
{
	add(phrase, "waiting in %s", wait->name);
	if (wait->detail)
		add(phrase, " on %s%s", *wait->detail == '/' ? "" : "a ", wait->detail);
	if (wait->waker && wait->pid)
		add(phrase, ", until woken by %s (%s %u)", wait->waker,
		    wait->tid == wait->pid ? "pid" : "tid", wait->tid);
	else if (wait->waker && !strstr(wait->name, "sleep"))
		add(phrase, ", until woken by %s%s",
		    strcmp(wait->waker, DELAY_HIDDEN_TASK) != 0 ? "the interrupt " : "",
		    wait->waker);
}

static void add_cpu(struct phrase *phrase, const struct culprit *culprit)
{
	char host[TEXT_ESCAPED_SIZE(HOST_NAME_MAX)];

	if (culprit->cpu != RUN_UNKNOWN)
		add(phrase, " on CPU %d", culprit->cpu);
	if (culprit->cpu != RUN_UNKNOWN && culprit->host)
		add(phrase, " of %s", text_escape(host, strndupa(culprit->host, HOST_NAME_MAX)));
}

struct phrase culprit_phrase(const struct culprit *culprit)
{
	struct phrase phrase = { "" };

	switch (culprit->kind) {
	case CULPRIT_TASK:
		add_task(&phrase, culprit);
		break;
	case CULPRIT_IRQ:
		add(&phrase, "the interrupt %s", culprit->name);
		if (culprit->detail)
			add(&phrase, " with its softirq %s", culprit->detail);
		break;
	case CULPRIT_CGROUP:
		add(&phrase, "the CPU quota of the cgroup %s", culprit->name);
		if (culprit->detail)
			add(&phrase, ", which allows %s", culprit->detail);
		break;
	case CULPRIT_HYPERVISOR:
		add(&phrase, "the hypervisor's steal time");
		break;
	case CULPRIT_WAIT:
		add_wait(&phrase, culprit);
		break;
	case CULPRIT_PARTNER:
		add(&phrase, "waiting for %s", culprit->name);
		break;
	case CULPRIT_FUNCTION:
		add(&phrase, "%s", culprit->name);
		break;
	case CULPRIT_PERFVAR:
		add(&phrase, "perfvar itself");
	}
	add_cpu(&phrase, culprit);
	return phrase;
}

static void append_partner(char *buffer, size_t size, const struct finding *finding,
			   const struct culprit *partner)
{
	const char *name = finding->waiters.name;
	const struct culprit *first = culprits_find(&finding->culprits, CULPRIT_PARTNER);

	if (partner != first)
		return;
	if (name)
		append_text(buffer, size, " %c%s", *name == 'r' ? 'R' : 'T', name + 1);
	else
		append_text(buffer, size, " The other %s",
			    partner->rank != RUN_UNKNOWN ? "ranks" : "threads");
	append_text(buffer, size, " %swaited for ", partner->is_certain ? "" : "probably ");
	for (const struct culprit *at = first;
	     at < finding->culprits.items + finding->culprits.count; at++)
		if (at->kind == CULPRIT_PARTNER)
			append_text(buffer, size, "%s%s", at == first ? "" : " or ", at->name);
	if (partner->detail)
		append_text(buffer, size, " in %s", partner->detail);
	append_text(buffer, size, ".");
}

void append_culprits(char *buffer, size_t size, const struct finding *finding,
		     const struct culprit *told)
{
	const struct culprit *first = finding->culprits.items,
			     *end = first + finding->culprits.count;
	const char *what = finding->pattern == PATTERN_EVERY_CALL ? "that" : "the extra time";

	for (const struct culprit *at = first; at < end; at++) {
		bool is_place = at->kind == CULPRIT_FUNCTION || at->kind == CULPRIT_WAIT;

		if (at == told || at->kind == CULPRIT_PARTNER)
			continue;
		append_text(buffer, size, " %s of %s %s%s %s.", format_percent(at->share).text,
			    what,
			    at->is_certain ? (is_place ? "is" : "goes") :
					     (is_place ? "is probably" : "probably goes"),
			    at->kind == CULPRIT_WAIT ? " spent" :
			    is_place		     ? " in" :
						       " to",
			    culprit_phrase(at).text);
		what = "it";
	}
	for (const struct culprit *at = first; at < end; at++)
		if (at->kind == CULPRIT_PARTNER)
			append_partner(buffer, size, finding, at);
	if (finding->is_spread && first == end)
		append_text(buffer, size,
			    " No function stands out, since all are slower by a similar factor.");
}

static struct value value_of_id(uint32_t id)
{
	return value_if(id, value_whole(id, UNIT_PLAIN));
}

void write_culprit(struct document *document, const struct culprit *culprit)
{
	document_member(document, "kind", value_text(culprit_kind_name(culprit->kind)));
	document_member(document, "name", value_text(culprit->name));
	document_member(document, "share", value_real(culprit->share, UNIT_SHARE));
	document_member(document, "certain", value_truth(culprit->is_certain));
	document_member(document, "pid", value_of_id(culprit->pid));
	document_member(document, "tid", value_of_id(culprit->tid));
	document_member(document, "rank", value_of_rank(culprit->rank));
	document_member(document, "host", value_text(culprit->host));
	document_member(document, "cpu",
			value_if(culprit->cpu != RUN_UNKNOWN,
				 value_whole(culprit->cpu, UNIT_PLAIN)));
	document_member(document, "detail", value_text(culprit->detail));
	document_member(document, "waker", value_text(culprit->waker));
}
