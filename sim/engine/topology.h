/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Finds one family's free sockets in as few sleds, drawers and racks as it can. */
#ifndef PERFVAR_SIM_ENGINE_TOPOLOGY_H
#define PERFVAR_SIM_ENGINE_TOPOLOGY_H

#include "sim/model/layout.h"

struct topology;

/* All start free. Null without memory. */
struct topology *topology_new(const struct socket *sockets, uint32_t count);
void topology_free(struct topology *topology);

/* Sockets are counted from the family's first. */
void topology_mark(struct topology *topology, uint32_t socket, bool is_free);

/* There are enough. They are marked as taken. */
void topology_take(struct topology *topology, uint32_t *sockets, uint32_t count);

#endif /* PERFVAR_SIM_ENGINE_TOPOLOGY_H */
