/* SPDX-License-Identifier: MIT */
/*
 * The part of <tacvar_measure.h> that does not depend on the configuration. Include that header
 * rather than this one.
 *
 * Each thread adds its rows to a journal file in the data folder, which becomes a CSV file at
 * tacvar_fini() or at exit. After a crash, "perfvar report" reads the journals instead.
 */
#ifndef PERFVAR_TACVAR_H
#define PERFVAR_TACVAR_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#define TACVAR_MAX_COUNTERS 12
/* The region id of a row that times one step of a benchmark. */
#define TACVAR_REGION_STEP 1000
/* Stands for a count that could not be read, and is written as an empty cell. */
#define TACVAR_UNKNOWN UINT64_MAX

/* Names a run in its files and rows. Any string may be null, and is cut to 63 bytes. */
struct tacvar_context {
	const char *suite, *benchmark, *klass, *test_tag;
	int rank, thread, nprocs;
};

/* Describes a region, as one row of region_info.csv. */
struct tacvar_region_info {
	int region_id;
	const char *region_name, *source_locations, *description, *active_when;
	int recorded_by_tacvar;
};

typedef struct tacvar_context tacvar_context_t;
typedef struct tacvar_region_info tacvar_region_info_t;

/*
 * Writes the CSV file of this thread, and those of threads that added rows without calling
 * tacvar_init() themselves. Such threads must have stopped adding rows. All other files are written
 * when the process exits.
 */
void tacvar_fini(void);

/*
 * Adds a row to this thread's journal. Each of the three arrays has a count for each configured
 * event. A CPU may be -1 if it is unknown, and any pointer may be null.
 */
void tacvar_csv_write_simple(int region_id, uint64_t raw_start, uint64_t raw_stop,
			     int64_t elapsed_ns, int cpu_start, int cpu_stop,
			     const uint64_t *counter_start, const uint64_t *counter_stop,
			     const uint64_t *counter_delta, const char *source);

/*
 * Makes room in this thread's journal for that many rows in all, with a source of up to 31 bytes
 * each, so that it need not grow during a measurement. Returns 0 or a negative errno.
 */
int tacvar_events_reserve(size_t required_events);

/*
 * These clear, extend and write the list of regions for region_info.csv. Registering copies the
 * descriptions. Writing does nothing if the file exists, and returns 0 or a negative errno.
 */
void tacvar_region_info_clear(void);
void tacvar_region_info_register(const tacvar_region_info_t *regions, size_t count);
int tacvar_region_info_write(void);

/* Returns the absolute path of the data folder, or an empty string before tacvar_init(). */
const char *tacvar_data_dir(void);

/* Returns nonzero from a successful tacvar_init() until the last journal has been finished. */
int tacvar_is_ready(void);

/* The rest of this file is only for the macros of <tacvar_measure.h>. */

struct tacvar_settings {
	size_t size;
	const char *consumer, *timer;
	/* The length of a tick of the Arm timers, or zero to measure it. */
	double ns_per_tick;
	const char *backend, *events, *output_root;
	/* An empty string asks for a new folder. The variable TACVAR_DATA_DIR overrides this. */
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
