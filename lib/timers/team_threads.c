// SPDX-License-Identifier: GPL-2.0-or-later
/* A team of threads, each bound to a CPU, with collective operations through shared memory. */

#include <errno.h>
#include <pthread.h>
#include <sched.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "base/cpu_set.h"
#include "timers/team.h"

/*
 * A waiting thread spins, since a CPU that has slept is slow for a while. After this many turns it
 * yields, because the thread that it waits for may need the same CPU.
 */
#define SPINS_BEFORE_YIELDING 2000

struct team {
	/* How many threads have reached the barrier, and how often it has opened. */
	atomic_int arrived, round;
	/* The threads wait until this is 1, once all exist, or -1, if one could not be created. */
	atomic_int go;
	atomic_bool flag;
	double *root_data;
	team_work *work;
	void *data;
	int result;
	struct thread {
		pthread_t id;
		struct team_member member;
	} threads[TEAM_MAX_THREADS];
};

void team_relax(unsigned long turn)
{
	if (turn > SPINS_BEFORE_YIELDING)
		sched_yield();
#if defined(__x86_64__)
	__builtin_ia32_pause();
#elif defined(__aarch64__)
	__asm__ __volatile__("yield");
#endif
}

static void barrier(const struct team_member *member)
{
	struct team *team = member->shared;
	int round = team->round;

	if (++team->arrived == member->size) {
		team->arrived = 0;
		team->round++;
	}
	for (unsigned long turn = 0; team->round == round; turn++)
		team_relax(turn);
}

/* Returns the root's @data to every member. */
static double *share_root_data(const struct team_member *member, double *data)
{
	struct team *team = member->shared;

	if (!member->rank)
		team->root_data = data;
	barrier(member);
	return team->root_data;
}

static void broadcast(const struct team_member *member, double *values, size_t count)
{
	const double *root_values = share_root_data(member, values);

	if (member->rank)
		memcpy(values, root_values, count * sizeof(*values));
	barrier(member);
}

static void gather(const struct team_member *member, const double *mine, size_t count, double *all)
{
	memcpy(share_root_data(member, all) + member->rank * count, mine, count * sizeof(*mine));
	barrier(member);
}

static bool any(const struct team_member *member, bool mine)
{
	struct team *team = member->shared;
	bool result;

	if (mine)
		team->flag = true;
	barrier(member);
	result = team->flag;
	barrier(member);
	/* All have read the flag by now, and none sets it again before the next barrier. */
	team->flag = false;
	barrier(member);
	return result;
}

static void *run_member(void *data)
{
	const struct team_member *member = data;
	struct team *team = member->shared;

	while (!team->go)
		sched_yield();
	if (team->go > 0) {
		int result = team->work(member, team->data);

		if (!member->rank)
			team->result = result;
	}
	return NULL;
}

/*
 * Sets @attributes to the caller's first CPU from @from on, or past the last one to its lowest.
 * Returns @from for the next thread. If the CPUs are unknown, the threads stay unbound and the
 * result is -1.
 */
static int bind_to_next(pthread_attr_t *attributes, int from)
{
	struct cpu_set allowed, one = { 0 };
	int cpu;

	if (from < 0 || cpu_set_get_affinity(&allowed, 0))
		return -1;

	cpu = cpu_set_next(&allowed, from);
	if (cpu < 0)
		cpu = cpu_set_next(&allowed, 0);
	cpu_set_add(&one, cpu);
	pthread_attr_setaffinity_np(attributes, sizeof(one), one.parts);
	return cpu + 1;
}

int team_run_threads(int nr_threads, team_work *work, void *data)
{
	static const struct team_operations operations = { barrier, broadcast, gather, any };
	/* A single thread stays on the CPU that the scheduler has found for the caller. */
	int cpu = nr_threads == 1 ? sched_getcpu() : 0, started = 0, err = 0;
	struct team *team = calloc(1, sizeof(*team));
	pthread_attr_t attributes;

	if (!team)
		return -ENOMEM;

	team->work = work;
	team->data = data;
	pthread_attr_init(&attributes);
	while (!err && started < nr_threads) {
		struct thread *thread = &team->threads[started];

		thread->member = (struct team_member){ started, nr_threads, &operations, team };
		cpu = bind_to_next(&attributes, cpu);
		err = -pthread_create(&thread->id, &attributes, run_member, &thread->member);
		started += !err;
	}
	pthread_attr_destroy(&attributes);

	team->go = err ? -1 : 1;
	while (started--)
		pthread_join(team->threads[started].id, NULL);
	err = err ?: team->result;
	free(team);
	return err;
}
