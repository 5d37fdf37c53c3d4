// SPDX-License-Identifier: GPL-2.0-or-later
/* Sums the decisions of each interval, and prints them in the format of URJA's policy. */

#include <inttypes.h>

#include "compat/urja/policy_log.h"

#define KHZ_PER_GHZ 1e6

static double real_of(uint64_t ratio)
{
	return (double)ratio / (double)GOVERNOR_ONE;
}

static double ratio_of(const struct governor_sample *sum)
{
	return sum->instructions ? real_of(governor_ratio(sum)) : 0;
}

static void begin_line(struct policy_log *policy, const char *tag)
{
	log_file_print(&policy->log->counters, "[URJA][%" PRIu64 "][%s][AGGREGATED]> ",
		       policy->log->time_ms, tag);
}

static void print_counts(struct policy_log *policy)
{
	log_file_print(&policy->log->counters,
		       "TOT_CYC: %" PRIu64 ", TOT_INS: %" PRIu64 ", L3_TCM: %" PRIu64 ", ",
		       policy->sum.cycles, policy->sum.instructions, policy->sum.misses);
}

static void print_naive(struct policy_log *policy, bool has_changed)
{
	begin_line(policy, "PAPI");
	print_counts(policy);
	log_file_print(&policy->log->counters, "RATIO: %.5f, STATUS: %c, FREQ: %u",
		       ratio_of(&policy->sum), has_changed ? 'C' : 'U', policy->busiest.next_khz);
}

static void print_trident(struct policy_log *policy, bool has_changed)
{
	static const char *const states[2][2] = { { "F", "S" }, { "CF", "CS" } };
	struct trident_summary window = trident_summarise(&policy->shadow);

	begin_line(policy, "TRIDENT");
	print_counts(policy);
	log_file_print(&policy->log->counters,
		       "RATIO: %.6f, AVG: %.6f, EFF: %.6f, TRN: %" PRIu64
		       ", STAT: %s, FREQ: %.2f GHz",
		       ratio_of(&policy->sum), real_of(window.mean), real_of(window.effective),
		       window.transitions,
		       policy->sum.instructions ? states[has_changed][window.is_smoothed] : "U",
		       policy->busiest.next_khz / KHZ_PER_GHZ);
}

static void print_fsllcm(struct policy_log *policy)
{
	const struct governor_states *states = &policy->shadow.settings.fsllcm.pstates;
	uint32_t state = 0;

	while (state + 1 < states->count && states->khz[state] > policy->busiest.next_khz)
		state++;

	begin_line(policy, "FSLLCM");
	log_file_print(&policy->log->counters,
		       "TOT_INS: %" PRIu64 ", LLC_MISS: %" PRIu64
		       ", MPKI: %.4f, STATE: P_%u/P_%u, FREQ: %.3f GHz",
		       policy->sum.instructions, policy->sum.misses, 1000 * ratio_of(&policy->sum),
		       state, states->count - 1, policy->busiest.next_khz / KHZ_PER_GHZ);
}

static void print_interval(struct policy_log *policy)
{
	bool has_changed = policy->busiest.next_khz != policy->shadow.khz;

	urja_log_stamp(policy->log, policy->busiest.time_ns);
	governor_step(&policy->shadow, &policy->sum);
	policy->shadow.khz = policy->busiest.next_khz;
	if (policy->shadow.policy == &governor_naive)
		print_naive(policy, has_changed);
	else if (policy->shadow.policy == &governor_trident)
		print_trident(policy, has_changed);
	else
		print_fsllcm(policy);
	log_file_end_line(&policy->log->counters);
	log_file_flush(&policy->log->counters);

	policy->nr_decisions = 0;
	policy->sum = (struct governor_sample){ 0 };
}

static void take_decision(struct dvfs *dvfs, const struct perfvar_decision *decision)
{
	size_t nr_groups = json_array_size(json_object_get(dvfs->description, "groups"));
	struct policy_log *policy = dvfs->log_data;

	if (policy->nr_decisions && decision->serial > policy->busiest.serial)
		print_interval(policy);

	if (!policy->nr_decisions++ || decision->instructions > policy->busiest.instructions)
		policy->busiest = *decision;
	policy->sum.instructions += decision->instructions;
	policy->sum.misses += decision->misses;
	policy->sum.cycles += decision->cycles;

	if (policy->nr_decisions >= nr_groups)
		print_interval(policy);
}

void policy_log_start(struct policy_log *policy, struct urja_log *log, struct dvfs *dvfs)
{
	struct governor_config config = *dvfs->config;
	struct governor_states offered = { 0 };

	*policy = (struct policy_log){ .log = log };
	cpufreq_offered_by_all(&dvfs->list, &offered);
	policy_states_from_json(
		&offered,
		json_object_get(json_array_get(json_object_get(dvfs->description, "groups"), 0),
				"states_khz"));
	governor_resolve(config.policy, &config.settings, &offered);
	governor_start(&policy->shadow, config.policy, &config.settings);

	dvfs->log = take_decision;
	dvfs->log_data = policy;
}
