// SPDX-License-Identifier: GPL-2.0-or-later
/* The report for programs. Documentation/man/perfvar-report.rst lists the keys. */

#include <math.h>

#include "base/json.h"
#include "report/sections/findings.h"
#include "report/sections/report.h"

static json_t *member(const json_t *object, const char *key)
{
	return json_incref(json_object_get(object, key)) ?: json_null();
}

static void add_count(json_t *row, const char *name, struct count count)
{
	if (!count.known)
		return;
	json_put(json_object_get(row, "counters"), name, json_u64(count.value));
	if (count.coverage_ppm < PPM)
		json_put(json_object_get(row, "coverage"), name,
			 json_real((double)count.coverage_ppm / PPM));
}

static json_t *describe_threads(const struct run *run)
{
	json_t *threads = json_array();

	array_for_each(thread, &run->threads) {
		const struct run_writer *writer = &run->writers.items[thread->writer];
		json_t *row = json_object();

		json_put(row, "pid", json_u64_if(thread->tid, thread->pid));
		json_put(row, "tid", json_u64_if(thread->tid, thread->tid));
		json_put(row, "name", json_text(thread->name));
		json_put(row, "rank", json_u64_if(writer->rank != RUN_UNKNOWN, writer->rank));
		json_put(row, "host", json_text(writer->host));
		json_put(row, "counters", json_object());
		json_put(row, "coverage", json_object());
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

static json_t *describe_noise(const struct run_region *region)
{
	json_t *kinds = json_object();

	for (size_t kind = 0; kind < PERFVAR_NR_NOISE_KINDS; kind++) {
		const struct run_noise *noise = &region->noise[kind];
		bool is_estimate = region->noise_estimated & 1U << kind;
		json_t *totals;

		if (!run_region_knows(region, kind))
			continue;

		totals = json_object();
		json_put(totals, "count", json_u64(run_noise_count(noise)));
		json_put(totals, "ns",
			 json_u64_if(!(region->noise_untimed & 1U << kind), noise->ns));
		json_put(totals, "calls", json_u64_if(!is_estimate, noise->calls));
		json_put(totals, "estimated", json_boolean(is_estimate));
		json_put(kinds, noise_names[kind], totals);
	}
	return kinds;
}

static void describe_details(json_t *row, const struct run *run, const struct run_region *region)
{
	const struct run_region_energy *energy = &region->energy;
	double fault_ns = run_region_fault_ns(run, region);

	json_put(row, "noise", describe_noise(region));
	json_put(row, "page_fault_estimate_ns", json_u64_if(!isnan(fault_ns), llround(fault_ns)));
	json_put(row, "counted_calls", json_u64_if(run->nr_region_events, region->counters->calls));
	json_put(row, "counters", json_object());
	json_put(row, "coverage", json_object());
	for (size_t i = 0; i < run->nr_region_events; i++)
		add_count(row, run->region_events[i].name, run_region_count(region, i));

	json_put(row, "energy_uj", json_u64_if(energy->calls, energy->uj));
	json_put(row, "power_w", energy->calls ? json_real(run_region_watts(region)) : json_null());
	json_put(row, "energy_calls", json_u64_if(run->min_energy_ns, energy->calls));
	json_put(row, "energy_too_short", json_u64_if(run->min_energy_ns, energy->too_short));
}

static json_t *describe_excess(const struct explanation *explanation)
{
	json_t *causes;

	if (!explanation->known)
		return json_null();
	causes = json_object();
	for (size_t cause = 0; cause < NR_CAUSES; cause++)
		if (explanation->known & 1U << cause)
			json_put(causes, cause_name(cause),
				 json_u64(llround(explanation->parts_ns[cause])));
	return json_pack("{s:o, s:o}", "ns", json_u64(llround(explanation->excess_ns)), "causes_ns",
			 causes);
}

static json_t *describe_region(const struct run *run, const struct run_region *region,
			       const struct explanation *explanation)
{
	const struct distribution *shape = &region->distribution;
	bool has_rows = region->lengths_ns.count, was_timed = has_rows || region->dropped;
	json_t *row = json_object();

	json_put(row, "name", json_text(region->name));
	json_put(row, "count", json_u64(run_region_calls(region)));
	json_put(row, "recorded", json_u64(region->lengths_ns.count));
	json_put(row, "dropped", json_u64(region->dropped));
	json_put(row, "skipped", json_u64(region->skipped));
	json_put(row, "unmatched", json_u64(region->unmatched));
	json_put(row, "migrated", json_u64(region->migrated));
	json_put(row, "sum_ns", json_u64_if(was_timed, region->sum_ns));
	json_put(row, "min_ns", json_u64_if(has_rows, shape->min));
	json_put(row, "p25_ns", json_u64_if(has_rows, llround(shape->p25)));
	json_put(row, "median_ns", json_u64_if(has_rows, llround(shape->median)));
	json_put(row, "p75_ns", json_u64_if(has_rows, llround(shape->p75)));
	json_put(row, "p90_ns", json_u64_if(has_rows, llround(shape->p90)));
	json_put(row, "p99_ns", json_u64_if(has_rows, llround(shape->p99)));
	json_put(row, "max_ns", json_u64_if(was_timed, region->max_ns));
	json_put(row, "mean_ns", json_u64_if(has_rows, llround(shape->mean)));
	json_put(row, "stddev_ns", json_u64_if(has_rows, llround(shape->deviation)));
	describe_details(row, run, region);
	json_put(row, "excess", describe_excess(explanation));
	report_add_timing(row, region);
	json_put(row, "ranks", report_balance_to_json(region));
	return row;
}

static void describe_energy(json_t *report, const struct run *run)
{
	json_t *energy = run->domains.count ? json_object() : json_null();
	json_t *power = run->domains.count ? json_object() : json_null();
	const struct run_domain *total = &run->energy_total;

	array_for_each(domain, &run->domains) {
		json_put(energy, domain->name, json_u64_if(domain->known, domain->uj));
		json_put(power, domain->name,
			 domain->known ? json_real(domain->watts) : json_null());
	}
	json_put(report, "energy_uj", energy);
	json_put(report, "energy_total_uj", json_u64_if(total->known, total->uj));
	json_put(report, "energy_has_gaps", json_boolean(total->has_gaps));
	json_put(report, "power_w", power);
	json_put(report, "power_total_w", total->known ? json_real(total->watts) : json_null());
}

json_t *report_to_json(const struct run *run, const struct diagnosis *diagnosis)
{
	static const char *const copied[] = { "command", "host",     "cpu",
					      "kernel",	 "settings", "sources" };
	json_t *report = json_object(), *regions = json_array();

	for (size_t i = 0; i < ARRAY_SIZE(copied); i++)
		json_put(report, copied[i], member(run->manifest, copied[i]));
	json_put(report, "findings", findings_to_json(run, diagnosis));
	json_put(report, "simulated", json_boolean(run->simulated));
	json_put(report, "complete", json_boolean(!notes_count(run->damage)));
	json_put(report, "ranks", json_u64(run->tacvar_ranks ?: run->writers.count));
	json_put(report, "exit_status",
		 json_u64_if(run->exit_status != RUN_UNKNOWN, run->exit_status));
	json_put(report, "signal", json_u64_if(run->signal, run->signal));
	json_put(report, "elapsed_ns", json_u64_if(!run->tacvar_ranks, run->elapsed_ns));
	json_put(report, "recorder_cpu_ns",
		 json_u64_if(run->recorder_cpu_ns, run->recorder_cpu_ns));
	json_put(report, "user_ns", json_u64_if(run->usage.is_known, run->usage.user_ns));
	json_put(report, "system_ns", json_u64_if(run->usage.is_known, run->usage.system_ns));
	json_put(report, "lost_calls", json_u64(run->lost_calls));
	json_put(report, "threads", describe_threads(run));
	json_put(report, "totals", describe_totals(run));
	describe_energy(report, run);
	json_put(report, "metrics", report_metrics_to_json(run));
	json_put(report, "clocks", report_clocks_to_json(run));
	json_put(report, "timer", json_text(run->timer));
	json_put(report, "governor", report_dvfs_to_json(&run->dvfs));

	array_for_each(region, &run->regions)
		json_array_append_new(
			regions, describe_region(run, region,
						 &diagnosis->regions[region - run->regions.items]));
	json_put(report, "regions", regions);
	json_put(report, "missing", notes_to_json(run->missing));
	json_put(report, "passed_over", notes_to_json(run->passed_over));
	return report;
}
