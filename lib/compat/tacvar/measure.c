// SPDX-License-Identifier: MIT
/* Implements tacvar_init() and tacvar_fini(), and adds each thread's rows to its own journal. */

#include <errno.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>

#include "compat/tacvar/internal.h"
#include "compat/tacvar/messages.h"

#define USUAL_SOURCE_LENGTH 31
#define COPY_NAME(name, text) snprintf(name, sizeof(name), "%s", text)

struct writer {
	struct tacvar_journal journal;
	/*
	 * True if the thread called tacvar_init() itself. Only its own tacvar_fini() ends it then.
	 */
	bool is_own;
	bool has_warned;
	struct writer *next;
};

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;
static struct {
	/* The process that owns the writers, or zero before tacvar_init(). */
	pid_t pid;
	struct tacvar_journal_header identity;
	char folder[PATH_MAX];
	/* A finished writer stays in the list, since its thread still points to it. */
	struct writer *writers;
	int nr_open, next_thread;
} shared;

static __thread struct writer *own;

extern int omp_get_thread_num(void) __attribute__((weak));

int tacvar_warn(int err, const char *format, ...)
{
	char text[2 * PATH_MAX];
	va_list arguments;

	va_start(arguments, format);
	vsnprintf(text, sizeof(text), format, arguments);
	va_end(arguments);
	fprintf(stderr, TACVAR_SAYS_PREFIX "%s\n", text);
	return err;
}

static void before_fork(void)
{
	pthread_mutex_lock(&lock);
}

static void in_parent(void)
{
	pthread_mutex_unlock(&lock);
}

/* A forked child keeps the folder and the names, but starts journals of its own. */
static void in_child(void)
{
	own = NULL;
	shared.writers = NULL;
	shared.nr_open = 0;
	shared.pid = shared.pid ? getpid() : 0;
	pthread_mutex_unlock(&lock);
}

static void prepare(void)
{
	pthread_atfork(before_fork, in_parent, in_child);
}

static bool is_open(const struct writer *writer)
{
	return writer && writer->journal.header;
}

static int open_writer(int thread)
{
	struct tacvar_journal_header header = shared.identity;
	int err;

	if (!own) {
		own = calloc(1, sizeof(*own));
		if (!own)
			return -ENOMEM;
		own->next = shared.writers;
		shared.writers = own;
	}

	header.thread = thread;
	header.pid = shared.pid;
	err = tacvar_journal_create(&own->journal, shared.folder, &header);
	own->has_warned = err;
	if (err)
		return tacvar_warn(err, "cannot write in %s: %s", shared.folder, strerror(-err));
	shared.nr_open++;
	return 0;
}

static void set_identity(const tacvar_context_t *context, const struct tacvar_settings *settings)
{
	struct tacvar_journal_header *identity = &shared.identity;

	*identity = (struct tacvar_journal_header){ .rank = context->rank,
						    .thread = context->thread };
	COPY_NAME(identity->suite, context->suite ?: settings->consumer);
	COPY_NAME(identity->benchmark, context->benchmark ?: "unknown");
	COPY_NAME(identity->klass, context->klass ?: "X");
	COPY_NAME(identity->test_tag, context->test_tag ?: "");
	COPY_NAME(identity->timer, settings->timer);
	COPY_NAME(identity->backend, settings->backend);
	COPY_NAME(identity->events, settings->events);
	for (const char *c = identity->events; *c; c++)
		identity->nr_events += c == identity->events || *c == ',';
}

int tacvar_start(const tacvar_context_t *context, const struct tacvar_settings *settings)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	static const tacvar_context_t nameless;
	int err;

	if (is_open(own))
		return 0;

	context = context ?: &nameless;
	pthread_once(&once, prepare);
	pthread_mutex_lock(&lock);
	err = tacvar_timer_open(settings);
	if (!err && (!*shared.folder || getenv("TACVAR_DATA_DIR")))
		err = tacvar_choose_folder(shared.folder, settings, context);
	if (!err) {
		set_identity(context, settings);
		shared.pid = getpid();
		err = open_writer(context->thread);
	}
	if (!err)
		own->is_own = true;
	pthread_mutex_unlock(&lock);
	return err;
}

int tacvar_init_with(const tacvar_context_t *context, const struct tacvar_settings *settings)
{
	int err;

	pthread_mutex_lock(&lock);
	err = tacvar_counters_open(settings);
	pthread_mutex_unlock(&lock);
	return err ?: tacvar_start(context, settings);
}

/* Opens a journal for a thread or a forked child that has not called tacvar_init(). */
static bool open_implicitly(void)
{
	int thread = omp_get_thread_num ? omp_get_thread_num() : 0;

	pthread_mutex_lock(&lock);
	if (shared.pid && !(own && own->has_warned)) {
		if (!thread)
			thread = shared.identity.thread +
				 (shared.nr_open ? ++shared.next_thread : 0);
		open_writer(thread);
	}
	pthread_mutex_unlock(&lock);
	return is_open(own);
}

/* This takes the lock, since another thread may be reading the journal as it exits. */
static int grow(size_t size)
{
	int err;

	pthread_mutex_lock(&lock);
	err = tacvar_journal_grow(&own->journal, size);
	pthread_mutex_unlock(&lock);
	return err;
}

static bool make_room(size_t size)
{
	int err = own->has_warned ? -ENOSPC : grow(2 * own->journal.size + size);

	if (err && !own->has_warned)
		tacvar_warn(err, "cannot grow the journal of %s, so all further rows are lost: %s",
			    own->journal.path, strerror(-err));
	own->has_warned = err;
	return !err;
}

void tacvar_csv_write_simple(int region_id, uint64_t raw_start, uint64_t raw_stop,
			     int64_t elapsed_ns, int cpu_start, int cpu_stop,
			     const uint64_t *counter_start, const uint64_t *counter_stop,
			     const uint64_t *counter_delta, const char *source)
{
	size_t length = source ? strnlen(source, TACVAR_MAX_SOURCE) : 0, size, nr_events;
	struct tacvar_journal_header *header;
	struct tacvar_journal_row *row;

	if (!is_open(own) && !open_implicitly())
		return;
	nr_events = own->journal.header->nr_events;
	size = tacvar_journal_row_size(nr_events, length);
	if (own->journal.header->end + size > own->journal.size && !make_room(size))
		return;

	header = own->journal.header;
	row = (struct tacvar_journal_row *)((char *)header + header->end);
	*row = (struct tacvar_journal_row){ raw_start, raw_stop,  elapsed_ns > 0 ? elapsed_ns : 0,
					    region_id, cpu_start, cpu_stop,
					    length };
	for (size_t i = 0; i < nr_events; i++) {
		row->counts[3 * i] = counter_start ? counter_start[i] : TACVAR_UNKNOWN;
		row->counts[3 * i + 1] = counter_stop ? counter_stop[i] : TACVAR_UNKNOWN;
		row->counts[3 * i + 2] = counter_delta ? counter_delta[i] : TACVAR_UNKNOWN;
	}
	if (length)
		memcpy(row->counts + 3 * nr_events, source, length);
	__atomic_store_n(&header->end, header->end + size, __ATOMIC_RELEASE);
}

int tacvar_events_reserve(size_t required_events)
{
	size_t size;

	if (!is_open(own) && !open_implicitly())
		return -EINVAL;
	if (__builtin_mul_overflow(required_events,
				   tacvar_journal_row_size(own->journal.header->nr_events,
							   USUAL_SOURCE_LENGTH),
				   &size) ||
	    size > SSIZE_MAX / 2)
		return -ENOMEM;
	return grow(sizeof(*own->journal.header) + size);
}

void tacvar_discard_rows(void)
{
	if (is_open(own))
		own->journal.header->end = sizeof(*own->journal.header);
}

static void convert(const struct writer *writer)
{
	int err = tacvar_journal_convert(&writer->journal);

	if (err)
		tacvar_warn(
			err,
			"cannot write %s.csv: %s; the rows stay in the journal, which perfvar report can read",
			writer->journal.path, strerror(-err));
}

void tacvar_fini(void)
{
	tacvar_counters_close();
	pthread_mutex_lock(&lock);
	for (struct writer *writer = shared.writers; writer; writer = writer->next) {
		if (!is_open(writer) || (writer->is_own && writer != own))
			continue;
		convert(writer);
		munmap(writer->journal.header, writer->journal.size);
		*writer = (struct writer){ .next = writer->next };
		shared.nr_open--;
	}
	if (!shared.nr_open)
		shared.pid = 0;
	pthread_mutex_unlock(&lock);
}

/*
 * Converts the open journals at exit. They stay mapped, since other threads may still be writing.
 * The lock is only tried, since a signal handler may exit while it is held.
 */
__attribute__((destructor(101))) static void convert_the_rest(void)
{
	if (!shared.writers || shared.pid != getpid() || pthread_mutex_trylock(&lock))
		return;
	for (const struct writer *writer = shared.writers; writer; writer = writer->next)
		if (is_open(writer))
			convert(writer);
	pthread_mutex_unlock(&lock);
}

const struct tacvar_journal_header *tacvar_identity(void)
{
	return *shared.folder ? &shared.identity : NULL;
}

const char *tacvar_data_dir(void)
{
	return shared.folder;
}

int tacvar_is_ready(void)
{
	return shared.pid != 0;
}
