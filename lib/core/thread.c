// SPDX-License-Identifier: MIT
/*
 * A writer has a page of its own that the kernel wipes in a forked child, even
 * after a raw clone(). The child so finds itself unset and makes its own ring,
 * with no fork handler to miss. The open calls lie behind that page and carry
 * over.
 */

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include "guest.h"
#include "recorder.h"
#include "thread.h"

/* What calls up to this depth need is faulted in at the start. */
#define USUAL_DEPTH 16

_Static_assert(sizeof(struct perfvar_writer) <= 4096, "the writer outgrows its page");

static struct perfvar_thread unset_thread = { .mode = PERFVAR_MODE_UNSET };
static struct perfvar_thread unrecorded_thread = { .mode = PERFVAR_MODE_OFF };

__thread struct perfvar_thread *perfvar_this_thread = &unset_thread;

/* Rings pass from ended threads to new ones, so short threads stay cheap. */
static struct perfvar_writer *idle_writers;

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool have_exit_key;

static struct perfvar_open_calls *calls_of(struct perfvar_writer *writer)
{
	return perfvar_after_wiped(writer);
}

static struct perfvar_writer *map_writer(void)
{
	struct perfvar_writer *writer = perfvar_map_wiped(sizeof(struct perfvar_open_calls));

	if (writer)
		memset(calls_of(writer), 0,
		       offsetof(struct perfvar_open_calls, starts[USUAL_DEPTH]));
	return writer;
}

static struct perfvar_writer *take_writer(void)
{
	struct perfvar_writer *writer;

	perfvar_lock();
	writer = idle_writers;
	if (writer)
		idle_writers = writer->next_idle;
	perfvar_unlock();
	return writer ?: map_writer();
}

static void return_writer(void *data)
{
	struct perfvar_writer *writer = data;

	/* A later destructor of this thread may still time a region. */
	perfvar_this_thread = &unset_thread;
	calls_of(writer)->stack.depth = 0;
	perfvar_details_close(&writer->details);

	perfvar_lock();
	writer->next_idle = idle_writers;
	idle_writers = writer;
	perfvar_unlock();
}

static void create_exit_key(void)
{
	have_exit_key = !pthread_key_create(&exit_key, return_writer);
}

static struct perfvar_thread *set_up_thread(const struct perfvar_recorder *recorder)
{
	struct perfvar_writer *writer = (struct perfvar_writer *)perfvar_this_thread;

	if (perfvar_this_thread == &unset_thread)
		writer = take_writer();
	if (!writer) {
		perfvar_recorder_report(recorder, errno);
		return &unrecorded_thread;
	}

	pthread_once(&exit_key_once, create_exit_key);
	if (have_exit_key)
		pthread_setspecific(exit_key, writer);

	if (!writer->ring)
		writer->ring = perfvar_recorder_add_ring(recorder);
	if (writer->ring)
		perfvar_writer_start(writer, calls_of(writer), recorder);
	else
		writer->thread.mode = PERFVAR_MODE_OFF;
	return &writer->thread;
}

struct perfvar_writer *perfvar_thread_writer(void)
{
	if (perfvar_this_thread->mode == PERFVAR_MODE_UNSET) {
		struct perfvar_host_state host = perfvar_enter_system();
		const struct perfvar_recorder *recorder = perfvar_recorder_find();

		perfvar_this_thread = recorder ? set_up_thread(recorder) : &unrecorded_thread;
		perfvar_leave_system(host);
	}
	if (perfvar_this_thread->mode == PERFVAR_MODE_OFF)
		return NULL;
	return (struct perfvar_writer *)perfvar_this_thread;
}
