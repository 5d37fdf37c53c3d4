// SPDX-License-Identifier: GPL-2.0-or-later
/* The report for programs. Documentation/man/perfvar-report.rst lists the keys. */

#include <math.h>
#include <sys/param.h>

#include "format/notes.h"
#include "report.h"

static void set(json_t *object, const char *key, json_t *value)
{
	json_object_set_new(object, key, value);
}

static json_t *number(uint64_t value)
{
	return json_integer((json_int_t)MIN(value, INT64_MAX));
}

static json_t *number_if(bool known, uint64_t value)
{
	return known ? number(value) : json_null();
}

static json_t *member(const json_t *object, const char *key)
{
	return json_incref(json_object_get(object, key)) ?: json_null();
}

static void add_count(json_t *row, const char *name, struct count count)
{
	if (!count.known)
		return;
	set(json_object_get(row, "counters"), name, number(count.value));
	if (count.coverage_ppm < PPM)
		set(json_object_get(row, "coverage"), name,
		    json_real((double)count.coverage_ppm / PPM));
}

static json_t *describe_threads(const struct run *run)
{
	json_t *threads = json_array();

	array_for_each(thread, &run->threads) {
		const struct run_writer *writer = &run->writers.items[thread->writer];
		json_t *row = json_pack("{s:o, s:o, s:s, s:o, s:s, s:{}, s:{}}", "pid",
					number_if(thread->tid, thread->pid), "tid",
					number_if(thread->tid, thread->tid), "name", thread->name,
					"rank",
					number_if(writer->rank != RUN_UNKNOWN, writer->rank),
					"host", writer->host, "counters", "coverage");

		for (size_t i = 0; i < run->nr_events; i++)
			add_count(row, run->events[i].name, thread->counts[i]);
		json_array_append_new(threads, row);
	}
	return threads;
}

static json_t *describe_totals(const struct run *run)
{
	json_t *totals = json_pack("{s:{}, s:{}}", "counters", "coverage");

	for (size_t i = 0; i < run->nr_events; i++)
		add_count(totals, run->events[i].name, run->events[i].total);
	return totals;
}

static json_t *describe_region(const struct run_region *region)
{
	const struct distribution *shape = &region->distribution;
	bool has_rows = region->lengths_ns.count, was_timed = has_rows || region->dropped;
	json_t *row = json_object();

	set(row, "name", json_text(region->name));
	set(row, "count", number(run_region_calls(region)));
	set(row, "recorded", number(region->lengths_ns.count));
	set(row, "dropped", number(region->dropped));
	set(row, "skipped", number(region->skipped));
	set(row, "unmatched", number(region->unmatched));
	set(row, "migrated", number(region->migrated));
	set(row, "sum_ns", number_if(was_timed, region->sum_ns));
	set(row, "min_ns", number_if(has_rows, shape->min));
	set(row, "p25_ns", number_if(has_rows, llround(shape->p25)));
	set(row, "median_ns", number_if(has_rows, llround(shape->median)));
	set(row, "p75_ns", number_if(has_rows, llround(shape->p75)));
	set(row, "p90_ns", number_if(has_rows, llround(shape->p90)));
	set(row, "p99_ns", number_if(has_rows, llround(shape->p99)));
	set(row, "max_ns", number_if(was_timed, region->max_ns));
	set(row, "mean_ns", number_if(has_rows, llround(shape->mean)));
	set(row, "stddev_ns", number_if(has_rows, llround(shape->deviation)));
	return row;
}

static void describe_energy(json_t *report, const struct run *run)
{
	json_t *energy = run->domains.count ? json_object() : json_null();
	json_t *power = run->domains.count ? json_object() : json_null();
	const struct run_domain *total = &run->energy_total;

	array_for_each(domain, &run->domains) {
		set(energy, domain->name, number_if(domain->known, domain->uj));
		set(power, domain->name, domain->known ? json_real(domain->watts) : json_null());
	}
	set(report, "energy_uj", energy);
	set(report, "energy_total_uj", number_if(total->known, total->uj));
	set(report, "energy_has_gaps", json_boolean(total->has_gaps));
	set(report, "power_w", power);
	set(report, "power_total_w", total->known ? json_real(total->watts) : json_null());
}

json_t *report_to_json(const struct run *run)
{
	static const char *const copied[] = { "command", "host",     "cpu",
					      "kernel",	 "settings", "sources" };
	json_t *report = json_object(), *regions = json_array();

	for (size_t i = 0; i < ARRAY_SIZE(copied); i++)
		set(report, copied[i], member(run->manifest, copied[i]));
	set(report, "simulated", json_boolean(run->simulated));
	set(report, "complete", json_boolean(!json_array_size(run->damage)));
	set(report, "ranks", number(run->writers.count));
	set(report, "exit_status", number_if(run->exit_status != RUN_UNKNOWN, run->exit_status));
	set(report, "signal", number_if(run->signal, run->signal));
	set(report, "elapsed_ns", number(run->elapsed_ns));
	set(report, "recorder_cpu_ns", number_if(run->recorder_cpu_ns, run->recorder_cpu_ns));
	set(report, "threads", describe_threads(run));
	set(report, "totals", describe_totals(run));
	describe_energy(report, run);

	array_for_each(region, &run->regions)
		json_array_append_new(regions, describe_region(region));
	set(report, "regions", regions);
	json_object_set(report, "missing", run->missing);
	json_object_set(report, "passed_over", run->passed_over);
	return report;
}
