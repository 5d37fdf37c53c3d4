// SPDX-License-Identifier: GPL-2.0-or-later
/* The source of call stacks, and of the steps that are timed from outside the program. */

#include <inttypes.h>
#include <stdlib.h>
#include <sys/param.h>

#include "platform/perf.h"
#include "record/sampler.h"
#include "runfile/stacks.h"

static bool is_wanted(const struct source *source)
{
	return source->sampler->settings->stores_stacks ||
	       source->sampler->settings->observes_steps;
}

static void describe_stacks(const struct source *source, json_t *manifest)
{
	const struct sampler_settings *settings = source->sampler->settings;
	json_t *stored = json_object_get(manifest, "settings");

	json_put(stored, "stacks", json_boolean(settings->stores_stacks));
	json_put(stored, "observes_steps", json_boolean(settings->observes_steps));
	json_put(stored, "explain", json_boolean(settings->is_explaining));
}

#ifdef HAVE_SYMBOLS
#include "record/sources/stacks/stacks.h"

/* The hits of the breakpoints are rationed at least this often, whatever the run's interval is. */
#define MAX_PAUSE_NS (210 * NS_PER_MS)
#define FIRST_READ_NS (20 * NS_PER_MS)

struct stacks_source {
	struct stacks stacks;
	uint64_t next_poll_ns;
};

static void note_no_samples(const struct source *source, int err)
{
	struct error why;

	perf_explain(err, &why);
	notes_add(source->sampler->missing, NOTE_ABSENT, STACKS_SUBJECT, "%s", why.text);
}

static int open_stacks(struct source *source, struct error *error)
{
	const struct sampler *sampler = source->sampler;
	struct stacks *stacks = source->state;
	struct cpu_set allowed = { 0 };
	int err;

	if (!is_wanted(source))
		return SOURCE_UNUSED;
	err = perf_probe_access(false);
	if (err) {
		note_no_samples(source, err);
		notes_add(sampler->warnings, NOTE_ABSENT, STACKS_SUBJECT,
			  "no call stacks were sampled: %s",
			  notes_find(sampler->missing, STACKS_SUBJECT)->why);
		return SOURCE_UNUSED;
	}

	object_file_stay_offline();
	cpu_set_get_affinity(&allowed, sampler->target->tree.root);
	*stacks = (struct stacks){ source,
				   { sizeof(struct sampled_thread) },
				   .nr_cpus = cpu_set_count(&allowed) };
	if (!sampler->settings->observed_step.list.count)
		return 0;
	return steps_choose_named(stacks, sampler->settings->observed_step.list.items, error);
}

static void create_file(struct source *source, size_t index, const char *columns)
{
	struct error why;

	if (sampler_create_file(source, index, &why))
		notes_add(source->sampler->missing, NOTE_LOSS, STACKS_SUBJECT, "%s", why.text);
	else
		output_text(&source->files[index], columns);
}

static void connect_files(struct source *source)
{
	if (source->sampler->settings->stores_stacks) {
		create_file(source, FILE_FRAMES, FRAME_COLUMNS "\n");
		create_file(source, FILE_STACKS, STACK_COLUMNS "\n");
	}
	if (source->sampler->settings->observes_steps)
		create_file(source, FILE_STEPS, STEP_COLUMNS "\n");
}

static void start_stacks(struct source *source, uint64_t now_ns)
{
	((struct stacks *)source->state)->start_ns = now_ns;
}

/* The times divide the interval evenly, so that the ranks of a job wake together here too. */
static uint64_t next_on_grid(const struct sampler *sampler, uint64_t now_ns, uint64_t limit_ns)
{
	uint64_t interval_ns = sampler->settings->interval_ns, sample_ns = sampler->next_sample_ns;
	uint64_t pause_ns = interval_ns / (interval_ns / limit_ns + 1);

	while (sample_ns <= now_ns)
		sample_ns += interval_ns;
	return sample_ns - (sample_ns - now_ns - 1) / pause_ns * pause_ns;
}

static void read_all(struct source *source, uint64_t now_ns)
{
	struct stacks_source *state = source->state;
	struct stacks *stacks = &state->stacks;
	uint64_t pause_ns = stacks_read_samples(stacks, now_ns), search_ns = LOOP_NEVER;

	if (source->files[FILE_STEPS].buffer) {
		if (!stacks->is_named && !steps_follow_leader(stacks, now_ns))
			search_ns = steps_search(stacks, now_ns);
		thread_set_for_each(struct sampled_thread, thread, &stacks->threads)
			steps_read(stacks, thread, now_ns);
	}
	thread_set_drop_ended(&stacks->threads, source->sampler, stacks_drop_thread, stacks);
	state->next_poll_ns = next_on_grid(source->sampler, now_ns,
					   MIN(MIN(pause_ns / 8 * 7, search_ns), MAX_PAUSE_NS));
}

/* A new process may end soon, and its mappings with it, so its first samples are read early. */
static uint64_t poll_stacks(struct source *source, uint64_t now_ns)
{
	struct stacks_source *state = source->state;

	if (thread_set_add_new(&state->stacks.threads, source->sampler, stacks_add_thread, state))
		state->next_poll_ns = MIN(state->next_poll_ns, now_ns + FIRST_READ_NS);
	if (now_ns >= state->next_poll_ns && now_ns < source->sampler->next_sample_ns)
		read_all(source, now_ns);
	return state->next_poll_ns;
}

static void stop_stacks(struct source *source, uint64_t end_ns)
{
	struct sampler *sampler = source->sampler;
	struct stacks *stacks = source->state;

	read_all(source, end_ns);
	steps_withdraw_choice(stacks);
	thread_set_drop_ended(&stacks->threads, NULL, stacks_drop_thread, stacks);

	if (stacks->sample_error == -ENOMEM)
		notes_add(sampler->missing, NOTE_ABSENT, STACKS_SUBJECT " of some threads",
			  "each thread needs some locked memory; fix: raise ulimit -l");
	else if (stacks->sample_error)
		note_no_samples(source, stacks->sample_error);
	if (stacks->nr_lost > stacks->nr_samples / 10)
		notes_add(
			sampler->missing, NOTE_ABSENT, "some " STACKS_SUBJECT,
			"%" PRIu64
			" samples were lost because perfvar did not get to read them in time; fix: leave a core free for perfvar",
			stacks->nr_lost);
	if (stacks->breakpoint_error)
		notes_add(
			sampler->missing, NOTE_ABSENT, STEPS_SUBJECT,
			"this machine gives no hardware breakpoints (%s); fix: start the program under perfvar, and name a function with --step",
			strerror(-stacks->breakpoint_error));
}

static void describe_end(const struct source *source, json_t *end)
{
	const struct stacks *stacks = source->state;
	const struct code_function *step = source->is_in_use ? steps_best(stacks) : NULL;
	const struct step_candidate *candidate = step ? &stacks->candidates.items[step->number] :
							NULL;

	if (source->sampler->settings->observes_steps)
		json_put(end, "step",
			 step ? json_pack("{s:o, s:I, s:I}", "function",
					  json_text(strndupa(step->name, STACK_MAX_NAME)),
					  "timed_ns", (json_int_t)candidate->timed_ns, "untimed_ns",
					  (json_int_t)candidate->untimed_ns) :
				json_null());
}

static void close_stacks(struct source *source)
{
	struct stacks *stacks = source->state;

	thread_set_drop_ended(&stacks->threads, NULL, stacks_drop_thread, stacks);
	code_objects_free(&stacks->objects);
	map_free(&stacks->frame_numbers);
	free(stacks->frames.items);
	free(stacks->roles.items);
	free(stacks->candidates.items);
}

const struct source_ops stacks_source = {
	.state_size = sizeof(struct stacks_source),
	.files = { [FILE_FRAMES] = RUN_FRAMES,
		   [FILE_STACKS] = RUN_STACKS,
		   [FILE_STEPS] = RUN_STEPS },
	.creates_files_on_demand = true,
	.open = open_stacks,
	.describe = describe_stacks,
	.connect_files = connect_files,
	.start = start_stacks,
	.poll = poll_stacks,
	.sample = read_all,
	.stop = stop_stacks,
	.describe_end = describe_end,
	.close = close_stacks,
};
#else
static int open_stacks(struct source *source, struct error *error)
{
	static const char why[] =
		"this build cannot unwind stacks, since libdw or libiberty was not found; fix: install them and build again";

	if (is_wanted(source)) {
		notes_add(source->sampler->missing, NOTE_ABSENT, STACKS_SUBJECT, "%s", why);
		notes_add(source->sampler->warnings, NOTE_ABSENT, STACKS_SUBJECT, "%s", why);
	}
	return SOURCE_UNUSED;
}

const struct source_ops stacks_source = { .open = open_stacks, .describe = describe_stacks };
#endif
