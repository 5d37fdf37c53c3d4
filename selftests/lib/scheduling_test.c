// SPDX-License-Identifier: GPL-2.0-or-later
/* Checks the properties that every schedule must have, on random clusters and workloads. */

#include <sys/param.h>

#include "common.h"
#include "sim/policies/policies.h"

#define SOCKETS 24
#define JOBS 120
#define CASES 150
#define IDLE_MW 10

struct trial {
	struct cluster cluster;
	struct job jobs[JOBS];
	struct workload workload;
	struct scenario scenario;
	struct observer observer;

	struct allocation started[JOBS];
	int serials[JOBS], nr_reports[JOBS], nr_started;
	int64_t held_until_us[SOCKETS];
	int nr_faults;
};

static const struct speed_table table = { 3, { { 1, 100 }, { 1.25, 70 }, { 2, 40 } } };

static void started(struct observer *observer, const struct allocation *allocation)
{
	struct trial *trial = container_of(observer, struct trial, observer);
	const struct plan *plan = &allocation->plan;
	const struct family *family = &trial->cluster.families[plan->family];

	for (uint32_t i = 0; i < plan->sockets; i++) {
		uint32_t socket = allocation->sockets[i];

		trial->nr_faults += socket - family->first >= family->count ||
				    trial->held_until_us[socket] > allocation->start_us;
		trial->held_until_us[socket % SOCKETS] = allocation->end_us;
	}
	trial->started[plan->job] = *allocation;
	trial->serials[plan->job] = ++trial->nr_started;
	trial->nr_reports[plan->job]++;
}

static void left_out(struct observer *observer, uint32_t job, enum left_out_reason reason)
{
	struct trial *trial = container_of(observer, struct trial, observer);

	trial->nr_reports[job]++;
	/* Nothing ends these simulations early. */
	trial->nr_faults += reason == LEFT_OUT_UNSTARTED;
}

static int load_changed(struct observer *observer, const struct load *load, int64_t from_us,
			int64_t until_us, struct error *error)
{
	struct trial *trial = container_of(observer, struct trial, observer);

	trial->nr_faults += trial->scenario.cap_mw && load->milliwatts > trial->scenario.cap_mw;
	return 0;
}

static void make_jobs(struct trial *trial, uint64_t *seed)
{
	int64_t now_us = 0;

	/* The times are coarse, so that many events coincide. */
	for (struct job *job = trial->jobs; job < trial->jobs + JOBS; job++) {
		now_us += random_next(seed) % 8 * TICKS_PER_S;
		job->arrival_us = now_us;
		job->run_us = random_next(seed) % 30 * TICKS_PER_S;
		job->requested_us = job->run_us + random_next(seed) % 3 * 10 * TICKS_PER_S;
		job->tasks = 1 + random_next(seed) % (random_next(seed) % 4 ? 6 : SOCKETS + 2);
		job->scale = random_next(seed) % JOB_NR_SCALES;
	}
	trial->workload.jobs.items = trial->jobs;
	trial->workload.jobs.count = JOBS;
}

static void make_trial(struct trial *trial, uint64_t seed, bool is_simple)
{
	struct cluster *cluster = &trial->cluster;
	uint32_t split = is_simple || random_next(&seed) % 2 ? SOCKETS : 8;

	*trial = (struct trial){ .observer = { started, left_out, load_changed } };
	make_jobs(trial, &seed);
	cluster_init(cluster);
	cluster->families[cluster->nr_families++].count = split;
	if (split < SOCKETS)
		cluster->families[cluster->nr_families++] =
			(struct family){ .first = split, .count = SOCKETS - split };
	cluster->nr_sockets = SOCKETS;
	cluster->period_us = random_next(&seed) % 2 * 4 * TICKS_PER_S;
	cluster->composition_us = is_simple ? 0 : random_next(&seed) % 3 * TICKS_PER_S;
	cluster->reuses = random_next(&seed) % 2;
	cluster->backscales = !is_simple && random_next(&seed) % 2;
	if (cluster_ensure_layout(cluster))
		abort();
	for (uint32_t i = 0; i < SOCKETS; i++)
		cluster->layout.sockets.items[i] =
			(struct socket){ i, 1, { i / 12, i / 4, i / 2 } };
	memcpy(cluster->layout.nr_groups, (uint32_t[]){ 2, 6, 12 }, sizeof(uint32_t[3]));

	trial->scenario = (struct scenario){
		.cluster = cluster,
		.workload = &trial->workload,
		.placement = random_next(&seed) % 3,
		.follows_sockets = true,
		.speed_tables = &table,
		.idle_mw = IDLE_MW,
		.cap_mw = random_next(&seed) % 2 ? SOCKETS * IDLE_MW + 800 : 0,
		.observer = &trial->observer,
	};
}

static int run_trial(struct trial *trial, const struct sim_policy *policy)
{
	struct outcome outcome;
	struct error error;
	int err;

	trial->scenario.policy = policy;
	err = simulate(&trial->scenario, &outcome, &error);
	cluster_free(&trial->cluster);
	return err ?: trial->nr_faults;
}

TEST(no_socket_is_held_twice_no_job_starts_early_or_vanishes_and_the_cap_holds)
{
	static struct trial trial;

	for (unsigned int policy = 0; sim_policy(policy); policy++) {
		for (uint64_t seed = 0; seed < CASES; seed++) {
			make_trial(&trial, seed, false);
			ASSERT_EQ(0, run_trial(&trial, sim_policy(policy)))
			TH_LOG("%s, seed %lu", sim_policy(policy)->name, seed);
			for (int job = 0; job < JOBS; job++) {
				const struct allocation *got = &trial.started[job];

				ASSERT_EQ(1, trial.nr_reports[job]);
				if (!trial.serials[job])
					continue;
				ASSERT_GE(got->start_us, trial.jobs[job].arrival_us);
				ASSERT_GE(got->end_us - got->start_us, trial.jobs[job].run_us);
				ASSERT_TRUE(got->plan.sockets == trial.jobs[job].tasks ||
					    trial.jobs[job].scale != JOB_RIGID);
			}
		}
	}
}

/*
 * Returns whether the job @head fits at @at_us, beside the jobs that had started when it came to
 * the front of the queue.
 */
static bool would_fit(const struct trial *trial, int head, int serial, int64_t front_us,
		      int64_t at_us)
{
	int64_t sockets = trial->jobs[head].tasks;
	int64_t mw = SOCKETS * IDLE_MW + sockets * table.speeds[table.count - 1].extra_mw;

	for (int job = 0; job < JOBS; job++) {
		const struct allocation *other = &trial->started[job];

		if (trial->serials[job] && trial->serials[job] <= serial &&
		    other->end_us >= front_us &&
		    other->start_us + other->plan.estimate_us > at_us) {
			sockets += other->plan.sockets;
			mw += other->plan.extra_mw;
		}
	}
	return sockets <= SOCKETS && (!trial->scenario.cap_mw || mw <= trial->scenario.cap_mw);
}

TEST(easy_backfills_but_never_delays_the_reservation_of_the_head)
{
	static struct trial trial;
	int nr_backfilled = 0;

	for (uint64_t seed = 0; seed < 2 * CASES; seed++) {
		int64_t last_start_us = 0;
		int serial = 0;

		make_trial(&trial, seed, true);
		ASSERT_EQ(0, run_trial(&trial, seed % 2 ? &sim_easy : &sim_easy_sjf));
		for (int job = 0; job < JOBS; job++) {
			int64_t start_us = trial.started[job].start_us;
			int64_t front_us = MAX(last_start_us,
					       ticks_round_up(trial.jobs[job].arrival_us,
							      trial.cluster.period_us));

			if (trial.serials[job] < serial) {
				nr_backfilled += trial.serials[job] > 0;
				continue;
			}
			if (start_us > front_us)
				ASSERT_FALSE(would_fit(&trial, job, serial, front_us, start_us - 1))
			TH_LOG("seed %lu, job %d", seed, job);
			serial = MAX(serial, trial.serials[job]);
			last_start_us = MAX(last_start_us, start_us);
		}
	}
	EXPECT_GT(nr_backfilled, CASES * JOBS / 2);
}

TEST(with_exact_estimates_conservative_lets_no_job_delay_an_earlier_one)
{
	static struct trial all, half;
	int nr_backfilled = 0;

	for (uint64_t seed = 0; seed < CASES; seed++) {
		make_trial(&all, seed, true);
		make_trial(&half, seed, true);
		for (int job = 0; job < JOBS; job++) {
			all.jobs[job].run_us += TICKS_PER_S;
			all.jobs[job].requested_us = 0;
			half.jobs[job] = all.jobs[job];
		}
		half.workload.jobs.count = JOBS / 2;
		ASSERT_EQ(0, run_trial(&all, &sim_conservative));
		ASSERT_EQ(0, run_trial(&half, &sim_conservative));
		for (int job = 0; job < JOBS / 2; job++) {
			ASSERT_EQ(half.started[job].start_us, all.started[job].start_us)
			TH_LOG("seed %lu, job %d", seed, job);
			nr_backfilled += all.serials[job + 1] &&
					 all.serials[job + 1] < all.serials[job];
		}
	}
	EXPECT_GT(nr_backfilled, CASES);
}

TEST_HARNESS_MAIN
