/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Keeps the keys of run.json in one order, whichever part of the recorder adds them first. */
#ifndef PERFVAR_RUNFILE_WRITE_MANIFEST_ORDER_H
#define PERFVAR_RUNFILE_WRITE_MANIFEST_ORDER_H

#include <jansson.h>

/*
 * Sorts the keys of @manifest in place. A key that has no fixed place follows those that have one,
 * so a new key needs no entry.
 */
void manifest_order_keys(json_t *manifest);

#endif /* PERFVAR_RUNFILE_WRITE_MANIFEST_ORDER_H */
