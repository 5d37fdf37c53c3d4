/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Measures how scattered the running jobs and the free sockets are. Documentation/simulator.rst
 * defines each measure.
 */
#ifndef PERFVAR_SIM_ENGINE_FRAGMENTATION_H
#define PERFVAR_SIM_ENGINE_FRAGMENTATION_H

#include "sim/model/cluster.h"

enum fragmentation_measure {
	/* These four are scorsa's. The first two depend on how the sockets are numbered. */
	MEASURE_FRAG,
	MEASURE_DIST,
	MEASURE_REUSE,
	MEASURE_BACKSCALE,
	NR_SCORSA_MEASURES,
	/* These two do not depend on the numbering. They are NAN without a layout file. */
	MEASURE_SPREAD = NR_SCORSA_MEASURES,
	MEASURE_STRANDED,
	NR_MEASURES,
};

extern const char *const measure_names[NR_MEASURES];

/*
 * What one running job adds to the measures. The terms are whole numbers, so that their sums return
 * to zero exactly when the jobs end.
 */
struct job_fragmentation {
	uint32_t count;
	double spread;
	int64_t terms[MEASURE_STRANDED];
};

struct fragmentation;

/* Starts with all sockets free. @cluster must have a layout. Returns null without memory. */
struct fragmentation *fragmentation_new(const struct cluster *cluster);
void fragmentation_free(struct fragmentation *fragmentation);

/* Marks @sockets as busy, and returns what fragmentation_remove_job() needs to undo that. */
struct job_fragmentation fragmentation_add_job(struct fragmentation *fragmentation,
					       const uint32_t *sockets, uint32_t count,
					       bool is_reused, bool is_shrunk);
void fragmentation_remove_job(struct fragmentation *fragmentation, const uint32_t *sockets,
			      const struct job_fragmentation *contribution);

/* Gives the current value of each measure. */
void fragmentation_read(struct fragmentation *fragmentation, double values[NR_MEASURES]);

#endif /* PERFVAR_SIM_ENGINE_FRAGMENTATION_H */
