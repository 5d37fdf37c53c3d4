/* SPDX-License-Identifier: MIT */
/* The part of <tacvar_measure.h> that does not depend on the configuration. */
#ifndef PERFVAR_TACVAR_H
#define PERFVAR_TACVAR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TACVAR_MAX_COUNTERS 12
#define TACVAR_REGION_STEP 1000
/* A count that could not be read. It is written as an empty cell. */
#define TACVAR_UNKNOWN UINT64_MAX

/* Any string may be null, and is cut to 63 bytes. */
struct tacvar_context {
	const char *suite, *benchmark, *klass, *test_tag;
	int rank, thread, nprocs;
};

struct tacvar_region_info {
	int region_id;
	const char *region_name, *source_locations, *description, *active_when;
	int recorded_by_tacvar;
};

typedef struct tacvar_context tacvar_context_t;
typedef struct tacvar_region_info tacvar_region_info_t;

/*
 * Writes the CSV files of this thread, and of those that wrote rows without a tacvar_init() of
 * their own, which must have stopped. Any others are written when the process exits.
 */
void tacvar_fini(void);

/* Adds a row to this thread's journal. A CPU may be -1, and any pointer null. */
void tacvar_csv_write_simple(int region_id, uint64_t raw_start, uint64_t raw_stop,
			     int64_t elapsed_ns, int cpu_start, int cpu_stop,
			     const uint64_t *counter_start, const uint64_t *counter_stop,
			     const uint64_t *counter_delta, const char *source);

/* Makes room for that many rows in all, with sources of up to 31 bytes. */
int tacvar_events_reserve(size_t required_events);

/* What is registered is copied. The write does nothing if region_info.csv exists. */
void tacvar_region_info_clear(void);
void tacvar_region_info_register(const tacvar_region_info_t *regions, size_t count);
int tacvar_region_info_write(void);

/* Empty before tacvar_init(). */
const char *tacvar_data_dir(void);
int tacvar_is_ready(void);

/* The rest is for the macros of <tacvar_measure.h>. */

struct tacvar_settings {
	size_t size;
	const char *consumer, *timer;
	/* Of the Arm timers; zero to measure it. */
	double ns_per_tick;
	const char *backend, *events, *output_root;
	/* Empty for a new one. The variable TACVAR_DATA_DIR comes first. */
	const char *data_dir;
};

extern double tacvar_ns_per_tick;

int tacvar_init_with(const tacvar_context_t *context, const struct tacvar_settings *settings);
int tacvar_timer_open(const struct tacvar_settings *settings);
int tacvar_counters_open(const struct tacvar_settings *settings);
void tacvar_counters_read(uint64_t *values);
void tacvar_counters_close(void);

static inline int64_t tacvar_delta_ns(uint64_t begin, uint64_t end)
{
	int64_t ticks = (int64_t)(end - begin);

	return ticks > 0 ? (int64_t)((double)ticks * tacvar_ns_per_tick + 0.5) : 0;
}

static inline void tacvar_counter_deltas(uint64_t *deltas, const uint64_t *start,
					 const uint64_t *stop, int count)
{
	for (int i = 0; i < count; i++)
		deltas[i] = start[i] == TACVAR_UNKNOWN || stop[i] == TACVAR_UNKNOWN ?
				    TACVAR_UNKNOWN :
				    stop[i] - start[i];
}

#ifdef __cplusplus
}
#endif

#endif /* PERFVAR_TACVAR_H */
