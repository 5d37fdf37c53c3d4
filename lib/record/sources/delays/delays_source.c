// SPDX-License-Identifier: GPL-2.0-or-later
/* The source of delays.csv, which says who or what took time from the job's threads. */

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include <perfvar.h>

#include "platform/system_call.h"
#include "record/sources/delays/delays.h"
#include "record/sources/regions/regions_source.h"

/* Long waits matter once they take one part in this many of an interval. */
#define WAITS_MATTER_PART 50
/*
 * Only the module tells each wait's system call. Without it, /proc is asked at each sample. While
 * waits go unnamed and few have been named lately, it is also asked at this period. Such extra
 * looks may preempt the program, so only a few are allowed in each second, and unused ones are
 * saved up.
 */
#define LOOK_PERIOD_NS (7 * NS_PER_MS)
#define LOOK_FOR_NS (150 * NS_PER_MS)
#define ENOUGH_SEEN_WAITS 32
#define FORGET_WAITS_NS (4.0 * NS_PER_S)
#define LOOKS_PER_SECOND 4
#define MAX_SAVED_LOOKS 300
#define MAX_THREADS_A_LOOK 16
#define SPARE_READ_NS (50 * NS_PER_MS)
/* The first readings of the machine's tasks delay the command's start by at most this long. */
#define FIRST_SCAN_NS (2 * NS_PER_MS)
#define THOROUGH_FIRST_SCAN_NS (50 * NS_PER_MS)

struct delays_source {
	struct delays delays;
	bool has_tried, wants_wakers, wants_interrupts, wants_looks;
	uint64_t sampled_ns, next_look_ns;
	double nr_spent_looks;
};

static int open_delays(struct source *source, struct error *error)
{
	static const struct delays_backend *const backends[] = { &module_backend, &cpus_backend,
								 &threads_backend, &proc_backend };
	struct delays *delays = source->state;

	if (source->sampler->settings->rows.no_noise)
		return SOURCE_UNUSED;
	delays->sampler = source->sampler;
	delays->threads.state_size = sizeof(struct delayed_thread);
	for (size_t i = 0; !delays->backend && i < ARRAY_SIZE(backends); i++)
		delays->backend = backends[i]->probe() ? NULL : backends[i];
	return delays->backend ? 0 : SOURCE_UNUSED;
}

static void describe_delays(const struct source *source, json_t *manifest)
{
	const struct delays *delays = source->state;

	json_put(json_object_get(manifest, "sources"), "culprits",
		 json_text(delays->backend ? delays->backend->name : NULL));
	json_put(manifest, "recorder_pid", json_integer(getpid()));
}

static bool is_wanted_from_start(const struct sampler *sampler)
{
	return sampler->settings->stores_stacks || sampler->settings->observes_steps;
}

static void start_delays(struct source *source, uint64_t now_ns)
{
	struct delays *delays = source->state;

	if (!delays->backend->is_exact)
		task_scan_start(&delays->scan, is_wanted_from_start(source->sampler) ?
						       THOROUGH_FIRST_SCAN_NS :
						       FIRST_SCAN_NS);
}

static void add_cpus(struct delays *delays, const struct delayed_thread *thread)
{
	struct cpu_set allowed;

	if (!cpu_set_get_affinity(&allowed, thread->id.tid))
		cpu_set_add_all(&delays->cpus, &allowed);
}

static void add_thread(void *data, void *thread)
{
	struct delays *delays = data;

	add_cpus(delays, thread);
	if (delays->backend->add_thread)
		delays->backend->add_thread(delays, thread);
}

static void drop_thread(void *data, void *state)
{
	struct delayed_thread *thread = state;

	perf_ring_close(&thread->ring);
}

/* A command may bind its threads or move to another cgroup after its start. */
static void follow_placement(struct delays *delays)
{
	const struct job_thread *last;

	if (!delays->threads.threads.count)
		return;
	thread_set_for_each(struct delayed_thread, thread, &delays->threads)
		add_cpus(delays, thread);
	last = delays->threads.threads.items[delays->threads.threads.count - 1];
	if (!delays->quotas.list.count)
		cpu_quotas_open(&delays->quotas, last->pid);
}

static void begin(struct source *source, uint64_t now_ns)
{
	struct delays_source *state = source->state;
	struct delays *delays = &state->delays;
	struct error why;
	int err = delays->backend->open ? delays->backend->open(delays) : 0;

	state->has_tried = true;
	if (err)
		error_set(&why, err, "%s", strerror(-err));
	if (err || sampler_create_file(source, 0, &why)) {
		notes_add(source->sampler->missing, NOTE_ABSENT, "culprits", "%s", why.text);
		return;
	}

	delays->output = source->files;
	output_text(delays->output, DELAY_COLUMNS "\n");
	thread_set_add_new(&delays->threads, source->sampler, add_thread, delays);
	follow_placement(delays);
	delays->backend->read(delays, now_ns);
	cpu_times_sample(delays, now_ns);
	state->sampled_ns = now_ns;
}

/* Asks /proc about the threads that are in a wait which has not been seen yet. */
static void look_at_waits(struct delays *delays)
{
	size_t count = 0;

	thread_set_for_each(struct delayed_thread, thread, &delays->threads) {
		bool has_events = delays->backend->is_exact || thread->ring.page;
		struct system_call call;

		if (has_events && (thread->state != THREAD_BLOCKED ||
				   thread->seen_ns >= thread->off_cpu.begin_ns))
			continue;
		if (count++ == MAX_THREADS_A_LOOK)
			return;
		if (!system_call_of_thread(&call, thread->id.pid, thread->id.tid))
			continue;
		thread->seen_call = delays_name(delays, call.name);
		thread->seen_file = delays_name(delays, call.file);
		thread->seen_ns = perfvar_now_ns();
	}
}

static void read_events(struct delays *delays, uint64_t now_ns)
{
	thread_set_add_new(&delays->threads, delays->sampler, add_thread, delays);
	delays->backend->read(delays, now_ns);
	look_at_waits(delays);
	delays->read_ns = now_ns;
}

/* The file is started when the first region appears, so a job without regions pays nothing. */
static uint64_t poll_delays(struct source *source, uint64_t now_ns)
{
	struct delays_source *state = source->state;
	struct delays *delays = &state->delays;

	if (!state->has_tried &&
	    (is_wanted_from_start(source->sampler) || regions_have_begun(source->sampler)))
		begin(source, now_ns);
	if (!delays->output)
		return LOOP_NEVER;

	thread_set_add_new(&delays->threads, source->sampler, add_thread, delays);
	/* If the loop is awake anyway, the backend's rings are emptied, lest they fill up. */
	if (now_ns > delays->read_ns + SPARE_READ_NS && now_ns < source->sampler->next_sample_ns)
		read_events(delays, now_ns);
	if (!state->wants_looks || now_ns > delays->waited_until_ns + LOOK_FOR_NS)
		return LOOP_NEVER;
	if (now_ns >= state->next_look_ns) {
		read_events(delays, now_ns);
		/* The period varies, so that the looks do not keep in step with the program. */
		state->next_look_ns = now_ns + LOOK_PERIOD_NS / 2 + random() % LOOK_PERIOD_NS;
		state->nr_spent_looks++;
	}
	return state->next_look_ns;
}

static void ask_for_more(struct delays_source *state, uint64_t now_ns)
{
	struct delays *delays = &state->delays;
	const struct delays_backend *backend = delays->backend;
	uint64_t least_ns = (now_ns - state->sampled_ns) / WAITS_MATTER_PART;
	double elapsed_ns = (double)(now_ns - state->sampled_ns);
	bool has_many_interrupts = cpu_times_sample(delays, now_ns);

	if (backend->add_wakers && !state->wants_wakers && delays->waited_ns > least_ns) {
		state->wants_wakers = true;
		backend->add_wakers(delays);
	}
	if (backend->add_interrupts && !state->wants_interrupts && has_many_interrupts) {
		state->wants_interrupts = true;
		backend->add_interrupts(delays);
	}
	state->wants_looks = delays->unnamed_ns > least_ns &&
			     delays->nr_seen_waits < ENOUGH_SEEN_WAITS &&
			     state->nr_spent_looks < MAX_SAVED_LOOKS;
	delays->nr_seen_waits *= exp(-elapsed_ns / FORGET_WAITS_NS);
	state->nr_spent_looks =
		fmax(state->nr_spent_looks - elapsed_ns * LOOKS_PER_SECOND / NS_PER_S, 0);
	delays->waited_ns = 0;
	delays->unnamed_ns = 0;
	state->sampled_ns = now_ns;
}

static void write_delays(struct delays *delays, uint64_t now_ns, bool is_last)
{
	read_events(delays, now_ns);
	delays_settle(delays, now_ns, is_last);
	thread_set_for_each(struct delayed_thread, thread, &delays->threads)
		delays_log_sums(delays, thread);
	thread_set_drop_ended(&delays->threads, delays->sampler, drop_thread, delays);
}

static void sample_delays(struct source *source, uint64_t now_ns)
{
	uint64_t nr_samples = source->sampler->nr_samples;
	struct delays *delays = source->state;

	if (!delays->output)
		return;
	write_delays(delays, now_ns, false);
	ask_for_more(source->state, now_ns);
	if (!(nr_samples & (nr_samples + 1)))
		follow_placement(delays);
}

static void stop_delays(struct source *source, uint64_t end_ns)
{
	struct sampler *sampler = source->sampler;
	struct delays *delays = source->state;

	if (!delays->output)
		return;
	write_delays(delays, end_ns, true);
	delays->times.next_ns = 0;
	cpu_times_sample(delays, end_ns);
	if (!delays->nr_gaps)
		return;
	notes_add(
		sampler->missing, NOTE_ABSENT, "culprits of some delays",
		"%" PRIu64
		" times there were more context switches between two samples than perfvar has room for; fix: sample more often, with -i",
		delays->nr_gaps);
	/* The calls and their times are all there, so this is no cause for a warning. */
	notes_add(sampler->foreseen, NOTE_ABSENT, "culprits of some delays", "%s", "");
}

static void close_delays(struct source *source)
{
	struct delays *delays = source->state;

	if (delays->backend && delays->backend->close)
		delays->backend->close(delays);
	thread_set_drop_ended(&delays->threads, NULL, drop_thread, delays);
	array_for_each(history, &delays->histories)
		free(*history);
	free(delays->histories.items);
	free(delays->queue.items);
	free(delays->preemptions.items);
	cpu_quotas_close(&delays->quotas);
	task_scan_free(&delays->scan);
	cpu_times_free(&delays->times);
	map_free(&delays->names);
}

const struct source_ops delays_source = {
	.state_size = sizeof(struct delays_source),
	.files = { RUN_DELAYS },
	.creates_files_on_demand = true,
	.open = open_delays,
	.describe = describe_delays,
	.start = start_delays,
	.poll = poll_delays,
	.sample = sample_delays,
	.stop = stop_delays,
	.close = close_delays,
};
