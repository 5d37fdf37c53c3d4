// SPDX-License-Identifier: MIT
/* Remembers the region of each open range, and notices ranges that end in another thread. */

#include <errno.h>
#include <pthread.h>
#include <stdlib.h>

#include "runtime/adapters/annotations/ranges.h"
#include "runtime/core/private.h"

/* Together these stay below the number of calls that libperfvar can keep open. */
#define MAX_PUSHED 512
#define MAX_STARTED 256
/* A thread takes this many serial numbers at once, so that threads share no counter. */
#define SERIALS_AT_ONCE 1024
/* This is a prime, so that the threads' blocks of serial numbers do not fall on each other. */
#define NR_FOREIGN_ENDS 8191

struct range {
	/* The id of a started range holds a serial number and the region. A pushed one has 0. */
	uint64_t id;
	const void *stack;
	int region;
	int depth;
};

struct thread_ranges {
	size_t nr_open, nr_started;
	/* The pushes past MAX_PUSHED are counted, so that the pops still match. */
	size_t nr_too_deep;
	uint64_t next_serial;
	/* The oldest range comes first. */
	struct range open[MAX_PUSHED + MAX_STARTED];
};

static __thread struct thread_ranges *own_ranges __attribute__((tls_model("initial-exec")));
static pthread_once_t exit_key_once = PTHREAD_ONCE_INIT;
static pthread_key_t exit_key;
static bool has_exit_key;

static uint64_t last_serial_block;
/* A thread that ends another thread's range leaves the id here, for the owner to find. */
static uint64_t foreign_ends[NR_FOREIGN_ENDS];

static void free_ranges(void *ranges)
{
	own_ranges = NULL;
	free(ranges);
}

static void create_exit_key(void)
{
	has_exit_key = !pthread_key_create(&exit_key, free_ranges);
}

static __attribute__((noinline)) struct thread_ranges *create_ranges(void)
{
	int saved_errno = errno;

	own_ranges = calloc(1, sizeof(*own_ranges));
	pthread_once(&exit_key_once, create_exit_key);
	if (has_exit_key)
		pthread_setspecific(exit_key, own_ranges);
	if (!own_ranges)
		note_once("some ranges", "a thread had no memory left, so they were not recorded");
	errno = saved_errno;
	return own_ranges;
}

/* Ranges of one name may end in any order, but libperfvar closes a region's latest call. */
static void make_latest(const struct thread_ranges *ranges, const struct range *range)
{
	unsigned int nr_later = 0;

	for (const struct range *later = range + 1; later < ranges->open + ranges->nr_open; later++)
		nr_later += later->region == range->region;
	if (nr_later && range->region >= 0)
		perfvar_raise_call(range->region, nr_later);
}

static void remove_range(struct thread_ranges *ranges, struct range *range)
{
	ranges->nr_started -= !!range->id;
	for (ranges->nr_open--; range < ranges->open + ranges->nr_open; range++)
		range[0] = range[1];
}

static void finish(struct thread_ranges *ranges, struct range *range)
{
	make_latest(ranges, range);
	mark_end(range->region);
	remove_range(ranges, range);
}

static void drop(struct thread_ranges *ranges, struct range *range)
{
	make_latest(ranges, range);
	perfvar_cancel(range->region);
	remove_range(ranges, range);
}

/* Returns the latest range with @id and @stack, or null. A started range has no stack. */
static struct range *find(struct thread_ranges *ranges, uint64_t id, const void *stack)
{
	for (size_t i = ranges ? ranges->nr_open : 0; i--;)
		if (ranges->open[i].id == id && ranges->open[i].stack == stack)
			return &ranges->open[i];
	return NULL;
}

int range_push(const void *stack, struct mark *mark)
{
	struct thread_ranges *ranges = own_ranges ?: create_ranges();
	int region = mark_region(mark), depth;
	const struct range *outer;

	if (!ranges)
		return -1;
	if (ranges->nr_open - ranges->nr_started == MAX_PUSHED) {
		ranges->nr_too_deep++;
		note_once(
			"deeply nested ranges",
			"a thread pushed more than %d ranges without popping them, so the inner ones were not recorded; fix: look for a push that has no pop",
			MAX_PUSHED);
		return -1;
	}

	outer = find(ranges, 0, stack);
	depth = outer ? outer->depth + 1 : 0;
	ranges->open[ranges->nr_open++] = (struct range){ 0, stack, region, depth };
	mark_begin(region);
	return depth;
}

int range_pop(const void *stack)
{
	struct thread_ranges *ranges = own_ranges;
	struct range *range = find(ranges, 0, stack);
	int depth;

	if (ranges && ranges->nr_too_deep) {
		ranges->nr_too_deep--;
		return -1;
	}
	if (!range) {
		note_once(
			"the starts of some ranges",
			"a thread popped more ranges than it had pushed, so some may have ended too early; fix: look for a pop that has no push");
		return -1;
	}

	depth = range->depth;
	finish(ranges, range);
	return depth;
}

static uint64_t *foreign_end_of(uint64_t id)
{
	return &foreign_ends[id / PERFVAR_MAX_REGIONS % NR_FOREIGN_ENDS];
}

/* Drops the ranges that other threads have ended, and the oldest one if there is still no room. */
static void make_room(struct thread_ranges *ranges)
{
	struct range *oldest = ranges->open;

	for (size_t i = ranges->nr_open; ranges->nr_started && i--;) {
		uint64_t id = ranges->open[i].id;

		if (id && PERFVAR_LOAD(*foreign_end_of(id)) == id)
			drop(ranges, &ranges->open[i]);
	}
	if (ranges->nr_started < MAX_STARTED)
		return;

	while (!oldest->id)
		oldest++;
	drop(ranges, oldest);
	note_once(
		"long-lived NVTX ranges",
		"a thread had more than %d ranges started at once, so the oldest were not recorded",
		MAX_STARTED);
}

static uint64_t take_serial(struct thread_ranges *ranges)
{
	if (ranges->next_serial % SERIALS_AT_ONCE == 0)
		ranges->next_serial = __atomic_add_fetch(&last_serial_block, SERIALS_AT_ONCE,
							 __ATOMIC_RELAXED);
	return ranges->next_serial++;
}

uint64_t range_start(struct mark *mark)
{
	struct thread_ranges *ranges = own_ranges ?: create_ranges();
	int region = mark_region(mark);
	uint64_t id;

	if (!ranges || region < 0)
		return 0;

	make_room(ranges);
	id = take_serial(ranges) * PERFVAR_MAX_REGIONS + region;
	ranges->open[ranges->nr_open++] = (struct range){ .id = id, .region = region };
	ranges->nr_started++;
	mark_begin(region);
	return id;
}

static const char *text_of(uint64_t id)
{
	const struct mark *mark = mark_of_region((int)(id % PERFVAR_MAX_REGIONS));

	return mark ? mark->text : "?";
}

void range_end(uint64_t id)
{
	struct range *range;

	if (!id)
		return;
	range = find(own_ranges, id, NULL);
	if (range) {
		finish(own_ranges, range);
		return;
	}

	PERFVAR_RELEASE(*foreign_end_of(id), id);
	note_once(
		"NVTX ranges across threads",
		"\"%.100s\" was ended by a thread that did not have it open; perfvar times a call within one thread, so ranges that pass between threads were not recorded",
		text_of(id));
}
