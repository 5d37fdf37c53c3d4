// SPDX-License-Identifier: GPL-2.0-or-later
/* Turns the matches of the patterns, and the statuses that the processes have left, into notes. */

#include <stdlib.h>

#include <perfvar.h>

#include "functions/suggestions.h"
#include "record/sources/adapters/function_notes.h"

/* A note names this many functions, and counts the others. */
#define MAX_NAMED 3
/* This many functions that only a wildcard has matched get a note of their own for a refusal. */
#define MAX_REFUSALS 5

struct name_list {
	char text[MAX_NAMED * (PERFVAR_MAX_NAME_LENGTH + 3) + 32];
	size_t length, count;
};

static void list_add(struct name_list *list, const char *name)
{
	size_t room = sizeof(list->text) - list->length;

	if (++list->count <= MAX_NAMED)
		list->length += snprintf(list->text + list->length, room, "%s%s",
					 list->length ? ", " : "", name);
	else
		snprintf(list->text + list->length, room, " and %zu more", list->count - MAX_NAMED);
}

static uint32_t events_of(const struct function_plans *plans, size_t index)
{
	return plans->statuses[index].events |
	       plans->statuses[plans->names.items[index].timed_as].events;
}

static const char *refusal_of(const struct function_plans *plans, size_t index)
{
	uint32_t events = plans->statuses[index].events;

	if (events & FUNCTION_READ_ONLY)
		return "a security policy, such as SELinux, keeps the program from changing its code";
	if (events & FUNCTION_NO_ROOM)
		return "there is no free memory within reach of a jump from it";
	if (events & FUNCTION_CODE_DIFFERS)
		return "its code differs from that in its file, perhaps by a debugger's breakpoint";
	return plans->names.items[index].refusal;
}

static void note_refusals(const struct function_plans *plans, struct notes *notes)
{
	struct name_list others = { 0 };
	size_t nr_told = 0;

	if (refusal_of(plans, 0))
		notes_add(notes, NOTE_ABSENT, "functions of libraries that are loaded later",
			  "perfvar cannot patch the loader's breakpoint function, since %s",
			  refusal_of(plans, 0));
	for (size_t i = 1; i < plans->names.count; i++) {
		const struct planned_name *name = &plans->names.items[i];
		const char *refusal = refusal_of(plans, i);
		bool is_partial = events_of(plans, i) & FUNCTION_PATCHED;

		if (refusal && !name->is_exact && nr_told++ >= MAX_REFUSALS)
			list_add(&others, name->name);
		else if (refusal)
			notes_add(notes, NOTE_ABSENT, name->name,
				  "%s%s%s cannot be timed, since %s",
				  is_partial ? "one of the functions of this name" :
					       "this function",
				  name->refused_in ? " in " : "", basename(name->refused_in ?: ""),
				  refusal);
		else if (name->is_exact && name->timed_as != i)
			notes_add(
				notes, NOTE_ABSENT, name->name,
				"this function has the same code as %s, and its calls are recorded under that name",
				plans->names.items[name->timed_as].name);
	}
	if (others.count)
		notes_add(notes, NOTE_ABSENT, "further functions",
			  "%s cannot be timed either; perfvar functions gives the reasons",
			  others.text);
}

static void note_pattern(const struct function_plans *plans, size_t index, const char *where,
			 struct notes *notes)
{
	const struct pattern *pattern = &plans->patterns->list.items[index];
	bool *is_seen = calloc(plans->names.count, sizeof(*is_seen));
	struct name_list uncalled = { 0 };
	struct error subject, advice;
	size_t nr_matches = 0;

	if (!is_seen)
		return;
	array_for_each(use, &plans->uses) {
		if (use->pattern != index || is_seen[use->name])
			continue;
		is_seen[use->name] = true;
		nr_matches++;
		if ((events_of(plans, use->name) & (FUNCTION_PATCHED | FUNCTION_CALLED)) ==
		    FUNCTION_PATCHED)
			list_add(&uncalled, plans->names.items[use->name].name);
	}
	free(is_seen);

	error_set(&subject, 0, "--%s '%s'", pattern->makes_steps ? "step" : "function",
		  pattern->text);
	if (!nr_matches) {
		suggestions_make(pattern, &plans->objects,
				 plans->is_program_stripped ? plans->program : NULL, &advice);
		notes_add(notes, NOTE_ABSENT, subject.text,
			  "no function of %s or its libraries matches; %s",
			  basename(plans->program), advice.text);
	} else if (uncalled.count) {
		notes_add(notes, NOTE_ABSENT, subject.text,
			  "%s %s never called%s, except perhaps where the compiler has inlined %s",
			  uncalled.text, uncalled.count > 1 ? "were" : "was", where,
			  uncalled.count > 1 ? "them" : "it");
	}
}

static bool has_event(const struct function_status *status, uint32_t event)
{
	return event ? status->events & event : status->nr_unfinished;
}

static void note_events(const struct function_plans *plans, struct notes *notes)
{
	static const struct {
		/* Zero stands for unfinished calls. */
		uint32_t event;
		const char *what, *why;
	} kinds[] = {
		{ FUNCTION_GIVEN_UP, "later calls of short functions",
		  "perfvar stopped timing these after 10,000 calls or more, since timing them would distort the run; fix: name a function exactly to keep all its calls" },
		{ FUNCTION_NO_REGION, "functions past the limit",
		  "these were not timed, since a process may have only 4096 regions; fix: use a narrower pattern" },
		{ FUNCTION_TOO_DEEP, "deeply nested calls",
		  "some calls of these were not timed, since a thread times at most 900 calls at once" },
		{ 0, "calls that did not return",
		  "some calls of these are not recorded, since exit(), longjmp() or a move to another thread ended them" },
	};

	for (size_t i = 0; i < ARRAY_SIZE(kinds); i++) {
		struct name_list list = { 0 };

		for (size_t name = 1; name < plans->names.count; name++)
			if (has_event(&plans->statuses[name], kinds[i].event))
				list_add(&list, plans->names.items[name].name);
		if (list.count)
			notes_add(notes, NOTE_ABSENT, kinds[i].what, "%s: %s", list.text,
				  kinds[i].why);
	}
}

void function_notes_add(const struct function_plans *plans, const char *where, struct notes *notes)
{
	if (!plans->objects.paths.count) {
		notes_add(
			notes, NOTE_ABSENT, "regions of functions",
			"no process loaded the library that times them; the command may clear its environment, or run the program in another network namespace; fix: put perfvar run directly before the program");
		return;
	}
	notes_add_all(notes, plans->failures);
	for (size_t i = 0; i < plans->patterns->list.count; i++)
		note_pattern(plans, i, where, notes);
	note_refusals(plans, notes);
	note_events(plans, notes);
}

json_t *function_notes_describe(const struct function_plans *plans)
{
	json_t *refused = json_array(), *given_up = json_array(), *unfinished = json_array();
	json_int_t nr_patched = 0, nr_called = 0;

	for (size_t i = 1; i < plans->names.count; i++) {
		const struct function_status *status = &plans->statuses[i];
		const char *name = plans->names.items[i].name, *refusal = refusal_of(plans, i);

		nr_patched += !!(events_of(plans, i) & FUNCTION_PATCHED);
		nr_called += !!(events_of(plans, i) & FUNCTION_CALLED);
		if (refusal)
			json_array_append_new(refused, json_pack("{s:o, s:s}", "name",
								 json_text(name), "why", refusal));
		if (status->events & FUNCTION_GIVEN_UP)
			json_array_append_new(given_up, json_text(name));
		if (status->nr_unfinished)
			json_array_append_new(unfinished,
					      json_pack("{s:o, s:o}", "name", json_text(name),
							"calls", json_u64(status->nr_unfinished)));
	}
	return json_pack("{s:o, s:I, s:I, s:o, s:o, s:o}", "matched",
			 json_u64(plans->names.count - 1), "patched", nr_patched, "called",
			 nr_called, "refused", refused, "given_up", given_up, "unfinished",
			 unfinished);
}
