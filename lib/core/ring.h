/* SPDX-License-Identifier: MIT */
/*
 * The protocol between a recorded program and "perfvar run". A statically linked
 * program keeps its copy for ever, so this only grows.
 *
 * The recorder sets PERFVAR_RECORDER to hexadecimal fields joined by colons, in
 * the order of struct perfvar_recorder; later releases may append more. If rows are
 * to carry counters, "/BACKEND/EVENTS" follows.
 *
 * A thread creates a ring in a memfd, connects to the recorder's abstract socket,
 * sends one struct perfvar_ring_offer with the memfd attached, and closes both. So the
 * program holds no descriptor, and nothing is left behind if either side dies.
 */
#ifndef PERFVAR_CORE_RING_H
#define PERFVAR_CORE_RING_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <perfvar.h>

#define PERFVAR_RECORDER_VARIABLE "PERFVAR_RECORDER"
#define PERFVAR_RING_VERSION 1
#define PERFVAR_RING_MIN_ROWS 16
#define PERFVAR_RING_MAX_ROWS (1U << 26)
/* Past the header, and a multiple of every page size. */
#define PERFVAR_RING_ROWS_OFFSET (2U << 20)

/* Flags in a row's region field. */
#define PERFVAR_ROW_IN_NS (1U << 30)
/* Not a call: the thread with id "begin" wrote the rows that follow. */
#define PERFVAR_ROW_THREAD (1U << 29)
/* Not a call: rows are missing, from the call that began at "begin". */
#define PERFVAR_ROW_GAP (1U << 28)
/* Not a call: two numbers about the next call, with their key in the low bits. */
#define PERFVAR_ROW_DETAIL (1U << 24)

/* The first three are followed by a key for each kind or event. */
enum perfvar_detail_key {
	/* Count and nanoseconds. */
	PERFVAR_DETAIL_NOISE = 0,
	/* The count, not scaled, and the nanoseconds in which it was counted. */
	PERFVAR_DETAIL_COUNTER = 16,
	/* The nanoseconds on a CPU without a counter, if any. */
	PERFVAR_DETAIL_UNCOUNTED = 32,
	/* Microjoules and nanoseconds between the latest snapshots at the two ends. */
	PERFVAR_DETAIL_ENERGY = 48,
	/* The nanoseconds that gauges took inside the call, and how many they were. */
	PERFVAR_DETAIL_PAUSED = 49,
	/* The row is a gauge's, not a call's: its intended nanoseconds, and zero. */
	PERFVAR_DETAIL_GAUGE = 50,
};

enum perfvar_noise_source {
	PERFVAR_NOISE_FROM_NOWHERE,
	PERFVAR_NOISE_FROM_MODULE,
	PERFVAR_NOISE_FROM_PERF,
};

/* Rows in nanoseconds are on the clock of the initial time namespace. */
enum perfvar_unit {
	PERFVAR_UNIT_CYCLES,
	PERFVAR_UNIT_NS,
	PERFVAR_NR_UNITS
};

struct perfvar_recorder {
	uint64_t address;
	/* Anyone can list the address; only the job knows this. */
	uint64_t token;
	/* A power of two. */
	uint64_t nr_rows;
	uint64_t every;
	uint64_t unit;
	uint64_t noise;
	/* Zero for no energy in rows. */
	uint64_t energy_period_us;
	/* A timer's id plus one; zero to read the run's own clock. */
	uint64_t timer;
	uint64_t calibrates;
	char backend[32];
	char events[1024];
};

struct perfvar_ring_offer {
	uint32_t version;
	/* If not zero, why the thread has no ring; no memfd is attached. */
	int32_t error;
	uint64_t token;
};

/* The calls of a region that left no row. All of these only grow. */
struct perfvar_tally {
	struct perfvar_dropped {
		uint64_t count;
		uint64_t sum;
		uint64_t max;
	} dropped[PERFVAR_NR_UNITS];
	uint64_t skipped;
	uint64_t unmatched;
};

struct perfvar_ring_region {
	char name[PERFVAR_MAX_NAME_LENGTH + 1];
	struct perfvar_tally tally;
	/* The rest is the thread's own. */
	uint64_t calls_to_skip;
	uint64_t typical_ns;
	uint64_t gauged_ns;
};

/* Why some rows lack details. The errors are errnos. */
struct perfvar_ring_trouble {
	int32_t noise_error;
	int32_t counters_error;
	int32_t energy_error;
	uint32_t has_lost_switches;
	int32_t timer_error;
};

struct perfvar_ring {
	uint32_t version;
	uint32_t size;
	uint64_t nr_rows;
	uint64_t reserved[14];

	/* Written by the thread, in a pair of cache lines of its own. */
	uint64_t head;
	uint64_t nr_regions;
	uint64_t calls_with_bad_id;
	struct perfvar_ring_trouble trouble;
	/* A bit for the id of each timer that was used in place of the clock. */
	uint32_t timers;
	uint64_t thread_reserved[10];

	/* Written by the recorder. A limit of zero sends every call to the library. */
	uint64_t limit;
	uint64_t tail;
	uint64_t unit;
	uint64_t recorder_reserved[13];

	struct perfvar_ring_region regions[PERFVAR_MAX_REGIONS];
};

_Static_assert(sizeof(struct perfvar_ring) <= PERFVAR_RING_ROWS_OFFSET,
	       "the header overlaps the rows");

static inline size_t perfvar_ring_bytes(uint64_t nr_rows)
{
	return PERFVAR_RING_ROWS_OFFSET + nr_rows * sizeof(struct perfvar_row);
}

static inline struct perfvar_row *perfvar_ring_rows(struct perfvar_ring *ring)
{
	return (struct perfvar_row *)((char *)ring + PERFVAR_RING_ROWS_OFFSET);
}

static inline int perfvar_ring_length_is_valid(uint64_t nr_rows)
{
	return nr_rows >= PERFVAR_RING_MIN_ROWS && nr_rows <= PERFVAR_RING_MAX_ROWS &&
	       !(nr_rows & (nr_rows - 1));
}

/* One slot stays free, so that a gap can be marked at once. */
static inline uint64_t perfvar_ring_limit(uint64_t tail, uint64_t nr_rows)
{
	return tail + nr_rows - 1;
}

static inline socklen_t perfvar_recorder_address(const struct perfvar_recorder *recorder,
						 struct sockaddr_un *address)
{
	int length = snprintf(address->sun_path + 1, sizeof(address->sun_path) - 1, "perfvar-%llx",
			      (unsigned long long)recorder->address);

	address->sun_family = AF_UNIX;
	address->sun_path[0] = '\0';
	return offsetof(struct sockaddr_un, sun_path) + 1 + length;
}

#endif /* PERFVAR_CORE_RING_H */
