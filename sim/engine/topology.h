/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Chooses free sockets of one family that lie in as few sleds, drawers and racks as possible. */
#ifndef PERFVAR_SIM_ENGINE_TOPOLOGY_H
#define PERFVAR_SIM_ENGINE_TOPOLOGY_H

#include "sim/model/layout.h"

struct topology;

/* Starts with all of the family's @sockets free. Returns null without memory. */
struct topology *topology_new(const struct socket *sockets, uint32_t count);
void topology_free(struct topology *topology);

/* Here and below, sockets are counted from the family's first. */
void topology_mark(struct topology *topology, uint32_t socket, bool is_free);

/* Takes @count sockets, which must be free, and stores them in @sockets. */
void topology_take(struct topology *topology, uint32_t *sockets, uint32_t count);

#endif /* PERFVAR_SIM_ENGINE_TOPOLOGY_H */
