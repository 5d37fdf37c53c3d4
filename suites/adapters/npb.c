// SPDX-License-Identifier: MIT
/* Wraps NPB's timer calls, and turns them into totals and steps by the kernel's rule. */

#include <errno.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "npb.h"

static struct {
	bool is_prepared, is_configured;
	pid_t pid;
	const struct npb_rule *rule;
	tacvar_context_t context;
	char benchmark[TACVAR_NAME_SIZE], klass[TACVAR_NAME_SIZE], tag[3];
	int total_region, step_region;

	struct tacvar_interval total;
	bool in_total, times_steps;
	unsigned long nr_totals;
	atomic_bool saw_step;
	/* The number of steps that LU has said it will take, or zero. */
	long planned_steps;
	/* True if the adapter, not the user, has turned NPB's detail timers on. */
	bool has_set_flag;
} npb;

static __thread struct {
	struct tacvar_interval interval;
	bool owns_total, is_open;
	int nr_ends, last_start;
	long count;
} step;

/* glibc passes the arguments to constructors. DT's first argument names its graph. */
__attribute__((constructor)) static void take_arguments(int argc, char **argv)
{
	const char *name = program_invocation_short_name, *dot = strchrnul(name, '.');

	npb.pid = getpid();
	snprintf(npb.benchmark, sizeof(npb.benchmark), "%.*s", (int)(dot - name), name);
	snprintf(npb.klass, sizeof(npb.klass), "%.1s",
		 *dot && dot[1] && dot[2] == '.' ? dot + 1 : "X");
	if (argc > 1)
		snprintf(npb.tag, sizeof(npb.tag), "%s", argv[1]);
}

static const struct npb_rule *find_rule(const char *name)
{
	const struct npb_rule *rule;

	for (rule = tacvar_npb_suite.rules; rule->name; rule++)
		if (!strcasecmp(rule->name, name))
			return rule;
	/* A renamed program can still be recognised if it has the flag of one kernel. */
	for (rule = tacvar_npb_suite.rules; rule->name; rule++)
		if (rule->flag)
			return rule;
	return NULL;
}

void tacvar_npb_prepare(int rank)
{
	const char *name = getenv("TACVAR_BENCHMARK") ?: npb.benchmark;

	npb.is_prepared = true;
	npb.context.rank = rank;
	npb.rule = find_rule(name);
	if (!npb.rule) {
		if (!rank)
			tacvar_warn(
				0,
				"nothing is recorded: '%s' is not a kernel of %s; fix: set TACVAR_BENCHMARK and TACVAR_CLASS",
				name, tacvar_npb_suite.name);
		return;
	}

	npb.context = (tacvar_context_t){
		.suite = tacvar_npb_suite.name,
		.benchmark = npb.rule->name,
		.klass = getenv("TACVAR_CLASS") ?: npb.klass,
		.test_tag = npb.rule->begins == NPB_SOURCE_SOUGHT ? npb.tag : NULL,
		.rank = rank,
	};
	npb.is_configured = tacvar_adapter_configure(tacvar_npb_suite.name, rank);
	npb.total_region = tacvar_adapter_region(&npb.context, "total");
	npb.step_region = tacvar_adapter_region(&npb.context, "step");
}

void tacvar_npb_open(void)
{
	if (npb.is_configured && tacvar_adapter_start(&npb.context) && !npb.context.rank)
		tacvar_adapter_describe(npb.rule->total_slot, npb.rule->step_description);
}

/* Without MPI, NPB's first timer call prepares the adapter, before any thread starts. */
const struct npb_rule *tacvar_npb_rule(void)
{
	if (!npb.is_prepared) {
		tacvar_npb_prepare(0);
		tacvar_npb_open();
	}
	return npb.rule;
}

/* Returns -1 for the intervals that LU discards, since "perfvar run" cannot take a call back. */
static int region_unless_discarded(int region)
{
	bool is_warm_up = npb.planned_steps == 1 && npb.nr_totals == 1;

	if (is_warm_up || (npb.planned_steps && step.count == npb.planned_steps))
		return -1;
	return region;
}

static void begin_step(void)
{
	step.is_open = true;
	step.nr_ends = 0;
	tacvar_interval_begin(&step.interval, region_unless_discarded(npb.step_region));
}

static void end_step(void)
{
	tacvar_interval_stop(&step.interval);
	tacvar_interval_write(&step.interval, TACVAR_REGION_STEP, NULL);
	step.is_open = false;
	if (!step.count++)
		npb.saw_step = true;
}

static bool continues_run(const struct npb_rule *rule, int event)
{
	int last = step.last_start;

	if (!rule->within_run || event < NPB_START(0) || event >= NPB_STOP(0) ||
	    event == rule->within_run)
		return false;
	step.last_start = event;
	return event == last;
}

void tacvar_npb_see(int event)
{
	const struct npb_rule *rule = npb.rule;

	if (!npb.times_steps || !(step.owns_total || rule->is_in_threads))
		return;

	if (!continues_run(rule, event) && event == rule->begins) {
		if (step.is_open && rule->follows_on)
			end_step();
		if (!step.is_open)
			begin_step();
	} else if (event == rule->ends && step.is_open && ++step.nr_ends >= rule->nr_ends) {
		end_step();
	}
}

/* LU also times a warm-up, so only the last total counts. */
void tacvar_npb_begin_total(void)
{
	const struct npb_rule *rule = npb.rule;

	if (npb.in_total || !npb.is_configured)
		return;
	if (npb.nr_totals++)
		tacvar_discard_rows();

	npb.in_total = true;
	npb.times_steps = tacvar_adapter_config.is_per_step && rule->begins;
	npb.has_set_flag = npb.times_steps && rule->flag && !*rule->flag;
	if (npb.has_set_flag)
		*rule->flag = true;
	step.owns_total = true;
	step.count = 0;

	tacvar_interval_begin(&npb.total, region_unless_discarded(npb.total_region));
	if (npb.times_steps && rule->begins_with_total)
		begin_step();
}

void tacvar_npb_end_total(void)
{
	if (!npb.in_total)
		return;

	if (step.is_open && !npb.rule->begins_with_total)
		end_step();
	tacvar_interval_stop(&npb.total);
	tacvar_interval_write(&npb.total, npb.rule->total_slot, NULL);
	if (npb.has_set_flag)
		*npb.rule->flag = false;
	step.is_open = false;
	npb.in_total = false;
	npb.times_steps = false;
	npb.has_set_flag = false;
}

/* This function and the next return whether NPB's own timer should be called as well. */
static bool timer_starts(int slot)
{
	const struct npb_rule *rule = tacvar_npb_rule();

	if (rule && slot == rule->total_slot) {
		tacvar_npb_begin_total();
		return true;
	}
	if (slot >= 0 && slot < NPB_SLOTS)
		tacvar_npb_see(NPB_START(slot));
	return !npb.has_set_flag;
}

static bool timer_stops(int slot)
{
	if (slot >= 0 && slot < NPB_SLOTS)
		tacvar_npb_see(NPB_STOP(slot));
	return !npb.has_set_flag || slot == npb.rule->total_slot;
}

static void timer_stopped(int slot)
{
	if (npb.rule && slot == npb.rule->total_slot)
		tacvar_npb_end_total();
}

WRAP(void, timer_start_, (const int *slot))
{
	if (timer_starts(*slot))
		__real_timer_start_(slot);
}

WRAP(void, timer_stop_, (const int *slot))
{
	if (timer_stops(*slot))
		__real_timer_stop_(slot);
	timer_stopped(*slot);
}

WRAP(void, timer_start, (int slot))
{
	if (timer_starts(slot))
		__real_timer_start(slot);
}

WRAP(void, timer_stop, (int slot))
{
	if (timer_stops(slot))
		__real_timer_stop(slot);
	timer_stopped(slot);
}

/* If the linker cannot reach the flag, NPB has to set it itself, and then prints its details. */
static bool needs_details(void)
{
	const struct npb_rule *rule = tacvar_npb_rule();

	return rule && tacvar_adapter_config.is_per_step && rule->begins >= NPB_FIRST_START &&
	       !rule->flag;
}

WRAP(void, check_timer_flag_, (int *is_on))
{
	__real_check_timer_flag_(is_on);
	if (needs_details())
		*is_on = true;
}

WRAP(int, check_timer_flag, (void))
{
	return __real_check_timer_flag() || needs_details();
}

WRAP(void, adi_, (void))
{
	tacvar_npb_see(NPB_ADI_CALLED);
	__real_adi_();
	tacvar_npb_see(NPB_ADI_RETURNED);
}

WRAP(void, rhs_, (void))
{
	__real_rhs_();
	tacvar_npb_see(NPB_RHS_RETURNED);
}

WRAP(void, ssor_, (const int *nr_steps))
{
	npb.planned_steps = *nr_steps;
	__real_ssor_(nr_steps);
}

/* Warns if nothing was seen. Only rank 0 checks, since surplus and idle ranks time nothing. */
__attribute__((destructor)) static void warn_if_nothing_seen(void)
{
	if (npb.pid != getpid() || npb.context.rank || (npb.is_prepared && !npb.is_configured))
		return;

	if (!npb.nr_totals)
		tacvar_warn(
			0,
			"nothing was recorded, since no call of NPB's timers was seen; fix: build without -flto, which hides them");
	else if (tacvar_adapter_config.is_per_step && !npb.saw_step)
		tacvar_warn(0, "no step of %s was seen, only its total", npb.rule->name);
}
