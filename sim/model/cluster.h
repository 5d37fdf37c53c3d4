/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The simulated machine and its rules, from a configuration and a layout. */
#ifndef PERFVAR_SIM_MODEL_CLUSTER_H
#define PERFVAR_SIM_MODEL_CLUSTER_H

#include "sim/model/layout.h"
#include "sim/model/ticks.h"

#define CLUSTER_MAX_FAMILIES 16
#define FAMILY_NAME_SIZE 41

/* Sockets of one kind. A job stays within a family. */
struct family {
	char name[FAMILY_NAME_SIZE];
	/* @first is a socket's number, and after cluster_settle() its index. */
	uint32_t first, count;
	/* Of each socket; zero if not given. */
	uint32_t cores;
	double memory_gib;
	unsigned long line;
};

struct cluster {
	const char *config_path, *layout_path;
	struct family families[CLUSTER_MAX_FAMILIES];
	size_t nr_families;
	/* Of all families. The layout may have more. */
	uint32_t nr_sockets;
	/* Without a layout file it is empty until cluster_lay_out(). */
	struct layout layout;

	/* Jobs start only before @length_us, and at multiples of @period_us unless that is zero. */
	int64_t length_us, period_us;
	int64_t composition_us;
	bool reuses, backscales;
	/* scorsa shrinks these too. */
	bool shrinks_rigid;
	/* A job takes the sockets that its tasks and memory fill, and not one for each task. */
	bool packs;

	/* For the plot. */
	int64_t window_min_us, window_max_us;
	bool shows_submissions;
};

void cluster_init(struct cluster *cluster);
void cluster_free(struct cluster *cluster);

/*
 * Finds the families in the layout at @path, which may be null. If there are none, the whole
 * layout is one, or else @nr_sockets are.
 */
int cluster_place_families(struct cluster *cluster, uint32_t nr_sockets, struct error *error);

/* Makes sure that there is a layout. Fails with -ENOMEM. */
int cluster_ensure_layout(struct cluster *cluster);

#endif /* PERFVAR_SIM_MODEL_CLUSTER_H */
