// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Has perf copy each busy thread's stack at intervals of its time on a CPU, and unwinds the copies.
 * Only the functions are kept, so the program's data never reaches the run folder.
 */

#include <inttypes.h>
#include <stdlib.h>
#include <sys/ioctl.h>
#include <sys/param.h>
#include <unistd.h>

#include <perfvar.h>

#include "base/text.h"
#include "record/sources/stacks/stacks.h"

/* Half of this does not reach from inside printf() to its caller's callers. */
#define COPY_SIZE (16UL << 10)
#define RING_SIZE (1UL << 20)
#define MIN_RING_SIZE (64UL << 10)
/* The period is a prime number of microseconds, so that it keeps in step with nothing. */
#define MIN_PERIOD_NS (2003 * NS_PER_US)
#define MAX_PERIOD_NS (50 * NS_PER_MS)
/* Unwinding may take one part in this many of each thread's time. */
#define UNWINDING_PART 250
#define SAMPLES_TO_PRICE 128
/* If a sample seems to take longer than this, we have probably been preempted. */
#define MAX_UNWINDING_NS (200 * NS_PER_US)
/* A long run has samples enough, so the period grows to this part of the run, up to a limit. */
#define RUN_PER_PERIOD 600
#define LONG_RUN_PERIOD_NS (10 * NS_PER_MS)
/* Past the first threads, one gets a ring only when it has been busy for this long. */
#define BUSY_NS (10 * NS_PER_MS)
#define THREADS_TO_CHECK 32

enum role {
	ROLE_UNKNOWN,
	ROLE_OWN,
	/* The function serves whatever has called it, as those of libc do. */
	ROLE_SYSTEM,
	/* The function is a part of MPI or OpenMP, or is named as a barrier or a spin lock. */
	ROLE_WAITING,
};

struct stack_record {
	struct perf_event_header header;
	uint64_t time_ns, abi;
	uint64_t registers[__builtin_popcountll(UNWINDER_REGISTERS)];
	/* The copy is followed by the size of its valid part. */
	uint64_t size;
	char bytes[];
};

static enum role find_role(const struct code_function *function)
{
	static const char *const runtimes[] = { "libgomp",   "libomp",	      "libiomp", "libnvomp",
						"libmpi",    "libopen-",      "mca_",	 "libpmix",
						"libfabric", "libucp",	      "libuct",	 "libucs",
						"libpsm",    "libperfvar-mpi" };
	const char *object = function->object->name;

	for (size_t i = 0; i < ARRAY_SIZE(runtimes); i++)
		if (text_after(object, runtimes[i]))
			return ROLE_WAITING;
	if (strcasestr(function->name, "barrier") || strcasestr(function->name, "spin_lock"))
		return ROLE_WAITING;
	if (pattern_is_system_library(object) || text_after(object, "libperfvar") || *object == '[')
		return ROLE_SYSTEM;
	return ROLE_OWN;
}

static enum role role_of(struct stacks *stacks, const struct code_function *function)
{
	size_t number = function->number;

	if (number >= stacks->roles.count &&
	    !array_extend(&stacks->roles, number + 1 - stacks->roles.count))
		return ROLE_SYSTEM;
	stacks->roles.items[number] = stacks->roles.items[number] ?: find_role(function);
	return stacks->roles.items[number];
}

bool stacks_is_own(struct stacks *stacks, const struct code_function *function)
{
	return role_of(stacks, function) == ROLE_OWN;
}

static bool is_waiting(struct stacks *stacks, struct code_function **functions, size_t count)
{
	for (size_t i = 0; i < count; i++)
		if (role_of(stacks, functions[i]) != ROLE_SYSTEM)
			return role_of(stacks, functions[i]) == ROLE_WAITING;
	return false;
}

static void write_frame(struct output *output, uint32_t number, const struct frame *frame)
{
	char address[32];

	snprintf(address, sizeof(address), ",0x%" PRIx64 ",", frame->function->address);
	output_number(output, number);
	output_cell_if(output, frame->caller, frame->caller);
	output_text(output, ",");
	output_quoted(output, frame->function->object->name, false);
	output_text(output, ",");
	output_text(output, frame->function->object->build_id);
	output_text(output, address);
	output_quoted(output, strndupa(frame->function->name, STACK_MAX_NAME), false);
	output_end_row(output);
}

/* Returns the frame of @function under @caller, or @caller itself if there are too many frames. */
static uint32_t frame_of(struct stacks *stacks, uint32_t caller, struct code_function *function)
{
	uint64_t key = (uint64_t)caller << 32 | function->number;
	ssize_t known = map_get_number(&stacks->frame_numbers, key);
	struct frame *frame;

	if (known != MAP_ABSENT)
		return known;
	frame = stacks->frames.count < STACK_MAX_FRAMES ? array_push(&stacks->frames) : NULL;
	if (!frame)
		return caller;
	*frame = (struct frame){ function, caller };
	map_put_number(&stacks->frame_numbers, key, stacks->frames.count);
	if (stacks->source->files[FILE_FRAMES].buffer)
		write_frame(&stacks->source->files[FILE_FRAMES], stacks->frames.count, frame);
	return stacks->frames.count;
}

static void take_sample(struct stacks *stacks, struct sampled_thread *thread,
			const struct stack_record *record)
{
	struct output *output = &stacks->source->files[FILE_STACKS];
	struct code_function *functions[UNWINDER_MAX_DEPTH];
	struct stack_copy copy = { record->registers, record->bytes };
	uint32_t frame = 0;
	size_t count;
	bool waits;

	if (record->abi != PERF_SAMPLE_REGS_ABI_64 || !record->size)
		return;
	memcpy(&copy.size, record->bytes + record->size, sizeof(copy.size));
	count = unwinder_unwind(&thread->process->unwinder, copy, functions, &waits);
	waits = waits || is_waiting(stacks, functions, count);
	while (count)
		frame = frame_of(stacks, frame, functions[--count]);
	if (!frame)
		return;

	stacks->nr_samples++;
	if (!waits) {
		thread->recent[thread->nr_recent++ % STACKS_RECENT] = frame;
		thread->activity++;
	}
	if (!output->buffer)
		return;
	output_number(output, perf_ring_time_ns(record->time_ns));
	output_cell(output, thread->id.pid);
	output_cell(output, thread->id.tid);
	output_cell(output, thread->period_ns);
	output_cell(output, frame);
	output_cell(output, waits);
	output_end_row(output);
}

/* Reading the mappings or a new object is no measure of what later samples cost. */
static void read_thread(struct stacks *stacks, struct sampled_thread *thread)
{
	const struct perf_event_header *record;

	while ((record = perf_ring_peek(&thread->samples))) {
		size_t nr_frames = stacks->frames.count;
		bool was_stale = thread->process->unwinder.is_stale;
		uint64_t begin_ns = perfvar_now_ns();

		if (record->type == PERF_RECORD_SAMPLE)
			take_sample(stacks, thread, (const void *)record);
		if (record->type == PERF_RECORD_SAMPLE && !was_stale &&
		    nr_frames == stacks->frames.count) {
			stacks->unwinding_ns += MIN(perfvar_now_ns() - begin_ns, MAX_UNWINDING_NS);
			stacks->nr_unwound++;
		}
		thread->process->unwinder.is_stale |= record->type == PERF_RECORD_MMAP;
		if (record->type == PERF_RECORD_LOST)
			stacks->nr_lost += ((const uint64_t *)(record + 1))[1];
		perf_ring_consume(&thread->samples, record);
	}
}

/*
 * Where perf allows it, time in the kernel is sampled too, and counts for the function that asked.
 */
static void open_ring(struct stacks *stacks, struct sampled_thread *thread)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_CPU_CLOCK,
		.sample_period = stacks->period_ns,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_REGS_USER | PERF_SAMPLE_STACK_USER,
		.sample_regs_user = UNWINDER_REGISTERS,
		.sample_stack_user = COPY_SIZE,
		.mmap = 1,
	};
	int err = perf_ring_open(&thread->samples, &attr, thread->id.tid, -1, RING_SIZE,
				 MIN_RING_SIZE);

	attr.exclude_kernel = 1;
	if (err == -EACCES)
		err = perf_ring_open(&thread->samples, &attr, thread->id.tid, -1, RING_SIZE,
				     MIN_RING_SIZE);
	if (err != -ESRCH)
		stacks->sample_error = stacks->sample_error ?: err;
	stacks->nr_rings += !err;
	thread->period_ns = stacks->period_ns;
	thread->process->unwinder.is_stale = true;
}

void stacks_add_thread(void *data, void *state)
{
	struct sampled_thread *thread = state;
	struct stacks *stacks = data;

	thread_set_for_each(struct sampled_thread, other, &stacks->threads)
		if (other->id.pid == thread->id.pid && other->process)
			thread->process = other->process;
	if (!thread->process) {
		thread->process = calloc(1, sizeof(*thread->process));
		if (!thread->process)
			return;
		thread->process->unwinder = unwinder_new(&stacks->objects, thread->id.pid);
	}
	thread->process->nr_threads++;

	stacks->period_ns = stacks->period_ns ?: MIN_PERIOD_NS;
	if (stacks->nr_rings < stacks->nr_cpus + 2)
		open_ring(stacks, thread);
}

void stacks_drop_thread(void *data, void *state)
{
	struct sampled_thread *thread = state;
	struct stacks *stacks = data;

	for (size_t i = 0; i < STEPS_NR_BREAKPOINTS; i++)
		steps_clear(&thread->breakpoints[i]);
	perf_ring_close(&thread->hits);
	stacks->nr_rings -= !!thread->samples.page;
	perf_ring_close(&thread->samples);
	if (thread->process && !--thread->process->nr_threads) {
		unwinder_close(&thread->process->unwinder);
		free(thread->process);
	}
}

/* A server may have thousands of threads, of which few do the work. */
static void find_busy_threads(struct stacks *stacks)
{
	size_t count = stacks->threads.threads.count;
	struct task_schedule schedule;

	for (size_t i = 0; i < MIN(count, THREADS_TO_CHECK); i++) {
		struct sampled_thread *thread =
			stacks->threads.threads.items[stacks->next_checked++ % count];

		if (thread->samples.page || !thread->process ||
		    stacks->nr_rings >= 4 * (stacks->nr_cpus + 4) ||
		    task_read_schedule(&schedule, thread->id.pid, thread->id.tid))
			continue;
		thread->running_ns = thread->running_ns ?: schedule.running_ns + 1;
		if (schedule.running_ns < thread->running_ns + BUSY_NS)
			continue;
		thread->running_ns = schedule.running_ns;
		open_ring(stacks, thread);
	}
}

static void choose_period(struct stacks *stacks, uint64_t now_ns)
{
	uint64_t period_ns;

	if (stacks->nr_unwound < SAMPLES_TO_PRICE)
		return;
	period_ns = MAX(UNWINDING_PART * stacks->unwinding_ns / stacks->nr_unwound,
			MIN((now_ns - stacks->start_ns) / RUN_PER_PERIOD, LONG_RUN_PERIOD_NS));
	period_ns = MIN(period_ns, 2 * stacks->period_ns);
	/* Each change interrupts every thread, so the period moves in steps of half its minimum. */
	stacks->period_ns = MIN(MAX(period_ns / (MIN_PERIOD_NS / 2), 2) * (MIN_PERIOD_NS / 2),
				MAX_PERIOD_NS);
	stacks->unwinding_ns = 0;
	stacks->nr_unwound = 0;
}

uint64_t stacks_read_samples(struct stacks *stacks, uint64_t now_ns)
{
	uint64_t room_ns = LOOP_NEVER;

	choose_period(stacks, now_ns);
	find_busy_threads(stacks);
	thread_set_for_each(struct sampled_thread, thread, &stacks->threads) {
		if (!thread->samples.page)
			continue;
		read_thread(stacks, thread);
		if (thread->period_ns != stacks->period_ns &&
		    !ioctl(thread->samples.fd, PERF_EVENT_IOC_PERIOD, &stacks->period_ns))
			thread->period_ns = stacks->period_ns;
		room_ns = MIN(room_ns, (thread->samples.page->data_size / COPY_SIZE - 1) *
					       thread->period_ns);
	}
	return room_ns;
}
