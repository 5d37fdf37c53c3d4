/* SPDX-License-Identifier: GPL-2.0-or-later */
/* The layout says where each socket is: in which sled, of which drawer, of which rack. */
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
	/* The number that users know the socket by, and the line of the file that lists it. */
	uint32_t number, line;
	/* The socket's rack, drawer and sled. Each is numbered through the whole machine. */
	uint32_t group[LAYOUT_NR_LEVELS];
};

/*
 * The sockets are sorted by number, and the simulator refers to each by its index here. The owner
 * frees their items.
 */
struct layout {
	DECLARE_ARRAY(struct socket, sockets);
	uint32_t nr_groups[LAYOUT_NR_LEVELS];
};

/*
 * Completes a layout whose sockets have been appended. Their groups need only be distinct within
 * the level above. This function numbers the groups through the machine, and sorts the sockets.
 */
void layout_normalise(struct layout *layout);

/* Makes a layout of one drawer, with a sled for each socket. Fails with -ENOMEM. */
int layout_make_flat(struct layout *layout, uint32_t count);

/* Returns the index of the socket that has @number, or LAYOUT_NONE. */
uint32_t layout_find(const struct layout *layout, uint32_t number);

/*
 * Returns scorsa's distance between the sockets at two indexes: 0 from a socket to itself, 1 within
 * a sled, 10 within a drawer, 100 within a rack, and 1000 between racks.
 */
unsigned int layout_distance(const struct layout *layout, uint32_t a, uint32_t b);

#endif /* PERFVAR_SIM_MODEL_LAYOUT_H */
