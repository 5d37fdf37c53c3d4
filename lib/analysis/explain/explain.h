/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Why calls took longer than the typical one. Documentation/explaining.rst has the method. */
#ifndef PERFVAR_ANALYSIS_EXPLAIN_EXPLAIN_H
#define PERFVAR_ANALYSIS_EXPLAIN_EXPLAIN_H

#include "analysis/summary/summary.h"

#define EXPLAIN_MIN_CALLS 10
#define EXPLAIN_MAX_FINDINGS 5
#define EXPLAIN_MAX_MODES 4

/* The kinds of noise come first. */
enum cause {
	CAUSE_TIMER_NOISE = PERFVAR_NR_NOISE_KINDS,
	CAUSE_INSTRUCTIONS,
	CAUSE_CACHE_MISSES,
	CAUSE_UNEXPLAINED,
	NR_CAUSES,
};

/* A call's values. Before these comes the time of each cause, from any base. */
enum field {
	FIELD_LENGTH = NR_CAUSES,
	/* Counts, or NAN. */
	FIELD_FAULTS,
	FIELD_MIGRATIONS,
	FIELD_FREQUENCY_CHANGES,
	FIELD_CYCLES,
	FIELD_INSTRUCTIONS,
	FIELD_MISSES,
	NR_FIELDS,
};

/* One call of a sample that favours the slow ones. */
struct sighting {
	double begin_ns;
	float values[NR_FIELDS];
	/* How many calls it stands for. */
	float weight;
	uint32_t writer, host, tid;
	int cpu;
	/* What took most of its time above the typical. */
	uint8_t cause;
	/* Those that are even make a sample that favours none. */
	bool is_even;
	/* A finding tells of it. */
	bool is_claimed;
};

struct explanation {
	/* In order of time. Of a short run they are all the rows. */
	DECLARE_ARRAY(struct sighting, sightings);
	double typical_ns, slow_ns;
	/* The time above the typical call, and its parts. A cause is in @known if it could show. */
	double excess_ns, parts_ns[NR_CAUSES];
	uint32_t known;
	float typical[NR_FIELDS];
};

enum pattern {
	PATTERN_SLOW_CALLS,
	PATTERN_EVERY_CALL,
	PATTERN_WARM_UP,
	PATTERN_DRIFT,
	PATTERN_MODES,
	PATTERN_SLOW_NODE,
	PATTERN_SLOW_RANK,
	PATTERN_SLOW_THREAD,
	PATTERN_SLOW_CPU,
	/* A finding with this pattern has no region. */
	PATTERN_WHOLE_RUN,
};

struct finding {
	size_t region;
	enum pattern pattern;
	enum cause cause;
	/* The cause's part of @lost_ns; or if none is known, the pattern's part of all excess. */
	double share;
	double lost_ns, nr_calls;
	/* The share of the run's time that it costs the threads concerned. */
	double run_share;
	/* The calls concerned, and those that they are compared with. */
	double slow_ns, usual_ns;
	/* Zero if there is none. */
	double period_ns;

	/* Where it is, if in one place; else null, RUN_UNKNOWN or zero. */
	const char *host;
	int rank, cpu;
	uint32_t tid;
	/* The task that preempted the calls was perfvar's own sampler. */
	bool is_our_doing;
	/* @lost_ns rests on an estimated cost of a page fault. */
	bool is_estimate;
	/* Further places that are slow too. */
	size_t nr_others;

	struct mode {
		double ns, share;
	} modes[EXPLAIN_MAX_MODES];
	size_t nr_modes;
	/* The longest of the calls concerned. */
	const struct sighting *worst;
};

struct diagnosis {
	/* By region. One with too few calls has no @known causes. */
	struct explanation *regions;
	size_t nr_regions;
	/* Those with the largest share of the run come first. */
	DECLARE_ARRAY(struct finding, findings);
};

/* Fills in only the sightings and their two times. These fail with -ENOMEM; call diagnosis_free() in either case. */
int diagnosis_sample(struct diagnosis *diagnosis, struct run *run);

/* After run_judge_timing(). */
int diagnosis_make(struct diagnosis *diagnosis, struct run *run);
void diagnosis_free(struct diagnosis *diagnosis);

static inline bool finding_has_region(const struct finding *finding)
{
	return finding->pattern != PATTERN_WHOLE_RUN;
}

const char *cause_name(enum cause cause);
const char *pattern_name(enum pattern pattern);

/* The cause's name, or the pattern's if that is all that is known. */
const char *finding_cause_name(const struct finding *finding);

#endif /* PERFVAR_ANALYSIS_EXPLAIN_EXPLAIN_H */
