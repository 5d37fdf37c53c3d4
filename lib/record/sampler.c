// SPDX-License-Identifier: GPL-2.0-or-later

#include <errno.h>
#include <string.h>
#include <sys/param.h>

#include "base/file.h"
#include "base/notes.h"
#include "record/sampler.h"
#include "runtime/core/clock.h"
#include "runtime/core/system_clock.h"

const char *const sampler_file_names[NR_SAMPLER_FILES] = {
	[SAMPLER_COUNTERS] = RUN_COUNTERS,   [SAMPLER_ENERGY] = RUN_ENERGY,
	[SAMPLER_REGIONS] = RUN_REGIONS,     [SAMPLER_INTERRUPTS] = RUN_INTERRUPTS,
	[SAMPLER_DECISIONS] = RUN_DECISIONS, [SAMPLER_METRICS] = RUN_METRICS,
};

void sampler_default_settings(struct sampler_settings *settings)
{
	*settings = (struct sampler_settings){
		.interval_ns = SAMPLER_DEFAULT_INTERVAL_MS * NS_PER_MS,
		.ring_rows = COLLECTOR_DEFAULT_ROWS,
		.every = 1,
		.rows.backend = "asm",
	};
}

static void choose_clock(struct sampler *sampler)
{
	struct perfvar_time_page line;
	char clocksource[PERFVAR_CLOCKSOURCE_SIZE];
	int err = perfvar_clock_module_error();

	sampler->clock = perfvar_clock_name();
	if (err)
		notes_add(sampler->passed_over, NOTE_ABSENT, "clock from module", "%s",
			  module_strerror(err));
	if (!perfvar_clock_line(&line)) {
		file_read(clocksource, sizeof(clocksource),
			  PERFVAR_CLOCKSOURCE_DIR "/current_clocksource");
		notes_add(sampler->passed_over, NOTE_ABSENT, "clock from the cycle counter",
			  "the kernel's clocksource is %s", *clocksource ? clocksource : "unknown");
	}
}

int sampler_open(struct sampler *sampler, const struct sampler_settings *settings,
		 struct loop *loop, struct error *error)
{
	int err = -ENOMEM;

	*sampler = (struct sampler){ .settings = settings,
				     .missing = notes_new(),
				     .passed_over = notes_new(),
				     .foreseen = notes_new() };
	notes_add_all(sampler->missing, settings->absent);
	choose_clock(sampler);
	counters_prepare(&sampler->counters, &settings->events, sampler->missing,
			 sampler->passed_over);
	row_sources_choose(&sampler->rows, &settings->rows, sampler->missing);
	if (sampler->missing && sampler->passed_over)
		err = collector_open(&sampler->collector, loop, settings->ring_rows,
				     settings->every, sampler->missing);
	if (err) {
		sampler_close(sampler);
		return error_set(error, err, "cannot listen for region rows: %s", strerror(-err));
	}
	sampler->collecting = true;
	return 0;
}

int sampler_prepare_child(void *data)
{
	const struct sampler *sampler = data;

	counters_prepare_child(&sampler->counters);
	return collector_export(&sampler->collector, &sampler->rows);
}

static bool has_metrics(const struct sampler *sampler)
{
	return sampler->settings->metrics && sampler->settings->metrics->metrics.count;
}

/* A first look tells of those that are missing. The command may yet make their files. */
static int open_metrics(struct sampler *sampler, struct error *error)
{
	int err = metric_log_open(&sampler->metrics, sampler->settings->metrics, sampler->missing,
				  error);

	if (err)
		return err;

	metric_log_read(&sampler->metrics);
	array_for_each(metric, &sampler->settings->metrics->metrics)
		(*metric)->has_base = false;
	return 0;
}

int sampler_attach(struct sampler *sampler, struct task_tree *tree, const struct launched_job *job,
		   struct loop *loop, struct error *error)
{
	int err = has_metrics(sampler) ? open_metrics(sampler, error) : 0;

	if (err)
		return err;

	counters_open(&sampler->counters, tree, loop);
	energy_init(&sampler->energy, sampler->missing);
	energy_open(&sampler->energy, sampler->passed_over);
	if (!sampler->settings->governor)
		return 0;
	return dvfs_open(&sampler->dvfs, sampler->settings->governor, tree, job, sampler->missing,
			 sampler->passed_over, error);
}

static void close_files(struct sampler *sampler)
{
	dvfs_stop(&sampler->dvfs);
	if (sampler->collecting)
		collector_close(&sampler->collector);
	sampler->collecting = false;

	for (size_t i = 0; i < NR_SAMPLER_FILES; i++)
		output_close(&sampler->files[i]);
}

void sampler_close(struct sampler *sampler)
{
	close_files(sampler);
	node_leave(&sampler->node);
	dvfs_free(&sampler->dvfs);
	metric_log_close(&sampler->metrics);
	interrupts_free(&sampler->interrupts);
	energy_close(&sampler->energy);
	counters_close(&sampler->counters);
	notes_free(sampler->passed_over);
	notes_free(sampler->foreseen);
	notes_free(sampler->missing);
}

static int create_file(struct sampler *sampler, enum sampler_file file, struct error *error)
{
	return folder_create(sampler->folder, sampler_file_names[file], &sampler->files[file],
			     error);
}

int sampler_create_files(struct sampler *sampler, struct folder *folder, struct error *error)
{
	int err;

	sampler->folder = folder;
	err = create_file(sampler, SAMPLER_COUNTERS, error);
	if (!err && sampler->energy.source)
		err = create_file(sampler, SAMPLER_ENERGY, error);
	if (!err && sampler->dvfs.route)
		err = create_file(sampler, SAMPLER_DECISIONS, error);
	if (!err && has_metrics(sampler))
		err = create_file(sampler, SAMPLER_METRICS, error);
	return err ?: create_file(sampler, SAMPLER_REGIONS, error);
}

/* A program without regions pays for none of this, and is told nothing of noise. */
static void notice_regions(struct sampler *sampler)
{
	struct error why;

	if (sampler->has_regions || !sampler->collector.has_had_rings)
		return;

	sampler->has_regions = true;
	row_sources_note_noise(&sampler->rows, sampler->missing, sampler->passed_over);
	row_sources_note_noise(&sampler->rows, sampler->foreseen, NULL);
	if (!sampler->collecting || !row_sources_need_interrupts(&sampler->rows))
		return;
	if (create_file(sampler, SAMPLER_INTERRUPTS, &why))
		notes_add(sampler->missing, NOTE_ABSENT, "interrupts", "%s", why.text);
	else
		interrupts_start(&sampler->interrupts, &sampler->files[SAMPLER_INTERRUPTS]);
}

static void sample_metrics(struct sampler *sampler, uint64_t now_ns)
{
	if (!has_metrics(sampler))
		return;

	/* A follower's first reading is the base of its differences. */
	if (!sampler->node.follows || !sampler->next_sample_ns)
		metric_log_read(&sampler->metrics);
	if (!sampler->node.follows)
		metric_log_row(&sampler->metrics, now_ns);
}

void sampler_start(struct sampler *sampler, uint64_t now_ns)
{
	notes_add_all(sampler->foreseen, sampler->missing);
	collector_start(&sampler->collector, &sampler->files[SAMPLER_REGIONS]);
	counters_start(&sampler->counters, &sampler->files[SAMPLER_COUNTERS]);
	if (sampler->energy.source)
		energy_start(&sampler->energy, &sampler->files[SAMPLER_ENERGY], now_ns);
	if (sampler->dvfs.route)
		dvfs_start(&sampler->dvfs, &sampler->files[SAMPLER_DECISIONS]);
	if (has_metrics(sampler)) {
		sampler->metrics.output = &sampler->files[SAMPLER_METRICS];
		metric_log_header(&sampler->metrics);
		sample_metrics(sampler, now_ns);
	}
	sampler->next_sample_ns = now_ns + sampler->settings->interval_ns;
}

static void sample_energy(struct sampler *sampler, uint64_t now_ns)
{
	if (sampler->energy.source && !sampler->node.follows)
		energy_sample(&sampler->energy, &sampler->files[SAMPLER_ENERGY], now_ns);
}

static void sample(struct sampler *sampler, uint64_t now_ns)
{
	uint64_t interval_ns = sampler->settings->interval_ns;

	sample_energy(sampler, now_ns);
	counters_sample(&sampler->counters, now_ns);
	sample_metrics(sampler, now_ns);
	collector_sample(&sampler->collector, now_ns);
	interrupts_sample(&sampler->interrupts, false);
	for (size_t i = 0; i < NR_SAMPLER_FILES; i++)
		output_flush(&sampler->files[i]);

	/* Ranks that start later take more cores, so it looks again, ever more rarely. */
	if (!(sampler->nr_samples & (sampler->nr_samples + 1)))
		node_keep_off_ranks(&sampler->node);
	sampler->nr_samples++;

	/* Samples keep to their grid, and those that were overslept are not made up. */
	sampler->next_sample_ns += ((now_ns - sampler->next_sample_ns) / interval_ns + 1) *
				   interval_ns;
}

uint64_t sampler_poll(struct sampler *sampler)
{
	uint64_t dvfs_ns = dvfs_poll(&sampler->dvfs, perfvar_now_ns());
	uint64_t threads_ns = counters_poll(&sampler->counters, perfvar_now_ns());
	uint64_t rings_ns, energy_ns = LOOP_NEVER, now_ns = perfvar_now_ns();

	notice_regions(sampler);
	if (node_poll(&sampler->node) && sampler->energy.source) {
		energy_read(&sampler->energy, now_ns);
		energy_reset(&sampler->energy, now_ns);
	}
	if (now_ns >= sampler->next_sample_ns)
		sample(sampler, now_ns);
	rings_ns = collector_poll(&sampler->collector, perfvar_now_ns());
	if (sampler->energy.source && !sampler->node.follows)
		energy_ns = energy_poll(&sampler->energy, now_ns);
	return MIN(MIN(dvfs_ns, MIN(rings_ns, threads_ns)),
		   MIN(energy_ns, sampler->next_sample_ns));
}

void sampler_stop(struct sampler *sampler, uint64_t end_ns)
{
	sample_energy(sampler, end_ns);
	counters_end_threads(&sampler->counters, end_ns);
	sample_metrics(sampler, end_ns);
	node_leave(&sampler->node);
	interrupts_sample(&sampler->interrupts, true);
	dvfs_stop(&sampler->dvfs);
}

static void note_absent_regions(struct sampler *sampler)
{
	const struct collector *collector = &sampler->collector;

	if (sampler->settings->wraps_mpi && !collector->has_mpi_regions && !collector->lost_calls)
		notes_add(
			sampler->missing, NOTE_ABSENT, "regions of MPI",
			"no process called MPI_Init through the library that --mpi preloads; the program may not use MPI, may be linked with it statically, or may clear LD_PRELOAD");
	if (collector->has_unranked_mpi || collector->has_remote_ranks)
		notes_set(
			sampler->missing, collector->has_remote_ranks ? NOTE_LOSS : NOTE_ABSENT,
			"the ranks",
			"the ranks of an MPI job ran under one perfvar run, so their regions are mixed%s; fix: put the launcher first, as in mpirun -n 4 perfvar run --mpi -- PROGRAM",
			collector->has_remote_ranks ? ", and any on other nodes are lost" : "");

	if (sampler->settings->wraps_mpi || !collector->has_seen_library ||
	    collector->has_had_rings || collector->lost_calls)
		return;
	/* It may use only the clock, so this is no cause for a warning. */
	notes_add(sampler->missing, NOTE_ABSENT, "regions",
		  "the program has loaded libperfvar, but never called perfvar_begin()");
	notes_add(sampler->foreseen, NOTE_ABSENT, "regions", "%s", "");
}

void sampler_finish(struct sampler *sampler, uint64_t end_ns)
{
	counters_end_job(&sampler->counters, end_ns);
	close_files(sampler);
	notice_regions(sampler);
	note_absent_regions(sampler);
}

int sampler_check_files(const struct sampler *sampler, const struct folder *folder,
			struct error *error)
{
	for (size_t i = 0; i < NR_SAMPLER_FILES; i++)
		if (sampler->files[i].error)
			return folder_write_error(folder, sampler_file_names[i],
						  -sampler->files[i].error, error);
	return 0;
}
