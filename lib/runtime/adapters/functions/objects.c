// SPDX-License-Identifier: MIT
/*
 * Walks the loader's list of objects, and asks the recorder for a plan for each new one.
 *
 * Later objects are noticed through the empty function on which debuggers set a breakpoint. The
 * loader calls it after mapping an object, and before the object's constructors. Wrapping dlopen()
 * instead would make the loader search our run path in place of the caller's.
 */

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "runtime/adapters/channel.h"
#include "runtime/adapters/functions/objects.h"
#include "runtime/adapters/functions/patch.h"

#define MAX_OBJECTS 8192
#define LIBPERFVAR "libperfvar.so."

struct object {
	/*
	 * The address of the program headers tells objects apart, since we see each one's removal.
	 */
	const void *headers;
	bool is_loaded;
	struct mapping plan, stubs;
};

struct update {
	/* The socket is opened for the first new object. It is negative before that. */
	int connection;
	int err;
	/* The list keeps its order, so an object is first looked for behind the one before it. */
	size_t next;
};

struct address_range objects_libperfvar;

static struct object objects[MAX_OBJECTS];
static size_t nr_objects;
static struct mapping statuses;
static const char *program_name;

/* Sends @message with @file, and maps the file of the reply if it has one. */
static int ask(struct update *update, struct adapter_message *message, int file,
	       struct mapping *reply)
{
	struct stat status;
	int fd, err;

	if (update->connection < 0)
		update->connection = adapter_connect();
	if (update->connection < 0)
		return update->connection;

	message->type = ADAPTER_PLAN;
	err = adapter_send(update->connection, message, file) ?:
		      adapter_message_receive(update->connection, message, &fd);
	if (err || fd < 0)
		return err;

	reply->size = fstat(fd, &status) ? 0 : status.st_size;
	reply->start = mmap(NULL, reply->size, PROT_READ | (file < 0 ? PROT_WRITE : 0), MAP_SHARED,
			    fd, 0);
	if (reply->start == MAP_FAILED) {
		err = -errno;
		*reply = (struct mapping){ 0 };
	}
	close(fd);
	return err;
}

static int add_object(struct update *update, const struct dl_phdr_info *info)
{
	struct address_range code = patch_code_range(info);
	struct adapter_message message = { 0 };
	struct object *object;
	int file, err;

	if (nr_objects == MAX_OBJECTS)
		return -ENOSPC;
	object = &objects[nr_objects++];
	*object = (struct object){ .headers = info->dlpi_phdr, .is_loaded = true };
	if (!strncmp(basename(info->dlpi_name), LIBPERFVAR, strlen(LIBPERFVAR)))
		objects_libperfvar = code;
	/* Only the vDSO has a name and no path. */
	if (*info->dlpi_name && !strchr(info->dlpi_name, '/') && access(info->dlpi_name, F_OK))
		return 0;

	file = adapter_open_object(info->dlpi_name, &message);
	if (file < 0) {
		adapter_note(message.text,
			     "its functions are not timed, since it cannot be opened: %m");
		return 0;
	}
	snprintf(message.subject, sizeof(message.subject), "%s",
		 basename(*info->dlpi_name ? info->dlpi_name : program_name));
	if (_r_debug.r_brk - code.start < code.size)
		message.address = _r_debug.r_brk - info->dlpi_addr;

	err = ask(update, &message, file, &object->plan);
	close(file);
	if (object->plan.start)
		object->stubs = patch_object(info, object->plan.start, statuses.start);
	return err;
}

static int visit(struct dl_phdr_info *info, size_t size, void *data)
{
	struct update *update = data;

	for (size_t i = 0; i < nr_objects; i++) {
		size_t index = (update->next + i) % nr_objects;

		if (objects[index].headers == info->dlpi_phdr) {
			objects[index].is_loaded = true;
			update->next = index + 1;
			return 0;
		}
	}
	update->err = update->err ?: add_object(update, info);
	return 0;
}

static void forget_unloaded(void)
{
	size_t kept = 0;

	for (struct object *object = objects; object < objects + nr_objects; object++) {
		if (object->is_loaded) {
			objects[kept] = *object;
			objects[kept++].is_loaded = false;
			continue;
		}
		if (object->plan.start)
			munmap(object->plan.start, object->plan.size);
		if (object->stubs.start)
			munmap(object->stubs.start, object->stubs.size);
	}
	nr_objects = kept;
}

void objects_update(void)
{
	struct update update = { .connection = -1 };
	struct adapter_message message = { 0 };
	int cancel_state;

	pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
	if (!statuses.start)
		update.err = ask(&update, &message, -1, &statuses);
	if (statuses.start) {
		dl_iterate_phdr(visit, &update);
		forget_unloaded();
	}
	if (update.connection >= 0)
		close(update.connection);

	errno = -update.err;
	if (update.err)
		adapter_note(
			"functions of some libraries",
			"a process could not get the list of functions to patch, so it has not timed them: %m");
	pthread_setcancelstate(cancel_state, NULL);
}

void objects_start(const char *program)
{
	program_name = program;
	objects_update();
}
