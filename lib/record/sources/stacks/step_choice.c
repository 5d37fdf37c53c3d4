// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Sets the functions at which the step is timed. The ranks of a job must time the same ones, or
 * their steps could not be compared. So the first rank to find a step publishes its choice in the
 * run folder, as the text of a symbolic link, and the others follow that from then on.
 */

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "record/sources/stacks/stacks.h"
#include "symbols/function_name.h"

/* To spare a parallel file system, the link is read less often the longer it has not changed. */
#define AGE_PER_PAUSE 4
#define MAX_PAUSE_NS (10 * NS_PER_S)

struct function_search {
	struct stacks *stacks;
	const struct pattern *pattern;
	/* The first two functions that match. */
	struct code_function *found[2];
};

static int folder_fd(const struct stacks *stacks)
{
	return stacks->source->sampler->folder->fd;
}

static void set_timed(struct stacks *stacks, struct code_function *first,
		      struct code_function *second)
{
	stacks->timed[0] = first;
	stacks->timed[1] = second;
	stacks->choice_serial++;
}

/* Each function is given as a pattern, and a slash, which no file's name has, follows it. */
static bool publish(struct stacks *stacks)
{
	struct step_choice *choice = &stacks->choice;
	size_t length = 0;

	for (size_t i = 0; i < STEPS_MAX_TIMED && stacks->timed[i]; i++) {
		const struct code_function *function = stacks->timed[i];

		length += snprintf(choice->text + length, sizeof(choice->text) - length,
				   "%.200s+0x%" PRIx64 "/", function->object->name,
				   function->address - function->object->code.base);
	}
	if (!choice->leads)
		return !symlinkat(choice->text, folder_fd(stacks), STEP_CHOICE_FILE);
	if (!symlinkat(choice->text, folder_fd(stacks), STEP_CHOICE_FILE ".next"))
		renameat(folder_fd(stacks), STEP_CHOICE_FILE ".next", folder_fd(stacks),
			 STEP_CHOICE_FILE);
	return true;
}

void steps_choose(struct stacks *stacks, struct code_function *first, struct code_function *second)
{
	struct step_choice *choice = &stacks->choice;

	set_timed(stacks, first, second);
	if (!stacks->source->sampler->target->is_rank)
		return;
	choice->leads = publish(stacks);
	if (!choice->leads) {
		*choice->text = '\0';
		choice->next_read_ns = 0;
	}
}

void steps_withdraw_choice(const struct stacks *stacks)
{
	if (stacks->choice.leads)
		unlinkat(folder_fd(stacks), STEP_CHOICE_FILE, 0);
}

static bool may_have_match(const char *path, const void *search)
{
	return pattern_takes_object(((const struct function_search *)search)->pattern,
				    (struct object_names){ path, path });
}

static void add_match(struct function_search *search, struct code_object *object, uint64_t address)
{
	struct code_function *function = code_objects_function_at(&search->stacks->objects, object,
								  address);

	if (function && function->address == address && function != search->found[0])
		search->found[!!search->found[0]] = function;
}

static void find_matches(struct code_object *object, uint64_t bias, void *data)
{
	struct function_search *search = data;
	const struct pattern *pattern = search->pattern;
	struct function_name name;

	if (!pattern->glob) {
		add_match(search, object, object->code.base + pattern->offset);
		return;
	}
	array_for_each(symbol, &object->symbols) {
		if (symbol->is_indirect || !pattern_may_match(pattern, symbol->name) ||
		    function_name_is_cold_part(symbol->name) ||
		    !function_name_of(&name, symbol->name, object->has_fortran))
			continue;
		if (pattern_match(pattern, name.text, name.is_fortran))
			add_match(search, object, symbol->address);
		free(name.text);
	}
}

int steps_choose_named(struct stacks *stacks, const struct pattern *pattern, struct error *error)
{
	struct unwinder unwinder = unwinder_new(&stacks->objects,
						stacks->source->sampler->target->tree.root);
	struct function_search search = { stacks, pattern };
	struct code_function **found = search.found;

	unwinder_for_each_object(&unwinder, may_have_match, find_matches, &search);
	unwinder_close(&unwinder);
	if (!found[0])
		return error_set(
			error, -ENOENT,
			"the process has no function that matches '%s'; list its functions with perfvar functions, or leave out --step",
			pattern->text);
	if (found[1])
		return error_set(
			error, -EINVAL,
			"'%s' matches both %s and %s, but a running process has one step; name one of them, for example as %s+0x%" PRIx64,
			pattern->text, found[0]->name, found[1]->name, found[0]->object->name,
			found[0]->address - found[0]->object->code.base);
	stacks->is_named = true;
	set_timed(stacks, found[0], NULL);
	return 0;
}

/*
 * Returns the function that the leader has given as @text, or null if this rank does not have it.
 */
static struct code_function *find_published(struct stacks *stacks, const char *text)
{
	struct function_search search = { stacks };
	struct patterns patterns = { 0 };
	struct error ignored;

	if (!text || !*text || patterns_add(&patterns, text, true, &ignored))
		return NULL;
	search.pattern = patterns.list.items;
	thread_set_for_each(struct sampled_thread, thread, &stacks->threads)
		if (!search.found[0] && thread->nr_recent)
			unwinder_for_each_object(&thread->process->unwinder, may_have_match,
						 find_matches, &search);
	patterns_free(&patterns);
	return search.found[0];
}

bool steps_follow_leader(struct stacks *stacks, uint64_t now_ns)
{
	struct step_choice *choice = &stacks->choice;
	char text[sizeof(choice->text)] = "", *rest;
	struct code_function *first;

	if (!stacks->source->sampler->target->is_rank || choice->leads ||
	    now_ns < choice->next_read_ns)
		return choice->follows;

	choice->changed_ns = choice->changed_ns ?: now_ns;
	choice->next_read_ns = now_ns +
			       MIN((now_ns - choice->changed_ns) / AGE_PER_PAUSE, MAX_PAUSE_NS);
	if (readlinkat(folder_fd(stacks), STEP_CHOICE_FILE, text, sizeof(text) - 1) < 0 ||
	    !strcmp(text, choice->text))
		return choice->follows;

	rest = strdupa(text);
	first = find_published(stacks, strsep(&rest, "/"));
	if (!first)
		return choice->follows;
	set_timed(stacks, first, find_published(stacks, strsep(&rest, "/")));
	thread_set_for_each(struct sampled_thread, thread, &stacks->threads)
		for (size_t i = 0; i < STEPS_NR_BREAKPOINTS; i++)
			if (!thread->breakpoints[i].is_timed &&
			    thread->breakpoints[i].function != first)
				steps_clear(&thread->breakpoints[i]);
	*choice = (struct step_choice){ .follows = true, .changed_ns = now_ns };
	memcpy(choice->text, text, sizeof(text));
	return true;
}
