// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills a chart from scorsa's four files: configuration, workload, schedule and statistics. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <sys/param.h>

#include "base/map.h"
#include "sim/formats/chart.h"
#include "sim/formats/cluster_files.h"
#include "sim/formats/json_stream.h"
#include "sim/formats/workload_file.h"

#define MAX_JOB_BYTES (64 << 20)
#define MAX_STEP_BYTES 65536

struct scorsa_reader {
	struct chart *chart;
	struct cluster cluster;
	struct workload workload;
	/* Maps the id of each job that the schedule has not listed yet to its index. */
	struct map waiting;
	struct input input;
	/* The time and the measures of the latest step, which hold until the next one. */
	double last_s, last[NR_SCORSA_MEASURES];
};

/* Paints one job. Returns false unless @nodes is a list of lists with at least one socket. */
static bool paint_nodes(struct chart *chart, const json_t *nodes, double from_s, double until_s,
			uint32_t color)
{
	const json_t *node, *socket;
	size_t i, j, count = 0;

	json_array_foreach(nodes, i, node) {
		json_array_foreach(node, j, socket) {
			json_int_t number = json_integer_value(socket);

			if (!json_is_integer(socket) || number < 0 || number > LAYOUT_MAX_NUMBER)
				return false;
			chart_paint(chart, from_s, until_s, number, 1, color);
			count++;
		}
	}
	chart_add(chart, CHART_BUSY, from_s, until_s, (double)count);
	return count;
}

static void add_wait(struct scorsa_reader *reader, const struct job *job, double until_s)
{
	chart_add(reader->chart, CHART_QUEUED, ticks_seconds(job->arrival_us), until_s, 1);
}

static int read_job(void *data, const char *id, json_t *object, struct error *error)
{
	struct scorsa_reader *reader = data;
	ssize_t index = map_get(&reader->waiting, id);
	const json_t *nodes;
	const struct job *job;
	double from_s, until_s;

	if (index == MAP_ABSENT)
		return input_fail(&reader->input, error,
				  "job %.40s is not in %s, or is here twice; give the workload "
				  "that was simulated",
				  id, reader->workload.name);
	job = &reader->workload.jobs.items[index];
	if (json_unpack(object, "{s:F, s:F, s:o}", "start", &from_s, "end", &until_s, "nodes",
			&nodes) ||
	    !paint_nodes(reader->chart, nodes, from_s, until_s, job->color))
		return input_fail(&reader->input, error,
				  "job %.40s needs \"start\", \"end\" and \"nodes\", a list of "
				  "lists of sockets",
				  id);
	add_wait(reader, job, from_s);
	map_remove(&reader->waiting, id);
	reader->chart->nr_jobs++;
	return 0;
}

static void add_last_step(struct scorsa_reader *reader, double until_s)
{
	if (!isnan(reader->last_s))
		chart_add_all(reader->chart, reader->last_s, until_s, reader->last,
			      NR_SCORSA_MEASURES);
}

static int read_step(void *data, const char *key, json_t *step, struct error *error)
{
	struct scorsa_reader *reader = data;
	const json_t *time = json_object_get(step, "time");

	if (!json_is_number(time))
		return input_fail(&reader->input, error, "a step needs \"time\", a number");
	add_last_step(reader, json_number_value(time));
	reader->last_s = json_number_value(time);
	for (size_t i = 0; i < NR_SCORSA_MEASURES; i++)
		reader->last[i] = json_number_value(json_object_get(step, measure_names[i]));
	return 0;
}

static int read_file(struct scorsa_reader *reader, const char *path, bool is_schedule,
		     struct error *error)
{
	struct input *input = &reader->input;
	int err = input_open(input, path, error);

	if (err)
		return err;
	if (is_schedule)
		err = json_stream_read(input, '{', MAX_JOB_BYTES, read_job, reader, error);
	else
		err = json_stream_read(input, '[', MAX_STEP_BYTES, read_step, reader, error);
	return input_close(input, err, error);
}

static int set_limits(struct chart *chart, const struct cluster *cluster, struct error *error)
{
	int64_t until_us = cluster->window_max_us < TICKS_NEVER ? cluster->window_max_us :
								  cluster->length_us;

	chart->first_socket = UINT32_MAX;
	for (size_t i = 0; i < cluster->nr_families; i++) {
		const struct family *family = &cluster->families[i];

		chart->first_socket = MIN(chart->first_socket, family->first);
		chart->end_socket = MAX(chart->end_socket, family->first + family->count);
		chart->nr_sockets += family->count;
	}
	chart->from_s = isnan(chart->from_s) ? ticks_seconds(cluster->window_min_us) :
					       chart->from_s;
	chart->until_s = isnan(chart->until_s) ? ticks_seconds(until_us) : chart->until_s;
	if (chart->until_s > chart->from_s)
		return 0;
	return error_set(error, -EINVAL,
			 "%s: the plot would run from %g s to %g s, and so be empty; "
			 "start it earlier or end it later",
			 cluster->config_path, chart->from_s, chart->until_s);
}

static int read_all(struct scorsa_reader *reader, const struct scorsa_files *files,
		    struct error *error)
{
	const struct workload *workload = &reader->workload;
	int err;

	array_for_each(job, &workload->jobs) {
		if (map_put(&reader->waiting, workload_text(workload, job->id),
			    job - workload->jobs.items))
			return error_no_memory(error);
		if (reader->cluster.shows_submissions)
			chart_submit(reader->chart, ticks_seconds(job->arrival_us));
	}
	err = read_file(reader, files->schedule, true, error) ?:
		      read_file(reader, files->stats, false, error);

	add_last_step(reader, reader->last_s + ticks_seconds(reader->cluster.period_us));
	array_for_each(job, &workload->jobs) {
		if (map_get(&reader->waiting, workload_text(workload, job->id)) == MAP_ABSENT)
			continue;
		/* A job that never started waits to the end, unless it was rejected. */
		if (job->tasks <= reader->chart->nr_sockets || reader->cluster.backscales)
			add_wait(reader, job, INFINITY);
	}
	return err;
}

int chart_read_scorsa(struct chart *chart, const struct scorsa_files *files, struct notes *notes,
		      struct error *error)
{
	struct scorsa_reader reader = { .chart = chart, .last_s = NAN };
	int err;

	cluster_init(&reader.cluster);
	err = cluster_read_config(&reader.cluster, files->config, CLUSTER_STRICT, notes, error);
	err = err ?: set_limits(chart, &reader.cluster, error);
	err = err ?: workload_read(&reader.workload, files->workload, WORKLOAD_CLEAN, error);
	err = err ?: read_all(&reader, files, error);
	map_free(&reader.waiting);
	workload_free(&reader.workload);
	cluster_free(&reader.cluster);
	return err;
}
