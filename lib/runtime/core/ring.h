/* SPDX-License-Identifier: MIT */
/*
 * The protocol between a recorded program and the recorder, which is "perfvar run". A statically
 * linked program keeps its copy for ever, so the protocol may only grow.
 *
 * The recorder sets PERFVAR_RECORDER to hexadecimal fields joined by colons, in the order of struct
 * perfvar_recorder. Later releases may append more. If rows are to carry counters,
 * "/BACKEND/EVENTS" follows.
 *
 * At its first call a process creates a memfd, which starts with a struct perfvar_ring_file and has
 * a ring for each thread behind that. The process connects to the recorder's abstract socket, sends
 * one struct perfvar_ring_offer with the memfd attached, and closes both. The program therefore
 * holds no descriptor, and nothing is left behind if either side dies. The memfd has a shared
 * flock(), which lasts as long as the process has it mapped, and so tells the recorder of an exit
 * or an exec.
 *
 * A ring is a queue of rows that is stored in segments. The thread reuses a segment that the
 * recorder has emptied, and takes a new one only if there is none. A ring therefore takes only as
 * much memory as its longest backlog needed.
 *
 * Version 1 had a memfd of fixed size for each thread, as ring_v1.h in lib/record describes.
 */
#ifndef PERFVAR_RUNTIME_CORE_RING_H
#define PERFVAR_RUNTIME_CORE_RING_H

#include <stddef.h>
#include <stdint.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>

#include <perfvar.h>

#define PERFVAR_RECORDER_VARIABLE "PERFVAR_RECORDER"
#define PERFVAR_RING_VERSION 2
#define PERFVAR_RING_MIN_ROWS 16
#define PERFVAR_RING_MAX_ROWS (1U << 26)
#define PERFVAR_SEGMENT_ROWS 1024U
/* Rings start at multiples of this size, which is a multiple of every page size. */
#define PERFVAR_RING_ALIGNMENT (64UL << 10)
#define PERFVAR_REGIONS_PER_GROUP 32

/* The flags in a row's region field follow. This one says that the times are not in cycles. */
#define PERFVAR_ROW_IN_NS (1U << 30)
/* The slot is not a call. It says that the thread whose id is in "begin" wrote the next rows. */
#define PERFVAR_ROW_THREAD (1U << 29)
/* The slot is not a call. It says that rows are missing, from the call that began at "begin". */
#define PERFVAR_ROW_GAP (1U << 28)
/* The slot is not a call. It holds two numbers about the next call, and their key in low bits. */
#define PERFVAR_ROW_DETAIL (1U << 24)

/*
 * The keys of details, each with the two numbers that it holds. The first three start a range, with
 * one key for each kind of noise or each event.
 */
enum perfvar_detail_key {
	/* The count and the nanoseconds. */
	PERFVAR_DETAIL_NOISE = 0,
	/* The count, not scaled, and the nanoseconds in which it was counted. */
	PERFVAR_DETAIL_COUNTER = 16,
	/* The nanoseconds on a CPU without a counter, and zero. Left out if there were none. */
	PERFVAR_DETAIL_UNCOUNTED = 32,
	/* The microjoules and nanoseconds between the latest samples at the call's two ends. */
	PERFVAR_DETAIL_ENERGY = 48,
	/* The nanoseconds of the library's own work inside the call, and the number of pauses. */
	PERFVAR_DETAIL_PAUSED = 49,
	/* The intended nanoseconds, and zero. The row times a gauge and is not a real call. */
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

/* The settings that the recorder passes in PERFVAR_RECORDER. */
struct perfvar_recorder {
	uint64_t address;
	/* A secret that only the job knows. The address is none, since anyone can list it. */
	uint64_t token;
	/* The length of a ring of version 1, which is a power of two. */
	uint64_t nr_rows;
	/* One in this many calls of each region is recorded. */
	uint64_t every;
	uint64_t unit;
	uint64_t noise;
	/* How often the energy page is updated, or zero if rows carry no energy. */
	uint64_t energy_period_us;
	/* The chosen timer's id plus one, or zero to read the run's own clock. */
	uint64_t timer;
	uint64_t calibrates;
	/* Version 2 added the fields from here on. A ring may grow to this power of two. */
	uint64_t max_rows;
	/* The System V id of the struct perfvar_run_page plus one, or zero if there is none. */
	uint64_t run_page;
	char backend[32];
	char events[1024];
};

struct perfvar_ring_offer {
	uint32_t version;
	/* Zero, or the errno for which a thread has no ring. In that case no memfd is attached. */
	int32_t error;
	uint64_t token;
};

/*
 * Running counts of a region's calls that left no row: those dropped from a full ring, those
 * skipped by --every, and begins or ends without a partner. The recorder takes differences.
 */
struct perfvar_unrecorded_calls {
	struct perfvar_dropped {
		uint64_t count;
		uint64_t sum;
		uint64_t max;
	} dropped[PERFVAR_NR_UNITS];
	uint64_t skipped;
	uint64_t unmatched;
};

struct perfvar_ring_region {
	struct perfvar_unrecorded_calls tally;
	/* Only the thread uses the remaining fields. */
	uint64_t calls_to_skip;
	uint64_t typical_ns;
	uint64_t last_gauge_ns;
};

enum perfvar_detail_source {
	PERFVAR_SOURCE_NOISE,
	PERFVAR_SOURCE_COUNTERS,
	PERFVAR_SOURCE_ENERGY,
	PERFVAR_NR_DETAIL_SOURCES
};

/* Says why some rows lack details. The errors are positive errnos. */
struct perfvar_ring_errors {
	int32_t of_source[PERFVAR_NR_DETAIL_SOURCES];
	uint32_t has_lost_switches;
	int32_t timer_error;
};

/* The header of a ring. In version 2 the table of segments, the rows and the regions follow it. */
struct perfvar_ring {
	uint32_t version;
	uint32_t size;
	uint64_t nr_rows;
	uint64_t reserved[14];

	/* The thread writes the fields from here on, which have two cache lines to themselves. */
	uint64_t head;
	/* Only version 1 uses this field. */
	uint64_t nr_regions;
	uint64_t calls_with_bad_id;
	struct perfvar_ring_errors errors;
	/* A bit for the id of each timer that was used in place of the clock. */
	uint32_t timers;
	/*
	 * The thread's remaining fields are zero in version 1. @tid is the latest thread that has
	 * finished its set-up.
	 */
	uint32_t tid;
	/* How many of the ring's threads have had an error from each source. */
	uint32_t nr_failed_threads[PERFVAR_NR_DETAIL_SOURCES];
	/* The page faults that the library itself has caused in the ring's threads. */
	uint64_t own_faults;
	/* A bit for each group of regions in use. Reading the others would allocate their pages. */
	uint64_t used_groups[PERFVAR_MAX_REGIONS / PERFVAR_REGIONS_PER_GROUP / 64];
	uint64_t thread_reserved[5];

	/*
	 * The inline code writes rows until @head reaches @limit. The thread sets the limit, or in
	 * version 1 the recorder does. The recorder sets it to zero to send every call to the
	 * library.
	 */
	uint64_t limit;
	/* The recorder writes the remaining fields. */
	uint64_t tail;
	uint64_t unit;
	/* The thread wakes the recorder when this many rows wait. Zero means never. */
	uint64_t wake_rows;
	uint64_t recorder_reserved[12];
};

struct perfvar_ring_file {
	uint32_t version;
	/* Zero if the process has no struct perfvar_run_page, and so must be polled. */
	uint32_t can_wake;
	uint64_t nr_rings;
	uint64_t nr_names;
	uint64_t reserved[29];
	char names[PERFVAR_MAX_REGIONS][PERFVAR_MAX_NAME_LENGTH + 1];
};

#define PERFVAR_NR_ERRNOS 136
#define PERFVAR_LOSS_STRIPES 16

/*
 * The recorder shares this with all processes of the run. It is System V memory because that
 * can be reached with no descriptor, and from another network namespace.
 */
struct perfvar_run_page {
	uint64_t token;
	/* A process adds one to this futex and wakes it to make the recorder look at the rings. */
	uint32_t wakeups;
	uint32_t has_loaded_library;
	/* The recorder sets this once the kernel has stopped trusting the cycle counter. */
	uint64_t distrusts_cycles;
	uint64_t reserved[13];
	/* Calls in threads without a ring, by errno. The stripes spread the threads' writes. */
	uint64_t lost_calls[PERFVAR_LOSS_STRIPES][PERFVAR_NR_ERRNOS];
};

static inline size_t perfvar_round_up(size_t bytes, size_t step)
{
	return (bytes + step - 1) / step * step;
}

#define PERFVAR_FIRST_RING_OFFSET \
	perfvar_round_up(sizeof(struct perfvar_ring_file), PERFVAR_RING_ALIGNMENT)

/* A ring has one spare segment, since the waiting rows may start in the middle of one. */
static inline size_t perfvar_ring_nr_segments(uint64_t nr_rows)
{
	return (nr_rows + PERFVAR_SEGMENT_ROWS - 1) / PERFVAR_SEGMENT_ROWS + 1;
}

/* Returns the entry of the table that says which segment holds the row at @position. */
static inline uint32_t *perfvar_ring_segment_of(struct perfvar_ring *ring, uint64_t nr_rows,
						uint64_t position)
{
	uint32_t *table = (uint32_t *)(ring + 1);

	return &table[position / PERFVAR_SEGMENT_ROWS % perfvar_ring_nr_segments(nr_rows)];
}

static inline size_t perfvar_segment_offset(uint64_t nr_rows, size_t segment)
{
	size_t table_bytes = perfvar_ring_nr_segments(nr_rows) * sizeof(uint32_t);

	return perfvar_round_up(sizeof(struct perfvar_ring) + table_bytes, 4096) +
	       segment * PERFVAR_SEGMENT_ROWS * sizeof(struct perfvar_row);
}

static inline size_t perfvar_regions_offset(uint64_t nr_rows)
{
	return perfvar_segment_offset(nr_rows, perfvar_ring_nr_segments(nr_rows));
}

static inline size_t perfvar_ring_bytes(uint64_t nr_rows)
{
	return perfvar_round_up(perfvar_regions_offset(nr_rows) +
					PERFVAR_MAX_REGIONS * sizeof(struct perfvar_ring_region),
				PERFVAR_RING_ALIGNMENT);
}

static inline int perfvar_ring_uses_region(const struct perfvar_ring *ring, uint32_t id)
{
	uint32_t group = id / PERFVAR_REGIONS_PER_GROUP;

	return PERFVAR_LOAD(ring->used_groups[group / 64]) >> group % 64 & 1;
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

#endif /* PERFVAR_RUNTIME_CORE_RING_H */
