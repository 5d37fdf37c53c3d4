/* SPDX-License-Identifier: MIT */
/* The regions of one parallel construct, for whichever runtime runs it. */
#ifndef PERFVAR_RUNTIME_ADAPTERS_OPENMP_CONSTRUCT_H
#define PERFVAR_RUNTIME_ADAPTERS_OPENMP_CONSTRUCT_H

#include <perfvar.h>

#include "runtime/adapters/channel.h"

struct construct {
	int parallel, share;
	/* Most constructs have no use for these two, so they are named when they are first needed. */
	int barrier, task;
	char site[ADAPTER_SITE_SIZE];
};

/* Names the construct after the code at @address. */
void construct_init(struct construct *construct, const void *address);

int construct_barrier(struct construct *construct);
int construct_task(struct construct *construct);

#endif /* PERFVAR_RUNTIME_ADAPTERS_OPENMP_CONSTRUCT_H */
