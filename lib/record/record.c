// SPDX-License-Identifier: GPL-2.0-or-later

#include <fcntl.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/notes.h"
#include "dvfs/freq_cap.h"
#include "platform/machine.h"
#include "record/end_time.h"
#include "record/manifest.h"
#include "record/record.h"
#include "record/sources/regions/cut_off.h"
#include "record/target/command.h"
#include "record/warnings.h"
#include "runfile/mpi_regions.h"

struct recording {
	const struct record_request *request;
	struct loop loop;
	struct sampler sampler;
	struct command command;
	struct folder folder;
	struct cut_off cut_off;
	/* Null unless this is a rank of a job. */
	const struct launched_job *job;
	json_t *manifest;
	/* The command was still running at the second of these. */
	uint64_t start_ns, running_ns;
	size_t saved_notes;
	bool write_failed;
};

static bool check_writes(struct recording *recording, struct error *error)
{
	if (recording->write_failed ||
	    !sampler_check_files(&recording->sampler, &recording->folder, error))
		return true;

	recording->write_failed = true;
	notes_add(recording->sampler.missing, NOTE_ABSENT, "the rest of the recording", "%s",
		  error->text);
	notes_add(recording->sampler.foreseen, NOTE_ABSENT, "the rest of the recording", "%s",
		  error->text);
	return false;
}

/* So that the notes survive if we are killed. */
static void save_new_notes(struct recording *recording)
{
	size_t notes = notes_count(recording->sampler.missing);
	struct error ignored;

	/* On a full disk the one reserved save is kept for the end. */
	if (notes != recording->saved_notes && !recording->write_failed) {
		manifest_set_notes(recording->manifest, &recording->sampler);
		folder_save_manifest(&recording->folder, recording->manifest, false, &ignored);
	}
	recording->saved_notes = notes;
}

/* Returns true once the command itself has ended. */
static bool reap_orphans(struct recording *recording)
{
	struct rusage usage;
	int reaped;

	while ((reaped = command_reap_orphan(&recording->command, &usage)) > 0)
		counters_add_reaped(&recording->sampler.counters, &usage);
	return reaped < 0;
}

static void follow_command(struct recording *recording)
{
	struct sampler *sampler = &recording->sampler;
	struct command *command = &recording->command;
	struct error error, warning;
	bool has_ended = false;

	recording->running_ns = recording->start_ns;
	while (!has_ended) {
		uint64_t deadline_ns = sampler_poll(sampler), asleep_ns, woken_ns;
		bool has_slept;

		cut_off_look(&recording->cut_off, &command->tree, sampler->counters.walks,
			     &sampler->collector);
		if (!check_writes(recording, &error)) {
			error_set(&warning, 0, "%s. The command runs on", error.text);
			recording->request->warn(warning.text);
		}
		save_new_notes(recording);

		asleep_ns = perfvar_now_ns();
		has_slept = loop_wait(&recording->loop, deadline_ns);
		woken_ns = perfvar_now_ns();
		has_slept &= woken_ns > asleep_ns + NS_PER_MS &&
			     woken_ns < deadline_ns + END_TIME_MAX_DELAY_NS;

		/* If we slept as planned, the command's end has woken us at once. */
		has_ended = reap_orphans(recording);
		if (!has_ended || has_slept)
			recording->running_ns = woken_ns;
	}
}

static int finish(struct recording *recording, struct record_result *result, struct error *error)
{
	struct sampler *sampler = &recording->sampler;
	uint64_t now_ns = perfvar_now_ns(), end_ns = end_time_find(sampler, recording->start_ns,
								   recording->running_ns, now_ns);
	struct rusage usage;
	int err;

	sampler_stop(sampler, now_ns);
	result->wait_status = command_reap(&recording->command, &usage);
	counters_add_reaped(&sampler->counters, &usage);
	reap_orphans(recording);
	if (task_tree_has_members(&recording->command.tree))
		notes_add(
			sampler->missing, NOTE_LEFT_RUNNING, RUN_NOTE_LEFT_RUNNING,
			"they were still running when the command ended; fix: have the command wait for them");
	sampler_finish(sampler, now_ns);
	cut_off_finish(&recording->cut_off, recording->request->argv, &sampler->collector);

	check_writes(recording, error);
	manifest_set_end(recording->manifest, sampler, end_ns, result->wait_status);
	json_put(json_object_get(recording->manifest, "end"), "last_sample_ns", json_u64(now_ns));
	manifest_set_notes(recording->manifest, sampler);
	err = folder_save_manifest(&recording->folder, recording->manifest, true, error);
	warnings_tell_lost(recording->request, sampler, recording->job);
	return sampler_check_files(sampler, &recording->folder, error) ?: err;
}

/* An empty setting hides one that an enclosing run may have made. */
static void name_mpi_roll(const struct recording *recording, char setting[COMMAND_SETTING_SIZE])
{
	char folder[PATH_MAX];

	*setting = '\0';
	if (!recording->request->settings.wraps_mpi)
		return;
	if (recording->job && realpath(recording->folder.path, folder))
		snprintf(setting, COMMAND_SETTING_SIZE,
			 MPI_ROLL_VARIABLE "=%" PRIu64 ":%s/" MPI_ROLL_FILE, recording->job->rank,
			 folder);
	else
		snprintf(setting, COMMAND_SETTING_SIZE, MPI_ROLL_VARIABLE "=");
}

/* A rank that comes later than this finds our mark gone, and so cannot decide for barriers. */
static void remove_mpi_roll(const struct recording *recording)
{
	if (!recording->request->settings.wraps_mpi || !recording->job)
		return;
	unlinkat(recording->folder.fd, MPI_ROLL_FILE, 0);
	unlinkat(recording->folder.fd, MPI_ROLL_FILE MPI_VERDICT_SUFFIX, 0);
}

static int run_in_folder(struct recording *recording, struct record_result *result,
			 struct error *error)
{
	char setting[COMMAND_SETTING_SIZE];
	int err;

	err = sampler_create_files(&recording->sampler, &recording->folder, error);
	if (err)
		return err;

	if (result->is_first_rank)
		warnings_tell_absent(recording->request, &recording->sampler);
	recording->saved_notes = notes_count(recording->sampler.missing);
	name_mpi_roll(recording, setting);

	recording->start_ns = perfvar_now_ns();
	sampler_start(&recording->sampler, recording->start_ns);
	result->stage = RECORD_NOT_EXECUTED;
	err = command_release(&recording->command, setting, error);
	if (err)
		return err;

	result->stage = RECORD_RAN;
	manifest_set_start(recording->manifest, recording->start_ns);
	follow_command(recording);
	err = finish(recording, result, error);
	remove_mpi_roll(recording);
	return err;
}

static int run_prepared(struct recording *recording, struct record_result *result,
			struct error *error)
{
	struct launched_job found;
	const struct launched_job *job = launcher_find_job(&found) ? &found : NULL;
	int err;

	recording->job = job;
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
