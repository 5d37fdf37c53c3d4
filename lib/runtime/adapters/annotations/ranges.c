// SPDX-License-Identifier: MIT
/* Remembers the region of each open range, and notices ranges that end in another thread. */

#include <errno.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>

#include "runtime/adapters/annotations/ranges.h"

/* Together these stay below the number of calls that libperfvar can keep open. */
#define MAX_PUSHED 512
#define MAX_STARTED 256
/* A thread takes this many serial numbers at once, so that threads share no counter. */
#define SERIALS_AT_ONCE 1024
/* This is a prime, so that the threads' blocks of serial numbers do not fall on each other. */
#define NR_FOREIGN_ENDS 8191

struct pushed_range {
	const void *stack;
	int region;
	int depth;
};

struct thread_ranges {
	/* This goes on counting past MAX_PUSHED, so that the pops still match. */
	size_t nr_pushed;
	size_t nr_started;
	uint64_t next_serial;
	/* The ids of the started ranges, oldest first. An id holds a serial number and a region. */
	uint64_t started[MAX_STARTED];
	struct pushed_range pushed[MAX_PUSHED];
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

static struct pushed_range *find_pushed(struct thread_ranges *ranges, const void *stack)
{
	for (size_t i = ranges ? ranges->nr_pushed : 0; i--;)
		if (ranges->pushed[i].stack == stack)
			return &ranges->pushed[i];
	return NULL;
}

int range_push(const void *stack, struct mark *mark)
{
	struct thread_ranges *ranges = own_ranges ?: create_ranges();
	const struct pushed_range *outer;
	int region = mark_region(mark), depth;

	if (!ranges)
		return -1;
	if (ranges->nr_pushed >= MAX_PUSHED) {
		ranges->nr_pushed++;
		note_once(
			"deeply nested ranges",
			"a thread pushed more than %d ranges without popping them, so the inner ones were not recorded; fix: look for a push that has no pop",
			MAX_PUSHED);
		return -1;
	}

	outer = find_pushed(ranges, stack);
	depth = outer ? outer->depth + 1 : 0;
	ranges->pushed[ranges->nr_pushed++] = (struct pushed_range){ stack, region, depth };
	mark_begin(region);
	return depth;
}

int range_pop(const void *stack)
{
	struct thread_ranges *ranges = own_ranges;
	struct pushed_range *range;
	int depth;

	if (ranges && ranges->nr_pushed > MAX_PUSHED) {
		ranges->nr_pushed--;
		return -1;
	}
	range = find_pushed(ranges, stack);
	if (!range) {
		note_once(
			"the starts of some ranges",
			"a thread popped more ranges than it had pushed, so some may have ended too early; fix: look for a pop that has no push");
		return -1;
	}

	mark_end(range->region);
	depth = range->depth;
	for (ranges->nr_pushed--; range < &ranges->pushed[ranges->nr_pushed]; range++)
		range[0] = range[1];
	return depth;
}

static int region_of(uint64_t id)
{
	return (int)(id % PERFVAR_MAX_REGIONS);
}

static uint64_t *foreign_end_of(uint64_t id)
{
	return &foreign_ends[id / PERFVAR_MAX_REGIONS % NR_FOREIGN_ENDS];
}

static void remove_started(struct thread_ranges *ranges, size_t index)
{
	for (ranges->nr_started--; index < ranges->nr_started; index++)
		ranges->started[index] = ranges->started[index + 1];
}

static void drop_started(struct thread_ranges *ranges, size_t index)
{
	perfvar_cancel(region_of(ranges->started[index]));
	remove_started(ranges, index);
}

/* Drops the ranges that other threads have ended, and the oldest one if there is still no room. */
static void make_room(struct thread_ranges *ranges)
{
	for (size_t i = ranges->nr_started; i--;)
		if (PERFVAR_LOAD(*foreign_end_of(ranges->started[i])) == ranges->started[i])
			drop_started(ranges, i);
	if (ranges->nr_started < MAX_STARTED)
		return;

	drop_started(ranges, 0);
	note_once(
		"long-lived NVTX ranges",
		"a thread had more than %d ranges started at once, so the oldest were not recorded",
		MAX_STARTED);
}

static bool is_started(const struct thread_ranges *ranges, int region)
{
	for (size_t i = 0; i < ranges->nr_started; i++)
		if (region_of(ranges->started[i]) == region)
			return true;
	return false;
}

static struct mark *create_overlapping(const struct mark *first, unsigned int number)
{
	int saved_errno = errno;
	struct mark *mark = NULL;
	char *text;

	if (asprintf(&text, "%s [%u]", first->text, number) >= 0) {
		mark = mark_find_string(first->domain, text);
		free(text);
	}
	errno = saved_errno;
	return mark;
}

/*
 * perfvar_end() finishes the latest call of a region, but ranges of one name may end in any order.
 * Those that are open at once therefore get regions of their own: "NAME", "NAME [2]" and so on.
 */
static int choose_region(const struct thread_ranges *ranges, struct mark *first)
{
	struct mark *mark = first, *next;

	for (unsigned int number = 2; is_started(ranges, mark_region(mark)); number++) {
		next = PERFVAR_ACQUIRE(mark->overlapping);
		if (!next) {
			next = create_overlapping(first, number);
			PERFVAR_RELEASE(mark->overlapping, next);
		}
		if (!next)
			return MARK_NOT_RECORDED;
		mark = next;
	}
	return mark_region(mark);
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
	uint64_t id;
	int region;

	if (!ranges)
		return 0;
	make_room(ranges);
	region = choose_region(ranges, mark);
	if (region < 0)
		return 0;

	id = take_serial(ranges) * PERFVAR_MAX_REGIONS + region;
	ranges->started[ranges->nr_started++] = id;
	perfvar_begin(region);
	return id;
}

static const char *text_of(uint64_t id)
{
	const struct mark *mark = mark_of_region(region_of(id));

	return mark ? mark->text : "?";
}

void range_end(uint64_t id)
{
	struct thread_ranges *ranges = own_ranges;

	if (!id)
		return;
	for (size_t i = ranges ? ranges->nr_started : 0; i--;) {
		if (ranges->started[i] != id)
			continue;
		perfvar_end(region_of(id));
		remove_started(ranges, i);
		return;
	}

	PERFVAR_RELEASE(*foreign_end_of(id), id);
	note_once(
		"NVTX ranges across threads",
		"\"%.100s\" was ended by a thread that did not have it open; perfvar times a call within one thread, so ranges that pass between threads were not recorded",
		text_of(id));
}
