// SPDX-License-Identifier: GPL-2.0-or-later
/* Records the file metrics that the user has named, in metrics.csv. */

#include "record/sampler.h"
#include "record/sources/metric_log.h"

static int open_metrics(struct source *source, struct error *error)
{
	struct metric_set *set = source->sampler->settings->metrics;
	int err;

	if (!set || !set->metrics.count)
		return SOURCE_UNUSED;
	err = metric_log_open(source->state, set, source->sampler->missing, error);
	if (err)
		return err;

	/*
	 * A trial reading gives notes on the metrics that are missing. These stay in the set, since
	 * the command may still create their files.
	 */
	metric_log_read(source->state);
	array_for_each(metric, &set->metrics)
		(*metric)->has_base = false;
	return 0;
}

static void describe_metrics(const struct source *source, json_t *manifest)
{
	const struct metric_log *log = source->state;

	json_put(manifest, "metrics", json_incref(log->description) ?: json_array());
}

static void connect_file(struct source *source)
{
	struct metric_log *log = source->state;

	log->output = source->files;
	metric_log_header(log);
}

/* Every rank takes the first reading, which is the base of its differences if it takes over. */
static void start_metrics(struct source *source, uint64_t now_ns)
{
	metric_log_read(source->state);
	if (!source->sampler->node.follows)
		metric_log_row(source->state, now_ns);
}

static void sample_metrics(struct source *source, uint64_t now_ns)
{
	metric_log_read(source->state);
	metric_log_row(source->state, now_ns);
}

static void close_metrics(struct source *source)
{
	metric_log_close(source->state);
}

const struct source_ops metrics_source = {
	.state_size = sizeof(struct metric_log),
	.files = { RUN_METRICS },
	.is_per_node = true,
	.open = open_metrics,
	.describe = describe_metrics,
	.connect_files = connect_file,
	.start = start_metrics,
	.sample = sample_metrics,
	.stop = sample_metrics,
	.close = close_metrics,
};
