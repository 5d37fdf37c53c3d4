/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Sorts any number of records in bounded memory. Those that do not fit are sorted in pieces into a
 * temporary file, and the pieces are merged. Records that compare equal keep their order.
 */
#ifndef PERFVAR_ANALYSIS_SORTER_H
#define PERFVAR_ANALYSIS_SORTER_H

#include <stdint.h>
#include <stdio.h>

#include "base/array.h"

#define SORTER_MAX_RECORD 1024

/* Gives -1, 0 or 1, as a comparison of records has to. */
#define ORDER(a, b) (((a) > (b)) - ((a) < (b)))

/* Every record starts with this, and its size is a multiple of 8. */
struct sorter_record {
	uint16_t size;
};

/* Zero it and set the first two members to start. */
struct sorter {
	int (*compare)(const void *left, const void *right);
	/* How many bytes of records to keep in memory. */
	size_t capacity;
	/* The first failure, as a negative errno. All further records are then lost. */
	int err;

	char *buffer;
	size_t used;
	/* The records in the buffer, and how many of them have been given out. */
	DECLARE_ARRAY(struct sorter_record *, records);
	size_t nr_taken;

	FILE *file;
	/* While pieces are merged, this is a heap of those that still have records. */
	DECLARE_ARRAY(struct sorted_piece, pieces);
};

void sorter_add(struct sorter *sorter, const struct sorter_record *record);

/* Call this once, after the last record has been added. */
void sorter_finish(struct sorter *sorter);

/* Returns the next record, which is good until the next call, or null after the last. */
const void *sorter_next(struct sorter *sorter);

/* Leaves the sorter empty and ready for new records, and returns its first failure. */
int sorter_clear(struct sorter *sorter);

#endif /* PERFVAR_ANALYSIS_SORTER_H */
