// SPDX-License-Identifier: MIT
/* Keeps the marks in a hash table that only grows, and so needs no lock. */

#include <errno.h>
#include <stdlib.h>

#include "runtime/adapters/annotations/annotations.h"
#include "runtime/adapters/annotations/mark_name.h"
#include "runtime/adapters/annotations/marks.h"

/* A program that numbers its marks must leave some regions for the other adapters and itself. */
#define MAX_REGIONS (PERFVAR_MAX_REGIONS * 3 / 4)
#define BUCKET_BITS 14
#define NR_BUCKETS (1U << BUCKET_BITS)
/* The table stays about half empty, so a search always meets an empty bucket. */
#define MAX_MARKS (NR_BUCKETS / 2)
#define MIN_PAGE_SIZE 4096
/* This is 2^64 divided by the golden ratio, as in the kernel's hash_64(). */
#define MULTIPLIER 0x9e3779b97f4a7c15ULL

static struct mark *buckets[NR_BUCKETS];
static unsigned int nr_marks, nr_regions;
static struct mark unrecorded_mark = { .region = MARK_NOT_RECORDED };

static uint64_t mix(uint64_t hash, uint64_t word)
{
	return ((hash << 23 | hash >> 41) ^ word) * MULTIPLIER;
}

static uint64_t word_at(const char *text)
{
	uint64_t word;

	memcpy(&word, text, sizeof(word));
	return word;
}

/*
 * The names of C++ kernels have hundreds of bytes. The hash therefore takes whole words, in two
 * chains that the processor can work on at once.
 */
static uint64_t hash_text(const struct mark *domain, const char *text, size_t length)
{
	uint64_t hash = domain ? domain->hash : 0, other = 0;
	const size_t word = sizeof(hash);
	size_t at = 0;

	if (length < word) {
		while (length)
			other = other << 8 | (unsigned char)text[--length];
		return mix(hash, other);
	}
	for (; at + 2 * word < length; at += 2 * word) {
		hash = mix(hash, word_at(text + at));
		other = mix(other, word_at(text + at + word));
	}
	if (at + word < length)
		other = mix(other, word_at(text + at));
	return mix(mix(hash, word_at(text + length - word)), other);
}

static void note_too_many(const char *text, size_t length)
{
	note_once(
		"the number of marks",
		"a process has more names than perfvar has room for, so \"%.*s\" and later new names were not recorded; fix: use at most %d names, and keep step numbers out of them",
		length < 100 ? (int)length : 100, text, MAX_REGIONS);
}

/* Otherwise each new name would cause page faults in the calls that are open around it. */
static void fault_in_buckets(void)
{
	for (size_t i = 0; i < NR_BUCKETS; i += MIN_PAGE_SIZE / sizeof(void *)) {
		struct mark *none = NULL;

		/* This is a write that cannot undo another thread's. */
		__atomic_compare_exchange_n(&buckets[i], &none, NULL, false, __ATOMIC_RELAXED,
					    __ATOMIC_RELAXED);
	}
}

static struct mark *create_mark(const struct mark *domain, const char *text, size_t length,
				uint64_t hash)
{
	int saved_errno = errno;
	struct mark *mark;

	mark = PERFVAR_LOAD(nr_marks) < MAX_MARKS ? malloc(sizeof(*mark) + length + 1) : NULL;
	errno = saved_errno;
	if (!mark) {
		note_too_many(text, length);
		return NULL;
	}
	*mark = (struct mark){
		.domain = domain, .hash = hash, .region = MARK_UNRESOLVED, .length = length
	};
	memcpy(mark->text, text, length);
	mark->text[length] = '\0';
	return mark;
}

/* Returns the mark that is now in @bucket, which another thread may have put there, or null. */
static __attribute__((noinline)) struct mark *fill_bucket(struct mark **bucket,
							  const struct mark *domain,
							  const char *text, size_t length,
							  uint64_t hash)
{
	struct mark *mark = create_mark(domain, text, length, hash), *other = NULL;

	if (!mark)
		return NULL;
	if (!__atomic_compare_exchange_n(bucket, &other, mark, false, __ATOMIC_ACQ_REL,
					 __ATOMIC_ACQUIRE)) {
		free(mark);
		return other;
	}
	if (!__atomic_fetch_add(&nr_marks, 1, __ATOMIC_RELAXED))
		fault_in_buckets();
	return mark;
}

struct mark *mark_find(const struct mark *domain, const char *text, size_t length)
{
	uint64_t hash = hash_text(domain, text, length);

	for (size_t i = hash >> (64 - BUCKET_BITS);; i = (i + 1) % NR_BUCKETS) {
		struct mark *mark = PERFVAR_ACQUIRE(buckets[i]);

		if (PERFVAR_RARELY(!mark))
			mark = fill_bucket(&buckets[i], domain, text, length, hash);
		if (PERFVAR_RARELY(!mark))
			return &unrecorded_mark;
		if (mark->hash == hash && mark->domain == domain && mark->length == length &&
		    !memcmp(mark->text, text, length))
			return mark;
	}
}

const struct mark *mark_of_region(int region)
{
	for (size_t i = 0; i < NR_BUCKETS; i++) {
		const struct mark *mark = PERFVAR_ACQUIRE(buckets[i]);

		if (mark && PERFVAR_LOAD(mark->region) == region)
			return mark;
	}
	return NULL;
}

int mark_resolve(struct mark *mark, const char *text)
{
	int region = MARK_NOT_RECORDED, earlier = MARK_UNRESOLVED, saved_errno = errno;
	char name[PERFVAR_MAX_NAME_LENGTH + 1];

	if (PERFVAR_LOAD(nr_regions) < MAX_REGIONS) {
		mark_name(name, mark->domain ? mark->domain->text : NULL, text, mark->hash);
		region = perfvar_region(name);
	}
	errno = saved_errno;
	if (region < 0) {
		note_too_many(text, strlen(text));
		region = MARK_NOT_RECORDED;
	}

	/* The first thread decides, so that the begin and the end of a call always agree. */
	if (!__atomic_compare_exchange_n(&mark->region, &earlier, region, false, __ATOMIC_ACQ_REL,
					 __ATOMIC_ACQUIRE))
		return earlier;
	if (!__atomic_fetch_add(&nr_regions, 1, __ATOMIC_RELAXED))
		adapter_found(ANNOTATIONS_FOUND);
	return region;
}
