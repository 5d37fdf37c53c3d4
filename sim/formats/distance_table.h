/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes the distance between every two sockets, as scorsa's test-distance does. */
#ifndef PERFVAR_SIM_FORMATS_DISTANCE_TABLE_H
#define PERFVAR_SIM_FORMATS_DISTANCE_TABLE_H

#include <stdio.h>

#include "sim/model/layout.h"

/*
 * Fails with -E2BIG, and writes nothing, if the layout has too many sockets. The message calls the
 * layout @name. The caller checks @out for errors.
 */
int layout_write_distances(const struct layout *layout, const char *name, FILE *out,
			   struct error *error);

#endif /* PERFVAR_SIM_FORMATS_DISTANCE_TABLE_H */
