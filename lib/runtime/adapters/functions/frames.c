// SPDX-License-Identifier: MIT
/*
 * Allocates, retires and reuses the frames of open calls. It takes no lock and does not use
 * malloc(), since a patched function may be called from anywhere.
 */

#include <pthread.h>
#include <string.h>
#include <sys/mman.h>

#include "runtime/adapters/functions/frames.h"
#include "runtime/core/private.h"

#define FRAMES_AT_ONCE 64
/* A frame that seems dead is reused after this many others have been retired. */
#define RETIREMENT 65536
/* A thread's frames take at most 64 MiB. */
#define MAX_FRAMES (1U << 20)

__thread struct thread_state this_thread;

static pthread_key_t exit_key;
static bool have_exit_key;
/* A coroutine may outlive its thread, so the frames of ended threads are reused and never freed. */
static struct thread_frames *idle_frames;
static bool has_coroutines;

static void *allocate(size_t size)
{
	void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	return memory == MAP_FAILED ? NULL : memory;
}

/* Adds the list that starts with @first to the idle frames. */
static void add_idle(struct thread_frames *first)
{
	struct thread_frames *last = first;

	while (last->next_idle)
		last = last->next_idle;
	while (!__atomic_compare_exchange_n(&idle_frames, &last->next_idle, first, true,
					    __ATOMIC_RELEASE, __ATOMIC_RELAXED))
		;
}

/* Takes the whole list and gives the rest back, since taking only its head would need a lock. */
static struct thread_frames *take_idle(void)
{
	struct thread_frames *frames = __atomic_exchange_n(&idle_frames, NULL, __ATOMIC_ACQUIRE);

	if (frames && frames->next_idle) {
		add_idle(frames->next_idle);
		frames->next_idle = NULL;
	}
	return frames;
}

static void add_retired(struct thread_frames *frames, struct frame *frame)
{
	frame->next = NULL;
	if (frames->nr_retired++)
		frames->last_retired->next = frame;
	else
		frames->first_retired = frame;
	frames->last_retired = frame;
}

/* Frees the oldest retired frames if that is safe, and otherwise moves them to the queue's end. */
static void reuse_retired(struct thread_frames *frames)
{
	for (int i = 0; i < FRAMES_AT_ONCE && frames->nr_retired; i++) {
		struct frame *frame = frames->first_retired;
		bool has_returned = PERFVAR_ACQUIRE(frame->has_returned);

		if (!PERFVAR_LOAD(has_coroutines) && frames->nr_retired <= RETIREMENT)
			return;
		frames->first_retired = frame->next;
		frames->nr_retired--;
		if (PERFVAR_LOAD(has_coroutines) && !has_returned) {
			add_retired(frames, frame);
			continue;
		}
		frame->has_returned = false;
		frame->next = frames->free;
		frames->free = frame;
	}
}

void frames_refill(void)
{
	struct thread_frames *frames = this_thread.frames  ?:
					       take_idle() ?:
							     allocate(sizeof(*frames));
	struct frame *added;

	if (!frames)
		return;
	if (!this_thread.frames && have_exit_key)
		pthread_setspecific(exit_key, frames);
	this_thread.frames = frames;

	if (!frames->free)
		reuse_retired(frames);
	if (frames->free || frames->nr_allocated >= MAX_FRAMES)
		return;
	added = allocate(FRAMES_AT_ONCE * sizeof(*added));
	for (int i = 0; added && i < FRAMES_AT_ONCE; i++) {
		added[i].next = frames->free;
		frames->free = &added[i];
		frames->nr_allocated++;
	}
}

/* Takes the open frame at @place out of the list, and makes its call the latest of its region. */
static void take_out(struct thread_frames *frames, unsigned int place)
{
	int region = frames->open[place]->region;
	unsigned int nr_later = 0;

	for (frames->nr_open--; place < frames->nr_open; place++) {
		frames->open[place] = frames->open[place + 1];
		nr_later += frames->open[place]->region == region;
	}
	if (nr_later)
		perfvar_raise_call(region, nr_later);
}

void frames_raise(struct frame *frame)
{
	struct thread_frames *frames = this_thread.frames;
	unsigned int place = frames->nr_open - 1;

	while (frames->open[place] != frame)
		place--;
	take_out(frames, place);
	frames->open[frames->nr_open++] = frame;
}

static void retire(struct thread_frames *frames, unsigned int place)
{
	struct frame *frame = frames->open[place];

	take_out(frames, place);
	perfvar_cancel(frame->region);
	__atomic_fetch_add(&frame->status->nr_unfinished, 1, __ATOMIC_RELAXED);
	PERFVAR_RELEASE(frame->owner, NULL);
	add_retired(frames, frame);
}

/* On a single stack, a live call began higher up than every later live call. */
void frames_retire_dead(uintptr_t stack, uintptr_t is_tail_call)
{
	struct thread_frames *frames = this_thread.frames;

	for (unsigned int place = frames->nr_open; place--;) {
		const struct frame *frame = frames->open[place];

		if (PERFVAR_LOAD(frame->has_returned) || frame->stack < stack + !is_tail_call) {
			retire(frames, place);
			continue;
		}
		stack = frame->stack;
		is_tail_call = frame->is_tail_call;
	}
	frames->are_all_live = true;
}

void frames_take_stray(struct frame *frame)
{
	PERFVAR_RELEASE(has_coroutines, true);
	PERFVAR_RELEASE(frame->has_returned, true);
}

/* The thread stays busy, since nothing would give its frames back a second time. */
static void end_thread(void *data)
{
	struct thread_frames *frames = data;

	this_thread = (struct thread_state){ .is_busy = true };
	while (frames->nr_open)
		retire(frames, frames->nr_open - 1);
	memset(frames->is_in_step, 0, sizeof(frames->is_in_step));
	add_idle(frames);
}

void frames_init(void)
{
	have_exit_key = !pthread_key_create(&exit_key, end_thread);
}

/* Counts the calls that exit() has ended, and those that longjmp has left. */
static __attribute__((destructor)) void count_unfinished(void)
{
	const struct thread_frames *frames = this_thread.frames;

	for (unsigned int i = 0; frames && i < frames->nr_open; i++)
		__atomic_fetch_add(&frames->open[i]->status->nr_unfinished, 1, __ATOMIC_RELAXED);
}
