// SPDX-License-Identifier: MIT
/*
 * Sets up, reuses and frees the threads' writers.
 *
 * Each writer has a page of its own that the kernel wipes in a forked child, even after a raw
 * clone(). The child therefore finds its mode unset and makes its own ring, without relying on a
 * fork handler. The open calls lie behind that page, and the child inherits them.
 */

#include <errno.h>
#include <link.h>
#include <pthread.h>
#include <sys/resource.h>

#include "device.h"
#include "mapping.h"
#include "process_safety.h"
#include "ring_client.h"
#include "ring_file.h"
#include "thread.h"

/* A static program has no dynamic section. */
#pragma weak _DYNAMIC

#define KEPT_BYTES sizeof(struct perfvar_open_calls)
/* Destructors with the lowest number that programs may use run last. */
#define RUNS_LAST 101

_Static_assert(sizeof(struct perfvar_writer) <= 4096, "the writer outgrows its page");

static struct perfvar_thread unset_thread = { .mode = PERFVAR_MODE_UNSET };
static struct perfvar_thread unrecorded_thread = { .mode = PERFVAR_MODE_OFF };
/* A thread that could get no ring sends its calls to the library, to have them counted. */
static struct perfvar_thread ringless_thread = { .mode = PERFVAR_MODE_LIBRARY };
static __thread uint64_t *lost_calls __attribute__((tls_model("initial-exec")));

__thread struct perfvar_thread *perfvar_this_thread = &unset_thread;

/* Rings pass from ended threads to new ones, so short threads stay cheap. */
static struct perfvar_writer *idle_writers;
/* The number of threads that have been set up and have not ended. */
static size_t nr_users;

static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool have_exit_key;

static struct perfvar_open_calls *calls_of(struct perfvar_writer *writer)
{
	return perfvar_after_wiped(writer);
}

static struct perfvar_writer *take_writer(void)
{
	struct perfvar_writer *writer;

	perfvar_lock();
	writer = idle_writers;
	if (writer)
		idle_writers = writer->next_idle;
	nr_users++;
	perfvar_unlock();
	return writer ?: perfvar_map_wiped(KEPT_BYTES);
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
	nr_users--;
	perfvar_unlock();
}

static void create_exit_key(void)
{
	have_exit_key = !pthread_key_create(&exit_key, return_writer);
}

static long count_faults(void)
{
	struct rusage usage = { 0 };

	getrusage(RUSAGE_THREAD, &usage);
	return usage.ru_minflt;
}

static struct perfvar_thread *go_without_ring(int err)
{
	lost_calls = perfvar_ring_client_loss_counter(err);
	return lost_calls ? &ringless_thread : &unrecorded_thread;
}

static struct perfvar_thread *set_up_thread(const struct perfvar_recorder *recorder)
{
	struct perfvar_writer *writer = (struct perfvar_writer *)perfvar_this_thread;
	long faults = count_faults();
	int err = 0;

	if (perfvar_this_thread == &unset_thread)
		writer = take_writer();
	if (!writer)
		return go_without_ring(-errno);

	if (!writer->ring)
		err = perfvar_ring_file_add(&writer->ring, KEPT_BYTES);
	pthread_once(&exit_key_once, create_exit_key);
	if (have_exit_key)
		pthread_setspecific(exit_key, err ? NULL : writer);
	if (err) {
		perfvar_unmap_wiped(writer, KEPT_BYTES);
		return go_without_ring(err);
	}

	perfvar_ring_file_begin_setup();
	faults -= (long)writer->ring->own_faults;
	perfvar_writer_start(writer, calls_of(writer), recorder);
	PERFVAR_RELEASE(writer->ring->own_faults, count_faults() - faults);
	perfvar_ring_file_end_setup();
	return &writer->thread;
}

static bool has_writer(const struct perfvar_thread *thread)
{
	return thread->mode > PERFVAR_MODE_OFF && thread != &ringless_thread;
}

struct perfvar_writer *perfvar_thread_writer(void)
{
	if (perfvar_this_thread->mode == PERFVAR_MODE_UNSET) {
		struct perfvar_caller_state caller = perfvar_save_caller_state();
		const struct perfvar_recorder *recorder = perfvar_ring_client_settings();

		perfvar_this_thread = recorder ? set_up_thread(recorder) : &unrecorded_thread;
		perfvar_restore_caller_state(caller);
	}
	return has_writer(perfvar_this_thread) ? (struct perfvar_writer *)perfvar_this_thread :
						 NULL;
}

void perfvar_thread_count_lost_call(void)
{
	if (lost_calls)
		__atomic_fetch_add(lost_calls, 1, __ATOMIC_RELAXED);
}

static void free_idle_writers(void)
{
	perfvar_lock();
	while (idle_writers) {
		struct perfvar_writer *writer = idle_writers;

		idle_writers = writer->next_idle;
		if (writer->ring)
			perfvar_ring_file_remove(writer->ring);
		perfvar_device_unmap(writer->details.energy_page);
		perfvar_unmap_wiped(writer, KEPT_BYTES);
	}
	if (!nr_users)
		perfvar_ring_client_detach();
	perfvar_unlock();
}

/*
 * Returns whether this code is in a plugin that dlclose() can unload. A program has DT_DEBUG or no
 * dynamic section, and libperfvar.so has DF_1_NODELETE.
 */
static bool can_be_unloaded(void)
{
	const ElfW(Dyn) *entry = _DYNAMIC;

	for (; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == DT_DEBUG ||
		    (entry->d_tag == DT_FLAGS_1 && entry->d_un.d_val & DF_1_NODELETE))
			return false;
	return entry;
}

/*
 * A plugin that contains the static library may be unloaded, and threads that end later must not
 * call into it. This destructor also runs at exit, while other threads may still be recording, so
 * it frees only what none of them can be using.
 */
static __attribute__((destructor(RUNS_LAST))) void unload(void)
{
	struct perfvar_caller_state caller;

	if (!can_be_unloaded())
		return;

	caller = perfvar_save_caller_state();
	if (have_exit_key)
		pthread_key_delete(exit_key);
	have_exit_key = false;

	/* The program may exit from a signal handler that has interrupted the lock's holder. */
	if (perfvar_try_lock()) {
		perfvar_unlock();
		if (has_writer(perfvar_this_thread) && !perfvar_this_thread->stack->depth)
			return_writer(perfvar_this_thread);
		free_idle_writers();
	}
	perfvar_restore_caller_state(caller);
}
