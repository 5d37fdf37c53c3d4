// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Brings a cluster's families and its layout into agreement, and supplies either if it is missing.
 */

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>

#include "sim/model/cluster.h"

#define DEFAULT_FAMILY "default"

void cluster_init(struct cluster *cluster)
{
	*cluster = (struct cluster){ .length_us = TICKS_NEVER, .window_max_us = TICKS_NEVER };
}

void cluster_free(struct cluster *cluster)
{
	free(cluster->layout.sockets.items);
}

/* Checks that the layout has all of the family's sockets, and turns family->first into an index. */
static int find_family(const struct cluster *cluster, struct family *family, struct error *error)
{
	const struct layout *layout = &cluster->layout;
	uint32_t number = family->first, end = family->first + family->count;

	while (number < end && layout_find(layout, number) != LAYOUT_NONE)
		number++;
	if (number < end)
		return error_set(error, -EINVAL,
				 "%s: line %lu: the range [%u, %u] has socket %u, which is not "
				 "in the layout %s; change one of them",
				 cluster->config_path, family->line, family->first, end, number,
				 cluster->layout_path);
	family->first = layout_find(layout, family->first);
	return 0;
}

static uint32_t end_of_families(const struct cluster *cluster)
{
	uint32_t end = 0;

	for (size_t i = 0; i < cluster->nr_families; i++)
		end = MAX(end, cluster->families[i].first + cluster->families[i].count);
	return end;
}

int cluster_place_families(struct cluster *cluster, uint32_t nr_sockets, struct error *error)
{
	bool has_layout = cluster->layout_path;
	int err = 0;

	for (size_t i = 0; !err && has_layout && i < cluster->nr_families; i++)
		err = find_family(cluster, &cluster->families[i], error);
	if (!cluster->nr_families)
		cluster->families[cluster->nr_families++] = (struct family){
			.name = DEFAULT_FAMILY,
			.count = has_layout ? cluster->layout.sockets.count : nr_sockets
		};
	if (!err && end_of_families(cluster) > LAYOUT_MAX_SOCKETS)
		return error_set(error, -EINVAL,
				 "%s: without a layout, a range may not end past %u; lower it, "
				 "or give a layout",
				 cluster->config_path, LAYOUT_MAX_SOCKETS);

	for (size_t i = 0; i < cluster->nr_families; i++)
		cluster->nr_sockets += cluster->families[i].count;
	return err;
}

int cluster_ensure_layout(struct cluster *cluster)
{
	if (cluster->layout.sockets.count)
		return 0;
	return layout_make_flat(&cluster->layout, end_of_families(cluster));
}
