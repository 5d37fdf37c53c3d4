// SPDX-License-Identifier: GPL-2.0-or-later
/* Makes the plan of each object once, as a memfd that all processes with that object map. */

#include <inttypes.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "functions/selection.h"
#include "platform/executable.h"
#include "record/sources/adapters/function_plans.h"

#define STATUSES_SIZE (PLAN_MAX_FUNCTIONS * sizeof(struct function_status))

struct plan_draft {
	DECLARE_ARRAY(struct plan_entry, entries);
	DECLARE_ARRAY(char, names);
};

/* Returns the index of @name, which is added if it is new, or a negative errno. */
static ssize_t find_name(struct function_plans *plans, const char *name)
{
	ssize_t index = map_get(&plans->name_indices, name);
	struct planned_name *added;

	if (index != MAP_ABSENT)
		return index;
	if (plans->names.count == PLAN_MAX_FUNCTIONS)
		return -E2BIG;

	index = (ssize_t)plans->names.count;
	added = array_push(&plans->names);
	if (!added)
		return -ENOMEM;
	*added = (struct planned_name){ .name = strdup(name), .timed_as = index };
	return added->name && !map_put(&plans->name_indices, name, index) ? index : -ENOMEM;
}

static struct plan_entry *add_entry(struct plan_draft *draft, const struct stub *stub,
				    const char *name, size_t status)
{
	size_t offset = draft->names.count, size = strlen(name) + 1;
	char *copy = array_extend(&draft->names, size);
	struct plan_entry *entry = copy ? array_push(&draft->entries) : NULL;

	if (entry) {
		memcpy(copy, name, size);
		*entry = (struct plan_entry){ .stub = *stub, .name = offset, .status = status };
	}
	return entry;
}

static int add_function(struct function_plans *plans, struct plan_draft *draft,
			const struct function *function, const char *path)
{
	bool makes_steps = plans->patterns->list.items[function->pattern].makes_steps;
	ssize_t index = find_name(plans, function->name);
	struct pattern_use *use = index < 0 ? NULL : array_push(&plans->uses);
	struct planned_name *name;
	struct plan_entry *entry;

	if (!use)
		return index < 0 ? (int)index : -ENOMEM;
	*use = (struct pattern_use){ function->pattern, index };
	name = &plans->names.items[index];
	name->is_exact |= function->is_exact;
	if (function->refusal) {
		name->refusal = function->refusal;
		name->refused_in = path;
		return 0;
	}

	/* An alias shares the entry before it. */
	if (!(function->is_alias && draft->entries.items) &&
	    !add_entry(draft, &function->stub, function->name, index))
		return -ENOMEM;
	entry = &draft->entries.items[draft->entries.count - 1];
	if (entry->status != index)
		name->timed_as = entry->status;
	entry->actions |= makes_steps ? PLAN_TIME_STEPS : PLAN_TIME_CALLS;
	if (makes_steps || function->is_exact)
		entry->actions |= PLAN_NEVER_GIVE_UP;
	return 0;
}

static int add_breakpoint(struct function_plans *plans, struct plan_draft *draft,
			  const struct function *breakpoint)
{
	struct plan_entry *entry;

	plans->names.items->refusal = breakpoint->refusal;
	if (breakpoint->refusal)
		return 0;
	entry = add_entry(draft, &breakpoint->stub, "", 0);
	if (!entry)
		return -ENOMEM;
	entry->actions = PLAN_FOLLOW_LOADER;
	return 0;
}

/* Returns a descriptor of the plan, or a negative errno. */
static int write_plan(struct plan_draft *draft, bool uses_bti)
{
	struct plan plan = { draft->entries.count, uses_bti };
	size_t size = draft->entries.count * sizeof(*draft->entries.items);
	int fd = memfd_create("perfvar-plan", MFD_CLOEXEC), err;

	if (fd < 0)
		return -errno;
	array_for_each(entry, &draft->entries)
		entry->name += sizeof(plan) + size;
	if (file_write(fd, &plan, sizeof(plan)) == sizeof(plan) &&
	    file_write(fd, draft->entries.items, size) == size &&
	    file_write(fd, draft->names.items, draft->names.count) == draft->names.count)
		return fd;
	err = -errno;
	close(fd);
	return err;
}

/* Sets *@plan_fd if there is anything to patch. */
static int plan_selection(struct function_plans *plans, const struct selection *selection,
			  const char *path, int *plan_fd)
{
	struct plan_draft draft = { 0 };
	int result = 0;

	array_for_each(function, &selection->functions)
		result = result ?: add_function(plans, &draft, function, path);
	if (!result && selection->breakpoint.address)
		result = add_breakpoint(plans, &draft, &selection->breakpoint);
	if (!result && draft.entries.count) {
		result = write_plan(&draft, selection->uses_bti);
		*plan_fd = result;
	}
	free(draft.entries.items);
	free(draft.names.items);
	return result < 0 ? result : 0;
}

static int make_plan(struct function_plans *plans, const struct adapter_message *message, int fd,
		     size_t index, struct error *error)
{
	struct object_names object = { plans->objects.paths.items[index], message->subject };
	struct selection selection;
	int err = selection_make(&selection, fd, object, plans->patterns, message->address, error);

	if (!err) {
		err = plan_selection(plans, &selection, object.path, &plans->plan_fds.items[index]);
		error_set(error, err, "cannot list the functions to patch in %s: %s", object.path,
			  err == -E2BIG ? "over a million match; fix: use a narrower pattern" :
					  strerror(-err));
	}
	if (!index || !executable_is_library(object.path)) {
		plans->program = object.path;
		plans->is_program_stripped = selection.is_stripped;
	}
	selection_free(&selection);
	return err;
}

/* Returns the descriptor of the plan for the object @fd, or a negative number if it has none. */
static int find_plan(struct function_plans *plans, const struct adapter_message *message, int fd)
{
	size_t count = plans->plan_fds.count;
	struct stat status = { 0 };
	struct error error;
	char key[512];
	ssize_t index;

	/* A file may be rewritten in place, and what matches depends on its name too. */
	fstat(fd, &status);
	snprintf(key, sizeof(key), "%ju %ju %jd.%ld %s", (uintmax_t)status.st_dev,
		 (uintmax_t)status.st_ino, (intmax_t)status.st_ctim.tv_sec, status.st_ctim.tv_nsec,
		 message->subject);
	index = map_get(&plans->object_indices, key);
	if (index != MAP_ABSENT)
		return plans->plan_fds.items[index];

	if (!array_push(&plans->plan_fds))
		return -1;
	if (path_list_add(&plans->objects, message->text)) {
		plans->plan_fds.count--;
		return -1;
	}
	plans->plan_fds.items[count] = -1;
	map_put(&plans->object_indices, key, count);
	if (make_plan(plans, message, fd, count, &error))
		notes_add(plans->failures, NOTE_ABSENT, message->text, "%s", error.text);
	return plans->plan_fds.items[count];
}

static void answer(struct message_handler *handler, const struct adapter_message *message, int file,
		   int connection)
{
	struct function_plans *plans = container_of(handler, struct function_plans, handler);

	adapter_message_send(connection, message,
			     file < 0 ? plans->statuses_fd : find_plan(plans, message, file));
}

int function_plans_open(struct function_plans *plans, const struct patterns *patterns)
{
	void *statuses;

	*plans = (struct function_plans){
		.handler.handle = answer,
		.patterns = patterns,
		.statuses_fd = memfd_create("perfvar-functions", MFD_CLOEXEC),
	};
	if (plans->statuses_fd < 0 || ftruncate(plans->statuses_fd, STATUSES_SIZE))
		return -errno;
	statuses = mmap(NULL, STATUSES_SIZE, PROT_READ, MAP_SHARED, plans->statuses_fd, 0);
	if (statuses == MAP_FAILED)
		return -errno;

	plans->statuses = statuses;
	plans->failures = notes_new();
	return plans->failures ? (int)find_name(plans, "") : -ENOMEM;
}

void function_plans_close(struct function_plans *plans)
{
	array_for_each(name, &plans->names)
		free(name->name);
	array_for_each(fd, &plans->plan_fds)
		if (*fd >= 0)
			close(*fd);
	if (plans->statuses)
		munmap(plans->statuses, STATUSES_SIZE);
	close(plans->statuses_fd);
	notes_free(plans->failures);
	map_free(&plans->object_indices);
	map_free(&plans->name_indices);
	path_list_free(&plans->objects);
	free(plans->plan_fds.items);
	free(plans->uses.items);
	free(plans->names.items);
}
