/* SPDX-License-Identifier: GPL-2.0-or-later */
/* How scattered the jobs and the free sockets are. Documentation/simulator.rst defines each. */
#ifndef PERFVAR_SIM_ENGINE_FRAGMENTATION_H
#define PERFVAR_SIM_ENGINE_FRAGMENTATION_H

#include "sim/model/cluster.h"

enum fragmentation_measure {
	/* scorsa's, which depend on how sockets are numbered. */
	MEASURE_FRAG,
	MEASURE_DIST,
	MEASURE_REUSE,
	MEASURE_BACKSCALE,
	NR_SCORSA_MEASURES,
	/* These do not. They are NAN without a layout file. */
	MEASURE_SPREAD = NR_SCORSA_MEASURES,
	MEASURE_STRANDED,
	NR_MEASURES,
};

extern const char *const measure_names[NR_MEASURES];

/* What one job adds. Sums are whole numbers, so that they return to zero exactly. */
struct job_fragmentation {
	uint32_t count;
	double spread;
	int64_t terms[MEASURE_STRANDED];
};

struct fragmentation;

/* Null without memory. */
struct fragmentation *fragmentation_new(const struct cluster *cluster);
void fragmentation_free(struct fragmentation *fragmentation);

struct job_fragmentation fragmentation_add_job(struct fragmentation *fragmentation,
					       const uint32_t *sockets, uint32_t count,
					       bool is_reused, bool is_shrunk);
void fragmentation_remove_job(struct fragmentation *fragmentation, const uint32_t *sockets,
			      const struct job_fragmentation *contribution);

void fragmentation_read(struct fragmentation *fragmentation, double values[NR_MEASURES]);

#endif /* PERFVAR_SIM_ENGINE_FRAGMENTATION_H */
