// SPDX-License-Identifier: GPL-2.0-or-later
/* perfvar sim run, and scorsa-sched */

#include <errno.h>
#include <limits.h>
#include <stdlib.h>

#include "base/notes.h"
#include "cli.h"
#include "sim/engine/scheduler.h"
#include "sim/formats/cluster_files.h"
#include "sim/formats/workload_file.h"
#include "sim/sim.h"
#include "timers/experiment.h"

#define IDS_LENGTH 200

struct session {
	struct sim_request request;
	enum results_files files;
	struct cluster cluster;
	struct workload workload;
	struct sim_experiment experiment;
	struct sim_summary summary;
	struct notes *notes;
};

static int size_machine(struct session *session, struct error *error)
{
	const struct sim_request *request = &session->request;
	const struct workload *workload = &session->workload;
	uint32_t nr_sockets = request->nr_sockets ?: workload->nr_processors;
	bool is_given = request->layout || session->cluster.nr_families;

	if (is_given && request->nr_sockets)
		cli_wrong_usage("%s gives the machine's size, so leave out --sockets",
				request->layout ?: request->config);
	if (!is_given && (!nr_sockets || nr_sockets > LAYOUT_MAX_SOCKETS))
		return error_set(
			error, -EINVAL,
			"%s does not tell of a machine of up to %u sockets; give --sockets N, a configuration with -c or a layout with -l",
			workload->name, LAYOUT_MAX_SOCKETS);
	if (!is_given && !request->nr_sockets && workload->is_size_guessed)
		notes_add(
			session->notes, NOTE_INPUT, "size",
			"the machine is taken to have %u sockets, the most CPUs that %s has in use at once; --sockets sets it",
			nr_sockets, workload->name);
	if (request->layout && cluster_read_layout(&session->cluster, request->layout, error))
		return -EINVAL;
	return cluster_place_families(&session->cluster, nr_sockets, error);
}

static int read_inputs(struct session *session, struct error *error)
{
	struct sim_request *request = &session->request;
	bool is_old = session->files == RESULTS_OF_SCORSA;
	struct cluster *cluster = &session->cluster;
	int err = 0;

	cluster_init(cluster);
	cluster->packs = request->packs;
	cluster->shrinks_rigid = is_old;
	if (request->config)
		err = cluster_read_config(cluster, request->config,
					  is_old ? CLUSTER_STRICT : CLUSTER_LENIENT, session->notes,
					  error);
	err = err ?: workload_read(&session->workload, request->workload, WORKLOAD_CLEAN, error);
	err = err ?: size_machine(session, error);
	for (size_t i = 0; !err && i < request->nr_profiles; i++)
		err = profile_load(&request->profiles[i], &request->defaults, session->notes,
				   error);
	/* scorsa has no use for requested times. */
	if (!err && !is_old)
		notes_add_all(session->notes, session->workload.notes);
	return err;
}

static void show_progress(const struct sim_experiment *experiment, uint32_t repeat)
{
	cli_progress("%s: repeat %u of %u", experiment->scenario.policy->name, repeat,
		     experiment->nr_repeats);
}

static int prepare_study(struct session *session, struct error *error)
{
	struct sim_request *request = &session->request;
	bool follows_sockets = request->folder || request->layout || session->cluster.reuses;

	if (follows_sockets && cluster_ensure_layout(&session->cluster))
		return error_no_memory(error);
	session->experiment = (struct sim_experiment){
		.scenario = { .cluster = &session->cluster,
			      .workload = &session->workload,
			      .placement = request->placement,
			      .follows_sockets = follows_sockets,
			      .ignores_requests = request->ignores_requests },
		.profiles = request->profiles,
		.nr_profiles = request->nr_profiles,
		.governor = request->governor.policy ? &request->governor : NULL,
		.idle_w = request->idle_w,
		.cap_w = request->cap_w,
		.seed = request->seed,
		.nr_repeats = request->nr_repeats,
		.progress = show_progress,
	};
	session->summary.experiment = &session->experiment;
	return sim_experiment_prepare(&session->experiment, error);
}

/* scorsa's files have no place for these jobs, so it names them all. */
static void name_left_out(const struct session *session, const struct sim_results *results,
			  enum left_out_reason reason)
{
	const struct workload *workload = &session->workload;
	size_t count = results->left_out[reason].count, next = 0;
	bool is_brief = session->files != RESULTS_OF_SCORSA;
	char ids[IDS_LENGTH + WORKLOAD_MAX_NAME + 3];

	while (next < count) {
		char *end = ids;

		for (; next < count && end < ids + IDS_LENGTH; next++) {
			const struct job *job =
				&workload->jobs.items[results->left_out[reason].items[next]];

			end = stpcpy(stpcpy(end, " "), workload_text(workload, job->id));
		}
		cli_message("%s%s%zu of %zu jobs %s:%s%s",
			    is_brief ? results->scenario->policy->name : "", is_brief ? ": " : "",
			    count, workload->jobs.count, left_out_names[reason].text, ids,
			    is_brief && next < count ? " ...; " RESULTS_JOBS " has all" : "");
		if (is_brief)
			break;
	}
}

static void write_summary(struct staged_files *files, json_t *summary)
{
	FILE *out = staged_open(files, RESULTS_SUMMARY);

	if (out) {
		json_dumpf(cli_need(summary), out, JSON_INDENT(2) | JSON_REAL_PRECISION(15));
		fputc('\n', out);
	}
	json_decref(summary);
}

static int run_policy(struct session *session, size_t index, const char *folder,
		      struct error *error)
{
	struct staged_files files = { .folder = folder };
	struct scenario *scenario = &session->experiment.scenario;
	struct sim_results results;
	int err;

	scenario->policy = session->request.policies[index];
	err = sim_results_begin(&results, scenario, &files, session->files, error);
	err = err   ?:
		      sim_experiment_run(&session->experiment, &session->summary.results[index],
					 error);
	err = err ?: sim_results_end(&results, error);
	cli_progress(NULL);
	if (!err && session->files == RESULTS_ALL)
		write_summary(&files, sim_policy_to_json(&session->summary, index));
	err = staged_finish(&files, err, error);

	for (size_t reason = 0; !err && reason < NR_LEFT_OUT_REASONS; reason++)
		name_left_out(session, &results, reason);
	sim_results_free(&results);
	scenario->observer = NULL;
	return err;
}

/* Several policies get a folder each. */
static void name_folder(char folder[PATH_MAX], const struct sim_request *request, size_t index)
{
	snprintf(folder, PATH_MAX, "%s%s%s", request->folder ?: "",
		 request->nr_policies > 1 ? "/" : "",
		 request->nr_policies > 1 ? request->policies[index]->name : "");
}

static int keep_earlier_results(const struct sim_request *request, struct error *error)
{
	static const char *const names[] = { RESULTS_SUMMARY, RESULTS_SCHEDULE, RESULTS_STATS,
					     RESULTS_JOBS, RESULTS_TIMELINE };
	char folder[PATH_MAX], chosen[PATH_MAX];
	int err = experiment_choose_folder(chosen, request->folder, "sim", RESULTS_SUMMARY, error);

	for (size_t i = 0; i < request->nr_policies; i++) {
		name_folder(folder, request, i);
		for (size_t name = 0; name < ARRAY_SIZE(names); name++)
			err = err   ?:
				      experiment_choose_folder(chosen, folder, "sim", names[name],
							       error);
	}
	return err;
}

static int run_policies(struct session *session, struct error *error)
{
	const struct sim_request *request = &session->request;
	struct staged_files files = { .folder = request->folder };
	struct sim_summary *summary = &session->summary;
	char folder[PATH_MAX];
	int err = session->files == RESULTS_ALL ? keep_earlier_results(request, error) : 0;

	for (size_t i = 0; !err && i < request->nr_profiles; i++)
		if (request->profiles[i].steps)
			summary->scalings[i].count =
				sim_experiment_scaling(&session->experiment, &request->profiles[i],
						       summary->scalings[i].points);
	summary->nr_policies = request->nr_policies;
	for (size_t i = 0; !err && i < request->nr_policies; i++) {
		name_folder(folder, request, i);
		err = run_policy(session, i, folder, error);
	}
	if (!err && request->folder && request->nr_policies > 1)
		write_summary(&files, sim_to_json(summary));
	return staged_finish(&files, err, error);
}

static int run_session(struct session *session)
{
	struct error error;
	int err;

	session->notes = cli_need(notes_new());
	err = read_inputs(session, &error) ?: prepare_study(session, &error);
	if (!err)
		cli_warn_of_notes(session->notes);
	err = err ?: run_policies(session, &error);
	if (err)
		cli_message("%s", error.text);
	else if (session->request.as_json)
		cli_print_json(sim_to_json(&session->summary));
	else if (session->files != RESULTS_OF_SCORSA)
		sim_print_text(&session->summary);

	sim_experiment_free(&session->experiment);
	for (size_t i = 0; i < session->request.nr_profiles; i++)
		profile_free(&session->request.profiles[i]);
	workload_free(&session->workload);
	cluster_free(&session->cluster);
	notes_free(session->notes);
	free(session);
	return err ? EXIT_FAILURE : EXIT_SUCCESS;
}

int sim_run_main(int argc, char **argv)
{
	struct session *session = cli_need(calloc(1, sizeof(*session)));

	sim_parse_options(&session->request, argc, argv);
	session->files = session->request.folder ? RESULTS_ALL : RESULTS_NONE;
	return run_session(session);
}

int sim_old_run_main(int argc, char **argv)
{
	struct session *session = cli_need(calloc(1, sizeof(*session)));

	sim_parse_old_options(&session->request, argc, argv);
	session->files = RESULTS_OF_SCORSA;
	return run_session(session);
}
