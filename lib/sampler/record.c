// SPDX-License-Identifier: GPL-2.0-or-later

#include <string.h>

#include "control/limit.h"
#include "format/notes.h"
#include "sampler/command.h"
#include "sampler/machine.h"
#include "sampler/manifest.h"
#include "sampler/record.h"
#include "util/text.h"

struct recording {
	const struct record_request *request;
	struct loop loop;
	struct sampler sampler;
	struct command command;
	struct folder folder;
	json_t *manifest;
	size_t saved_notes;
	bool write_failed;
};

static bool was_asked_for(const struct recording *recording, const char *what)
{
	const struct event_list *events = &recording->sampler.counters.events;

	for (size_t i = 0; recording->request->named_its_events && i < events->count; i++)
		if (!strcmp(what, events->items[i].name))
			return true;
	return text_ends_with(what, ROW_NOTE_SUFFIX) || text_after(what, METRIC_NOTE_PREFIX);
}

static void warn_of_absent_events(const struct recording *recording)
{
	struct error warning;
	const json_t *note;
	size_t i;

	json_array_foreach(recording->sampler.missing, i, note) {
		const char *what = json_get_text(note, "what", "");

		if (!was_asked_for(recording, what))
			continue;
		error_set(&warning, 0, "cannot %s %s: %s",
			  text_after(what, METRIC_NOTE_PREFIX) ? "read" : "count", what,
			  json_get_text(note, "why", ""));
		recording->request->warn(warning.text);
	}
}

static bool check_writes(struct recording *recording, struct error *error)
{
	if (recording->write_failed ||
	    !sampler_check_files(&recording->sampler, &recording->folder, error))
		return true;

	recording->write_failed = true;
	notes_add(recording->sampler.missing, "the rest of the recording", "%s", error->text);
	return false;
}

/* So that the notes survive if we are killed. */
static void save_new_notes(struct recording *recording)
{
	size_t notes = json_array_size(recording->sampler.missing);
	struct error ignored;

	/* On a full disk the one reserved save is kept for the end. */
	if (notes != recording->saved_notes && !recording->write_failed)
		folder_save_manifest(&recording->folder, recording->manifest, false, &ignored);
	recording->saved_notes = notes;
}

/* Returns true once the command itself has ended. */
static bool reap_orphans(struct recording *recording)
{
	struct rusage usage;
	int reaped;

	recording->command.check_children = false;
	while ((reaped = command_reap_orphan(&recording->command, &usage)) > 0)
		counters_add_reaped(&recording->sampler.counters, &usage);
	return reaped < 0;
}

static void follow_command(struct recording *recording)
{
	struct error error, warning;

	do {
		uint64_t deadline_ns = sampler_poll(&recording->sampler);

		if (!check_writes(recording, &error)) {
			error_set(&warning, 0, "%s. The command runs on", error.text);
			recording->request->warn(warning.text);
		}
		save_new_notes(recording);
		loop_wait(&recording->loop, deadline_ns);
	} while (!recording->command.check_children || !reap_orphans(recording));
}

static int finish(struct recording *recording, struct record_result *result, struct error *error)
{
	struct sampler *sampler = &recording->sampler;
	uint64_t end_ns = perfvar_now_ns();
	struct rusage usage;
	int err;

	sampler_stop(sampler, end_ns);
	result->wait_status = command_reap(&recording->command, &usage);
	counters_add_reaped(&sampler->counters, &usage);
	reap_orphans(recording);
	if (task_tree_has_members(&recording->command.tree))
		notes_add(sampler->missing, "the rest of some processes",
			  "they were still running when the command ended");
	if (recording->command.tree.saw_other_network)
		notes_add(sampler->missing, "any regions in another network namespace",
			  "they cannot reach perfvar; fix: start perfvar run inside it");
	sampler_finish(sampler, end_ns);

	check_writes(recording, error);
	manifest_set_end(recording->manifest, sampler, end_ns, result->wait_status);
	err = folder_save_manifest(&recording->folder, recording->manifest, true, error);
	return sampler_check_files(sampler, &recording->folder, error) ?: err;
}

static int run_in_folder(struct recording *recording, struct record_result *result,
			 struct error *error)
{
	uint64_t start_ns;
	int err;

	err = sampler_create_files(&recording->sampler, &recording->folder, error);
	if (err)
		return err;

	if (result->is_first_rank)
		warn_of_absent_events(recording);
	recording->saved_notes = json_array_size(recording->sampler.missing);

	start_ns = perfvar_now_ns();
	sampler_start(&recording->sampler, start_ns);
	result->stage = RECORD_NOT_EXECUTED;
	err = command_release(&recording->command, error);
	if (err)
		return err;

	result->stage = RECORD_RAN;
	manifest_set_start(recording->manifest, start_ns);
	follow_command(recording);
	return finish(recording, result, error);
}

static int run_prepared(struct recording *recording, struct record_result *result,
			struct error *error)
{
	struct launched_job found;
	const struct launched_job *job = launcher_find_job(&found) ? &found : NULL;
	int err;

	result->is_first_rank = !job || !job->rank;
	/* Only now that the child is forked, so that the command keeps its own limit. */
	machine_raise_descriptor_limit();
	err = sampler_attach(&recording->sampler, &recording->command.tree, job, &recording->loop,
			     error);
	if (err)
		return err;

	recording->manifest = manifest_create(&recording->sampler, recording->request->argv, job);
	if (!recording->manifest)
		return error_no_memory(error);

	err = folder_claim(&recording->folder, recording->request->folder, job, recording->manifest,
			   error);
	if (!err) {
		if (job)
			node_join(&recording->sampler.node, job->id, recording->folder.path,
				  &recording->loop);
		memcpy(result->folder, recording->folder.path, sizeof(result->folder));
		err = run_in_folder(recording, result, error);
		if (result->stage == RECORD_RAN)
			folder_close(&recording->folder);
		else
			folder_abandon(&recording->folder);
	}
	json_decref(recording->manifest);
	return err;
}

int record(const struct record_request *request, struct record_result *result, struct error *error)
{
	struct recording recording = { .request = request };
	struct command_setup setup = { sampler_prepare_child, &recording.sampler };
	int err;

	result->stage = RECORD_NOT_SET_UP;
	/* Or this run would be measured on a slowed machine. */
	limits_restore_all(request->warn);

	err = loop_open(&recording.loop);
	if (err)
		return error_set(error, err, "cannot wait for events: %s", strerror(-err));

	err = sampler_open(&recording.sampler, &request->settings, &recording.loop, error);
	if (err)
		goto out_loop;

	err = command_prepare(&recording.command, request->argv, setup, &recording.loop, error);
	if (err)
		goto out_sampler;

	err = run_prepared(&recording, result, error);
	command_close(&recording.command);
out_sampler:
	sampler_close(&recording.sampler);
out_loop:
	loop_close(&recording.loop);
	return err;
}
