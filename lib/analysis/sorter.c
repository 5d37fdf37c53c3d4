// SPDX-License-Identifier: GPL-2.0-or-later
/* An external merge sort with one round of merging. */

#include <errno.h>
#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "base/temp_file.h"
#include "analysis/sorter.h"

#define MIN_WINDOW (4 * SORTER_MAX_RECORD)

/* A sorted part of the file, and a window of the buffer through which it is read. */
struct sorted_piece {
	/* The bytes of the file that are not yet in the window. */
	off_t next, end;
	char *window;
	/* The piece's next record starts at @at in the window. */
	size_t at, filled, size;
};

/* The buffer has the records in the order of their arrival, so their addresses break ties. */
static int by_record(const void *left, const void *right, void *data)
{
	const char *a = *(const char *const *)left, *b = *(const char *const *)right;
	const struct sorter *sorter = data;

	return sorter->compare(a, b) ?: (a > b) - (a < b);
}

static void sort_buffer(struct sorter *sorter)
{
	if (sorter->records.count)
		qsort_r(sorter->records.items, sorter->records.count, sizeof(void *), by_record,
			sorter);
}

static int write_piece(struct sorter *sorter)
{
	struct sorted_piece *piece = array_push(&sorter->pieces);

	if (!piece)
		return -ENOMEM;
	sorter->file = sorter->file ?: temp_file_open();
	if (!sorter->file)
		return -errno;

	sort_buffer(sorter);
	piece->next = ftello(sorter->file);
	piece->end = piece->next + (off_t)sorter->used;
	array_for_each(record, &sorter->records)
		if (!fwrite_unlocked(*record, (*record)->size, 1, sorter->file))
			return -errno;
	sorter->records.count = 0;
	sorter->used = 0;
	return fflush(sorter->file) ? -errno : 0;
}

void sorter_add(struct sorter *sorter, const struct sorter_record *record)
{
	struct sorter_record **kept;

	if (!sorter->err && sorter->used + record->size > sorter->capacity)
		sorter->err = write_piece(sorter);
	if (sorter->err)
		return;

	sorter->buffer = sorter->buffer ?: malloc(sorter->capacity);
	kept = sorter->buffer ? array_push(&sorter->records) : NULL;
	if (!kept) {
		sorter->err = -ENOMEM;
		return;
	}
	*kept = memcpy(sorter->buffer + sorter->used, record, record->size);
	sorter->used += record->size;
}

/* Makes sure that the piece's next record, if it has one, is whole in its window. */
static int fill_window(const struct sorter *sorter, struct sorted_piece *piece)
{
	size_t left = piece->filled - piece->at;
	size_t wanted = MIN(piece->size - left, (size_t)(piece->end - piece->next));

	if (left >= SORTER_MAX_RECORD || !wanted)
		return 0;
	memmove(piece->window, piece->window + piece->at, left);
	errno = EIO;
	if (pread(fileno(sorter->file), piece->window + left, wanted, piece->next) !=
	    (ssize_t)wanted)
		return -errno;
	piece->next += (off_t)wanted;
	piece->at = 0;
	piece->filled = left + wanted;
	return 0;
}

/* The earlier piece has the earlier records, so the pieces' places break ties. */
static bool comes_before(const struct sorter *sorter, const struct sorted_piece *a,
			 const struct sorted_piece *b)
{
	int order = sorter->compare(a->window + a->at, b->window + b->at);

	return order ? order < 0 : a->end < b->end;
}

static void sift_down(struct sorter *sorter, size_t parent)
{
	struct sorted_piece *heap = sorter->pieces.items, moved;

	for (size_t child; (child = 2 * parent + 1) < sorter->pieces.count; parent = child) {
		if (child + 1 < sorter->pieces.count &&
		    comes_before(sorter, &heap[child + 1], &heap[child]))
			child++;
		if (!comes_before(sorter, &heap[child], &heap[parent]))
			return;
		moved = heap[parent];
		heap[parent] = heap[child];
		heap[child] = moved;
	}
}

static int start_merging(struct sorter *sorter)
{
	size_t count = sorter->pieces.count;
	size_t size = MAX(sorter->capacity / count, MIN_WINDOW) / sizeof(uint64_t) *
		      sizeof(uint64_t);
	int err = 0;

	free(sorter->buffer);
	sorter->buffer = calloc(count, size);
	if (!sorter->buffer)
		return -ENOMEM;
	for (size_t i = 0; !err && i < count; i++) {
		sorter->pieces.items[i].window = sorter->buffer + i * size;
		sorter->pieces.items[i].size = size;
		err = fill_window(sorter, &sorter->pieces.items[i]);
	}
	for (size_t i = count / 2; !err && i--;)
		sift_down(sorter, i);
	return err;
}

void sorter_finish(struct sorter *sorter)
{
	if (sorter->err)
		return;
	if (sorter->file)
		sorter->err = write_piece(sorter) ?: start_merging(sorter);
	else
		sort_buffer(sorter);
}

/* Drops the record that was given out last, which is the first of the heap's first piece. */
static int drop_first(struct sorter *sorter)
{
	struct sorted_piece *first = sorter->pieces.items;
	int err;

	first->at += ((const struct sorter_record *)(first->window + first->at))->size;
	err = fill_window(sorter, first);
	if (err)
		return err;
	if (first->at == first->filled)
		*first = sorter->pieces.items[--sorter->pieces.count];
	sift_down(sorter, 0);
	return 0;
}

const void *sorter_next(struct sorter *sorter)
{
	if (sorter->err)
		return NULL;
	if (!sorter->file)
		return sorter->nr_taken < sorter->records.count ?
			       sorter->records.items[sorter->nr_taken++] :
			       NULL;

	if (sorter->nr_taken++ && sorter->pieces.count)
		sorter->err = drop_first(sorter);
	if (sorter->err || !sorter->pieces.count)
		return NULL;
	return sorter->pieces.items->window + sorter->pieces.items->at;
}

int sorter_clear(struct sorter *sorter)
{
	int err = sorter->err;

	if (sorter->file)
		fclose(sorter->file);
	free(sorter->buffer);
	free(sorter->records.items);
	free(sorter->pieces.items);
	*sorter = (struct sorter){ sorter->compare, sorter->capacity };
	return err;
}
