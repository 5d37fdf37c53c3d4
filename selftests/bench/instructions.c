// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Measures costs in instructions. This needs a guest with one CPU under -icount, where each
 * instruction takes 1 ns.
 */

#include <sys/wait.h>
#include <unistd.h>

#include "programs/scenario.h"
#include "runtime/core/device.h"
#include "runtime/core/event.h"

#define TURNS 200
#define TRIES 20

static struct perfvar_counters *counters;
static int event_fd, to_peer[2], from_peer[2];

/* Prints the cost of one step in the best try, which is one that no tick hit. */
static inline PERFVAR_ALWAYS void measure(void (*step)(void))
{
	uint64_t best = UINT64_MAX;

	for (int try = 0; try < TRIES; try++) {
		uint64_t start = read_clock(CLOCK_MONOTONIC_RAW), ns;

		for (int i = 0; i < TURNS; i++)
			step();
		ns = read_clock(CLOCK_MONOTONIC_RAW) - start;
		best = ns < best ? ns : best;
	}
	printf("%.1f\n", (double)best / TURNS);
}

static void read_set(void)
{
	struct perfvar_reading reading;

	require(!perfvar_counters_read(counters, &reading));
}

/* SOURCE: measures a direct read of a counter, and fails unless the asm backend chooses SOURCE. */
static void asm_read(void)
{
	require(perfvar_counters_open(&counters, "instructions", "asm") == 1);
	require(!strcmp(perfvar_counters_source(counters), words[0]));
	measure(read_set);
}

static void read_event(void)
{
	struct perfvar_reading reading;

	require(read(event_fd, &reading, sizeof(reading)) == sizeof(reading));
}

static void system_read(void)
{
	struct perfvar_event event;
	struct perf_event_attr attr;

	require(!perfvar_event_parse(&event, "instructions"));
	attr = perfvar_event_attr(&event);
	event_fd = perfvar_perf_open(&attr, 0, -1, -1);
	measure(read_event);
}

static void round_trip(void)
{
	char byte = 0;

	require(write(to_peer[1], &byte, 1) == 1 && read(from_peer[0], &byte, 1) == 1);
}

static void ping_pong(void)
{
	char byte;

	require(!pipe(to_peer) && !pipe(from_peer));
	if (!fork()) {
		close(to_peer[1]);
		while (read(to_peer[0], &byte, 1) == 1 && write(from_peer[1], &byte, 1) == 1)
			;
		_exit(0);
	}
	measure(round_trip);
}

/*
 * COUNTS FLAGS: measures a ping-pong between two other processes. Meanwhile this thread has a
 * counter if COUNTS is not zero, and is watched with FLAGS.
 */
static void watched(void)
{
	struct perfvar_watch_request watch = { sizeof(watch), number(1) };
	struct perfvar_counters_request request = { 0 };
	int fd = perfvar_device_open();
	struct perfvar_event event;
	const void *page;

	if (number(0))
		require(!perfvar_event_parse(&event, "instructions") &&
			!perfvar_device_open_counters(fd, request, &event, 1));
	if (watch.flags)
		require(!perfvar_device_map(fd, PERFVAR_MMAP_THREAD_PAGE, PERFVAR_IOC_WATCH_THREAD,
					    &watch, &page));
	if (fork())
		wait(NULL);
	else
		ping_pong();
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "asm-read", asm_read },
		{ "system-read", system_read },
		{ "ping-pong", ping_pong },
		{ "watched", watched },
	};

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
