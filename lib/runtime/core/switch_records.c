// SPDX-License-Identifier: MIT
/*
 * Adds up perf's records of a thread's context switches and page faults.
 *
 * perf's ring is mapped read-only, so perf overwrites the oldest records rather than stop. All
 * records have the same size, so the ring's head shows how many were lost. getrusage() shows how
 * many of those were switches, and the thread's CPU time shows roughly how long they took.
 */

#include <errno.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/resource.h>
#include <time.h>
#include <unistd.h>

#include <perfvar.h>

#include "switch_records.h"
#include "system_clock.h"

/* The ring is small, since it counts against the limit on locked memory. */
#define RING_BYTES (64UL << 10)
/* Room for the records that perf writes while the ring is being read. */
#define MARGIN_BYTES 1024
/* The tries are limited, since under strace or a debugger every system call is a switch. */
#define MAX_TRIES 4

struct record {
	struct perf_event_header header;
	uint64_t time_ns;
	uint32_t cpu;
	uint32_t reserved;
};

static uint64_t head_of(const struct perfvar_switch_records *records)
{
	return PERFVAR_ACQUIRE(records->page->data_head);
}

/* Fills @usage, and returns the ring's head at the same moment. */
static uint64_t read_usage(const struct perfvar_switch_records *records,
			   struct perfvar_switch_usage *usage)
{
	struct timespec on_cpu;
	struct rusage counts;
	uint64_t head;
	int tries = 0;

	do {
		head = head_of(records);
		getrusage(RUSAGE_THREAD, &counts);
		clock_gettime(CLOCK_THREAD_CPUTIME_ID, &on_cpu);
		*usage = (struct perfvar_switch_usage){
			.blocked = counts.ru_nvcsw,
			.preempted = counts.ru_nivcsw,
			.off_cpu_ns = perfvar_system_ns() - on_cpu.tv_sec * PERFVAR_NS_PER_S -
				      on_cpu.tv_nsec,
		};
	} while (head != head_of(records) && ++tries < MAX_TRIES);
	return head;
}

static int open_event(bool exclude_kernel)
{
	struct perf_event_attr attr = {
		.type = PERF_TYPE_SOFTWARE,
		.config = PERF_COUNT_SW_PAGE_FAULTS,
		.sample_period = 1,
		.sample_type = PERF_SAMPLE_TIME | PERF_SAMPLE_CPU,
		.sample_id_all = 1,
		.context_switch = 1,
		.exclude_kernel = exclude_kernel,
		.use_clockid = 1,
		.clockid = CLOCK_MONOTONIC_RAW,
	};

	return perfvar_perf_open(&attr, 0, -1, -1);
}

static int map_ring(struct perfvar_switch_records *records, int fd)
{
	size_t page_size = getpagesize();

	for (size_t bytes = MAX(RING_BYTES, page_size); bytes >= page_size; bytes /= 2) {
		char *ring = mmap(NULL, page_size + bytes, PROT_READ, MAP_SHARED, fd, 0);

		if (ring == MAP_FAILED)
			continue;
		/* perf maps its pages only when they are touched. */
		for (size_t at = 0; at <= bytes; at += page_size)
			(void)PERFVAR_LOAD(ring[at]);
		records->page = (const struct perf_event_mmap_page *)ring;
		return 0;
	}
	return -errno;
}

int perfvar_switch_records_open(struct perfvar_switch_records *records)
{
	int fd = open_event(false);
	int err;

	if (fd == -EACCES)
		fd = open_event(true);
	if (fd < 0)
		return fd;

	err = map_ring(records, fd);
	close(fd);
	if (err)
		return err;

	records->tail = read_usage(records, &records->at_start);
	return 0;
}

void perfvar_switch_records_close(struct perfvar_switch_records *records)
{
	if (records->page)
		munmap((void *)records->page, getpagesize() + records->page->data_size);
	records->page = NULL;
}

/* Copies the record word by word, since it may wrap around the end of the ring. */
static struct record record_at(const struct perfvar_switch_records *records, uint64_t position)
{
	const struct perf_event_mmap_page *page = records->page;
	const uint64_t *data = (const uint64_t *)((const char *)page + page->data_offset);
	union {
		struct record record;
		uint64_t words[sizeof(struct record) / sizeof(uint64_t)];
	} copy;

	for (size_t i = 0; i < sizeof(copy) / sizeof(*data); i++, position += sizeof(*data))
		copy.words[i] = data[(position & (page->data_size - 1)) / sizeof(*data)];
	return copy.record;
}

static bool is_switch_in(struct record record)
{
	return record.header.type == PERF_RECORD_SWITCH &&
	       !(record.header.misc & PERF_RECORD_MISC_SWITCH_OUT);
}

static void add_record(struct perfvar_switch_records *records, struct perfvar_noise_total *totals,
		       struct record record)
{
	if (record.header.type == PERF_RECORD_SAMPLE) {
		totals[PERFVAR_NOISE_PAGE_FAULT].count++;
	} else if (is_switch_in(record) && records->left_ns) {
		totals[records->left_as].ns += MAX(record.time_ns, records->left_ns) -
					       records->left_ns;
		totals[PERFVAR_NOISE_MIGRATION].count += record.cpu != records->cpu;
		records->left_ns = 0;
	} else if (record.header.type == PERF_RECORD_SWITCH && !is_switch_in(record)) {
		bool preempted = record.header.misc & PERF_RECORD_MISC_SWITCH_OUT_PREEMPT;

		records->left_as = preempted ? PERFVAR_NOISE_PREEMPTED : PERFVAR_NOISE_BLOCKED;
		records->left_ns = record.time_ns;
		records->cpu = record.cpu;
		totals[records->left_as].count++;
	}
}

static void add_records(struct perfvar_switch_records *records, struct perfvar_noise_total *totals,
			uint64_t head)
{
	while (records->tail < head) {
		struct record record = record_at(records, records->tail);

		add_record(records, totals, record);
		records->last_ns = record.time_ns;
		records->tail += MAX(record.header.size, sizeof(record));
	}
}

static uint64_t excess(uint64_t value, uint64_t over)
{
	return value > over ? value - over : 0;
}

static uint64_t capacity(const struct perfvar_switch_records *records)
{
	return (records->page->data_size - MARGIN_BYTES) / sizeof(struct record) *
	       sizeof(struct record);
}

/* Adds the switches that @usage has and @totals lack, and returns their number. */
static uint64_t add_lost_switches(struct perfvar_noise_total *totals,
				  struct perfvar_switch_usage usage, uint64_t longest_ns)
{
	struct perfvar_noise_total *blocked = &totals[PERFVAR_NOISE_BLOCKED];
	struct perfvar_noise_total *preempted = &totals[PERFVAR_NOISE_PREEMPTED];
	uint64_t count = excess(usage.blocked + usage.preempted, blocked->count + preempted->count);
	uint64_t blocks = MIN(count, excess(usage.blocked, blocked->count));
	uint64_t ns = MIN(longest_ns, excess(usage.off_cpu_ns, blocked->ns + preempted->ns));
	uint64_t blocked_ns;

	if (!count)
		return 0;

	blocked_ns = (__uint128_t)ns * blocks / count;
	blocked->count += blocks;
	blocked->ns += blocked_ns;
	preempted->count += count - blocks;
	preempted->ns += ns - blocked_ns;
	return count;
}

/* Reads what is left of a ring that has overflowed, and estimates what was overwritten. */
static void recover(struct perfvar_switch_records *records, struct perfvar_noise_total *totals)
{
	uint64_t lost_records, lost_switches, lost_ns;
	struct perfvar_switch_usage usage;
	uint64_t head = read_usage(records, &usage);
	uint64_t oldest = head - capacity(records);

	/* A switch has two records, and must be lost or kept as a whole. */
	if (is_switch_in(record_at(records, oldest)))
		oldest += sizeof(struct record);
	lost_records = (oldest - records->tail) / sizeof(struct record);
	lost_ns = record_at(records, oldest).time_ns - records->last_ns;
	records->tail = oldest;
	add_records(records, totals, head);

	usage.blocked -= records->at_start.blocked;
	usage.preempted -= records->at_start.preempted;
	usage.off_cpu_ns = excess(usage.off_cpu_ns, records->at_start.off_cpu_ns);
	lost_switches = add_lost_switches(totals, usage, lost_ns);
	totals[PERFVAR_NOISE_PAGE_FAULT].count += excess(lost_records, 2 * lost_switches);
	records->has_lost_switches |= lost_switches != 0;
}

uint64_t perfvar_switch_records_take(struct perfvar_switch_records *records,
				     struct perfvar_noise_total *totals)
{
	uint64_t head = head_of(records);

	if (head - records->tail > capacity(records))
		recover(records, totals);
	else
		add_records(records, totals, head);
	return records->tail;
}
