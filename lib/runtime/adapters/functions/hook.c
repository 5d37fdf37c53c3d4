// SPDX-License-Identifier: MIT
/*
 * Begins and ends the region of a patched function. This file is compiled without vector registers,
 * and must call all other code through hook_call_out(); see hook.h.
 */

#include <stddef.h>

#include <perfvar.h>

#include "runtime/adapters/functions/frames.h"
#include "runtime/adapters/functions/objects.h"
#include "runtime/adapters/functions/setup.h"
#include "runtime/adapters/functions/short_calls.h"
#include "runtime/core/private.h"

/*
 * The inline code of <perfvar.h> leaves some cases to the library. The linker's --wrap sends those
 * calls to the functions that are defined here.
 */
#define DEFINE_CALL_OUT(name, parameters, first, second, third)   \
	void real_##name parameters __asm__("__real_" #name);     \
	void safe_##name parameters __asm__("__wrap_" #name);     \
	void safe_##name parameters                               \
	{                                                         \
		hook_call_out(real_##name, first, second, third); \
	}

DEFINE_CALL_OUT(perfvar_begin, (int id), id, 0, 0)
DEFINE_CALL_OUT(perfvar_end, (int id), id, 0, 0)
DEFINE_CALL_OUT(perfvar_end_at, (int id, uint64_t cycles, uint32_t cpu), id, cycles, cpu)

/*
 * A signal handler must find the flag set before any of our state changes, and until it is whole.
 */
static void set_busy(bool is_busy)
{
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
	this_thread.is_busy = is_busy;
	__atomic_signal_fence(__ATOMIC_SEQ_CST);
}

static inline PERFVAR_ALWAYS void begin(int region)
{
	const struct perfvar_timer *timer = PERFVAR_ACQUIRE(setup_timer);
	uint64_t *ticks;

	if (!PERFVAR_RARELY(timer)) {
		perfvar_begin(region);
		return;
	}
	ticks = (uint64_t *)hook_call_out(perfvar_begin_timed, region, setup_timer_id, 0);
	if (ticks)
		*ticks = timer->begin();
}

static inline PERFVAR_ALWAYS void end(int region)
{
	const struct perfvar_timer *timer = PERFVAR_ACQUIRE(setup_timer);

	if (PERFVAR_RARELY(timer))
		hook_call_out(perfvar_end_timed, region, setup_timer_id, timer->end());
	else
		perfvar_end(region);
}

static void start_step(struct thread_frames *frames, int region)
{
	if (frames->is_in_step[region])
		end(region);
	frames->is_in_step[region] = true;
	begin(region);
}

/* Returns whether this thread may open another frame, after it has retired any dead ones. */
static bool has_room(struct thread_frames *frames, uintptr_t stack, bool is_tail_call)
{
	if (!PERFVAR_RARELY(frames->nr_open == PLAN_MAX_DEPTH))
		return true;
	if (!frames->are_all_live ||
	    frames->open[PLAN_MAX_DEPTH - 1]->stack < stack + !is_tail_call)
		hook_call_out(frames_retire_dead, stack, is_tail_call, 0);
	return frames->nr_open < PLAN_MAX_DEPTH;
}

/* Returns the cycle count if this call's length is to be sampled, and otherwise zero. */
static uint64_t start_sample(struct hook *hook, struct thread_frames *frames)
{
	if (hook->actions & PLAN_NEVER_GIVE_UP ||
	    ++frames->calls[hook->region] % SHORT_CALLS_PERIOD)
		return 0;
	if (!PERFVAR_LOAD(short_calls[hook->region].are_too_short))
		return perfvar_cycles();

	function_status_add(hook->status, FUNCTION_GIVEN_UP);
	PERFVAR_RELEASE(hook->target, hook->bypass);
	return 0;
}

static void end_sample(const struct frame *frame)
{
	struct short_calls *calls = &short_calls[frame->region];

	__atomic_fetch_add(&calls->cycles, perfvar_cycles() - frame->sampled_at, __ATOMIC_RELAXED);
	if (!(__atomic_add_fetch(&calls->nr_samples, 1, __ATOMIC_RELAXED) % SHORT_CALLS_SAMPLES))
		hook_call_out(short_calls_judge, calls, 0, 0);
}

static struct frame *start_call(struct hook *hook, uintptr_t stack, bool is_tail_call)
{
	struct thread_frames *frames = this_thread.frames;
	struct frame *frame;

	if (PERFVAR_RARELY(!PERFVAR_ACQUIRE(hook->has_regions))) {
		hook_call_out(setup_regions, hook, 0, 0);
		if (!hook->has_regions)
			return NULL;
	}
	if (PERFVAR_RARELY(!frames || !frames->free)) {
		hook_call_out(frames_refill, 0, 0, 0);
		frames = this_thread.frames;
	}
	if (frames && hook->step_region >= 0)
		start_step(frames, hook->step_region);
	if (hook->region < 0)
		return NULL;
	if (PERFVAR_RARELY(!frames || !frames->free || !has_room(frames, stack, is_tail_call))) {
		function_status_add(hook->status, FUNCTION_TOO_DEEP);
		return NULL;
	}

	frame = frames->free;
	frames->free = frame->next;
	frames->open[frames->nr_open++] = frame;
	frames->are_all_live = false;
	frame->owner = frames;
	frame->status = hook->status;
	frame->stack = stack;
	frame->region = hook->region;
	frame->is_tail_call = is_tail_call;
	frame->sampled_at = start_sample(hook, frames);
	begin(hook->region);
	return frame;
}

struct hook_decision hook_enter(struct hook *hook, uintptr_t stack, uintptr_t return_address)
{
	struct hook_decision decision = { NULL, hook->body };
	bool was_busy = this_thread.is_busy;

	if (PERFVAR_RARELY(hook->actions & PLAN_FOLLOW_LOADER)) {
		set_busy(true);
		hook_call_out(objects_update, 0, 0, 0);
		set_busy(was_busy);
	} else if (!was_busy && !perfvar_slow_path_depth &&
		   !objects_is_in_libperfvar(return_address)) {
		set_busy(true);
		decision.frame = start_call(hook, stack, return_address == (uintptr_t)hook_return);
		set_busy(false);
	}
	return decision;
}

static void end_call(struct thread_frames *frames, struct frame *frame)
{
	if (PERFVAR_RARELY(frames->open[frames->nr_open - 1] != frame))
		hook_call_out(frames_raise, frame, 0, 0);
	end(frame->region);
	if (PERFVAR_RARELY(frame->sampled_at))
		end_sample(frame);

	frames->nr_open--;
	frame->next = frames->free;
	frames->free = frame;
}

void hook_leave(struct frame *frame)
{
	struct thread_frames *frames = this_thread.frames;
	bool was_busy = this_thread.is_busy;

	set_busy(true);
	if (PERFVAR_RARELY(was_busy || !frames || PERFVAR_LOAD(frame->owner) != frames))
		hook_call_out(frames_take_stray, frame, 0, 0);
	else
		end_call(frames, frame);
	set_busy(was_busy);
}
