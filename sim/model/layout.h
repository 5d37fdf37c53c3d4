/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Where each socket is: in a sled, in a drawer, in a rack. */
#ifndef PERFVAR_SIM_MODEL_LAYOUT_H
#define PERFVAR_SIM_MODEL_LAYOUT_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"

#define LAYOUT_MAX_SOCKETS (1U << 24)
#define LAYOUT_MAX_NUMBER INT32_MAX
#define LAYOUT_NONE UINT32_MAX

enum layout_level {
	LAYOUT_RACK,
	LAYOUT_DRAWER,
	LAYOUT_SLED,
	LAYOUT_NR_LEVELS,
};

struct socket {
	uint32_t number, line;
	/* Each level's groups are numbered through the whole machine, from the first rack on. */
	uint32_t group[LAYOUT_NR_LEVELS];
};

/* Sockets are in the order of their numbers, and known by their index. free() the items. */
struct layout {
	DECLARE_ARRAY(struct socket, sockets);
	uint32_t nr_groups[LAYOUT_NR_LEVELS];
};

void layout_normalise(struct layout *layout);

/* One drawer, with a sled for each socket. Fails with -ENOMEM. */
int layout_make_flat(struct layout *layout, uint32_t count);

/* The index of the socket with this number, or LAYOUT_NONE. */
uint32_t layout_find(const struct layout *layout, uint32_t number);

unsigned int layout_distance(const struct layout *layout, uint32_t a, uint32_t b);

#endif /* PERFVAR_SIM_MODEL_LAYOUT_H */
