// SPDX-License-Identifier: GPL-2.0-or-later
/* Measures each timer's cost, resolution, error and jitter on one CPU, and recommends a timer. */

#include <errno.h>
#include <math.h>
#include <stdlib.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "analysis/verdict.h"
#include "timers/gauge_timing.h"
#include "timers/survey.h"

/* The timers take turns in each round, so that a change in the machine affects all alike. */
#define ROUNDS 15
#define SAMPLES_IN_A_ROUND 100
#define READS_IN_A_ROUND 100
#define SHORTEST_GAUGE_NS 1000

#define CPUID_HYPERVISOR (1U << 31)
/* CPUID takes 100 to 300 cycles on the processor itself, and longer than this if it traps. */
#define TRAPPED_CPUID_NS 200

/* One timer's samples in nanoseconds: of a read's cost, of gauges, and of its errors on those. */
struct readings {
	struct sample costs, measured, noise;
};

struct survey_state {
	struct timer_survey *survey;
	struct readings readings[PERFVAR_NR_TIMERS];
	struct error *error;
};

/* Each timer gets a function of its own, so that its reads are inline. */
#define DEFINE_READING(name, opener)                             \
	static void read_##name(void)                            \
	{                                                        \
		for (int i = 0; i < READS_IN_A_ROUND / 2; i++) { \
			perfvar_timer_##name##_begin();          \
			perfvar_timer_##name##_end();            \
		}                                                \
	}
#define LIST_READING(name, opener) [PERFVAR_TIMER_ID_##name] = read_##name,

PERFVAR_FOR_EACH_NATIVE_TIMER(DEFINE_READING)

static void (*const readers[PERFVAR_NR_TIMERS])(void) = {
	PERFVAR_FOR_EACH_NATIVE_TIMER(LIST_READING)
};

/* Returns the nanoseconds for each of the READS_IN_A_ROUND reads that @read makes. */
static double time_reads(void (*read)(void))
{
	uint64_t begin_ns = perfvar_timer_page_begin();

	read();
	return (double)(perfvar_timer_page_end() - begin_ns) / READS_IN_A_ROUND;
}

static int take_round(struct readings *readings, struct gauge_timing *timing)
{
	int err = sample_add(&readings->costs, time_reads(readers[timing->timer_id]));

	for (int i = 0; !err && i < SAMPLES_IN_A_ROUND; i++) {
		double ns = SHORTEST_GAUGE_NS * (1 + (double)i / SAMPLES_IN_A_ROUND);
		double measured_ns = gauge_timing_measure(timing, ns);

		err = sample_add(&readings->measured, measured_ns) ?:
			      sample_add(&readings->noise, measured_ns - ns);
	}
	return err;
}

static int take_rounds(const struct team_member *member, void *data)
{
	static const struct cache_kernel_settings no_kernel;
	struct survey_state *state = data;
	struct gauge_timing timing;
	int err = gauge_timing_open(&timing, member, 0, no_kernel, no_kernel, state->error);

	for (int turn = 0; !err && turn < ROUNDS * PERFVAR_NR_TIMERS; turn++) {
		unsigned int id = turn % PERFVAR_NR_TIMERS;

		if (!gauge_timing_use_timer(&timing, id, state->error))
			err = take_round(&state->readings[id], &timing);
	}
	gauge_timing_close(&timing);
	return err;
}

static int summarise(struct timer_figures *figures, struct readings *readings)
{
	if (sample_sort(&readings->costs) || sample_sort(&readings->measured) ||
	    sample_sort(&readings->noise))
		return -ENOMEM;

	figures->cost_ns = sample_quantile(&readings->costs, 0.5);
	figures->resolution_ns = fmax(curve_find_step(&readings->measured),
				      figures->timer->ns_per_tick);
	figures->error_ns = verdict_typical_error(&readings->noise);
	figures->jitter_ns = sample_quantile(&readings->noise, 0.9) -
			     sample_quantile(&readings->noise, 0.1);
	return 0;
}

#ifdef __x86_64__
static void run_cpuid(void)
{
	for (int i = 0; i < READS_IN_A_ROUND; i++)
		perfvar_serialise();
}

static void measure_cpuid(struct timer_survey *survey)
{
	unsigned int eax, ebx, ecx = 0, edx;

	for (int round = 0; round < ROUNDS; round++)
		survey->cpuid_ns = fmin(survey->cpuid_ns, time_reads(run_cpuid));
	__get_cpuid(1, &eax, &ebx, &ecx, &edx);
	survey->cpuid_traps = ecx & CPUID_HYPERVISOR && survey->cpuid_ns > TRAPPED_CPUID_NS;
}
#else
static void measure_cpuid(struct timer_survey *survey)
{
}
#endif

/*
 * The timer with the lowest penalty is recommended. A timer that does not wait for earlier
 * instructions is ruled out, since it can be far off for real work however well it times a gauge.
 */
static double penalty_of(const struct timer_figures *figures)
{
	if (figures->err || !figures->is_ordered || timer_is_skewed(figures))
		return INFINITY;
	return figures->cost_ns + figures->error_ns + figures->jitter_ns;
}

int survey_timers(struct timer_survey *survey, struct error *error)
{
	struct survey_state state = { survey, .error = error };
	int err;

	*survey = (struct timer_survey){ .recommended = PERFVAR_TIMER_ID_clock_gettime,
					 .cpuid_ns = NAN };
	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++) {
		survey->timers[id].err = perfvar_timer_open_id(&survey->timers[id].timer, id);
		survey->timers[id].is_ordered = id != PERFVAR_TIMER_ID_rdtsc &&
						id != PERFVAR_TIMER_ID_cntvct_el0 &&
						id != PERFVAR_TIMER_ID_cntvct_el0_dmb;
	}

	err = team_run_threads(1, take_rounds, &state);
	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++) {
		struct readings *readings = &state.readings[id];

		if (!err && !survey->timers[id].err)
			err = summarise(&survey->timers[id], readings);
		free(readings->costs.values.items);
		free(readings->measured.values.items);
		free(readings->noise.values.items);
	}
	if (err)
		return error_set(error, err, "cannot measure the timers: %s", strerror(-err));

	measure_cpuid(survey);
	survey_skew(survey);
	for (unsigned int id = 0; id < PERFVAR_NR_TIMERS; id++)
		if (penalty_of(&survey->timers[id]) <
		    penalty_of(&survey->timers[survey->recommended]))
			survey->recommended = id;
	return 0;
}
