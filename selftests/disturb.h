/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Makes each kind of noise happen to the calling thread. Failures abort. */
#ifndef PERFVAR_SELFTESTS_DISTURB_H
#define PERFVAR_SELFTESTS_DISTURB_H

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <semaphore.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"
#include "runfile/noise.h"
#include "runtime/core/system_clock.h"

#define FAKEHW_PARAMETERS "/sys/module/perfvar_fakehw/parameters"

static inline void must(int condition)
{
	if (!condition)
		abort();
}

static inline void spin_us(long us)
{
	uint64_t end_ns = perfvar_system_ns() + us * NS_PER_US;

	while (perfvar_system_ns() < end_ns)
		;
}

static inline void pin_to_cpu(long cpu)
{
	cpu_set_t set;

	CPU_ZERO(&set);
	CPU_SET(cpu, &set);
	must(!sched_setaffinity(0, sizeof(set), &set));
}

/* Asks the fake hardware for a disturbance, and returns at once. disturb_wait() awaits its end. */
static inline int disturb_start(const char *kind, long us)
{
	int fd = open(FAKEHW_PARAMETERS "/disturb", O_RDWR);
	char text[32];

	must(write(fd, text, snprintf(text, sizeof(text), "%s %ld", kind, us)) > 0);
	return fd;
}

static inline void disturb_wait(int fd)
{
	char pending;

	do {
		spin_us(200);
		must(pread(fd, &pending, 1, 0) == 1);
	} while (pending != '0');
	close(fd);
}

/* A thread that shares the caller's CPU, and preempts the caller on request. */
static struct rival {
	sem_t start;
	long us;
	bool is_running, is_busy;
} rival;

static inline void *run_rival(void *unused)
{
	/* Without the right to SCHED_FIFO, the caller's sched_yield() has the same effect. */
	sched_setscheduler(0, SCHED_FIFO, &(struct sched_param){ .sched_priority = 1 });
	while (!sem_wait(&rival.start)) {
		spin_us(rival.us);
		__atomic_store_n(&rival.is_busy, false, __ATOMIC_RELEASE);
	}
	return NULL;
}

static inline void preempt_for(long us)
{
	pthread_t thread;

	if (!rival.is_running) {
		pin_to_cpu(sched_getcpu());
		must(!sem_init(&rival.start, 0, 0) &&
		     !pthread_create(&thread, NULL, run_rival, NULL));
		rival.is_running = true;
	}
	rival.us = us;
	rival.is_busy = true;
	sem_post(&rival.start);
	while (__atomic_load_n(&rival.is_busy, __ATOMIC_ACQUIRE))
		sched_yield();
}

static inline void touch_new_pages(long count)
{
	size_t size = count * getpagesize();
	char *pages = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);

	must(pages != MAP_FAILED);
	madvise(pages, size, MADV_NOHUGEPAGE);
	for (size_t at = 0; at < size; at += getpagesize())
		__atomic_store_n(&pages[at], 1, __ATOMIC_RELAXED);
	munmap(pages, size);
}

/* @amount is in microseconds, or for faults in pages. Migration is between CPUs 0 and 1. */
static inline void disturb(enum perfvar_noise_kind kind, long amount)
{
	if (kind == PERFVAR_NOISE_PREEMPTED)
		preempt_for(amount);
	else if (kind == PERFVAR_NOISE_BLOCKED)
		usleep(amount);
	else if (kind == PERFVAR_NOISE_PAGE_FAULT)
		touch_new_pages(amount);
	else if (kind == PERFVAR_NOISE_MIGRATION)
		pin_to_cpu(!sched_getcpu());
	else
		disturb_wait(disturb_start(noise_names[kind], amount));
}

#endif /* PERFVAR_SELFTESTS_DISTURB_H */
