// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Matches the ranks' calls step by step. The ranks are read one after the other, and each goes
 * through its steps in order, so a long series of steps can wait in a temporary file.
 */

#include <stdlib.h>
#include <sys/param.h>
#include <unistd.h>

#include "analysis/summary/parts.h"
#include "base/temp_file.h"
#include "runfile/mpi_regions.h"

/* This many steps take 8 MiB. */
#define MAX_IN_MEMORY (1UL << 18)
#define MIN_WINDOW 16

struct step_matcher {
	struct accumulator accumulator;
	struct summary *summary;
};

bool balance_has_mpi_waits(const struct run *run)
{
	array_for_each(rank, &run->ranks)
		if (json_is_true(json_object_get(json_object_get(rank->manifest, "rows"),
						 MPI_WAITS_KEY)))
			return true;
	return false;
}

/* Compares the number of calls that the last rank has made with that of the ranks before. */
static void end_rank(struct balance *balance)
{
	if (!balance->rank)
		return;
	balance->is_uneven |= balance->nr_ranks && balance->nr_calls != balance->nr_steps;
	balance->nr_steps = balance->nr_calls;
	balance->nr_ranks++;
	balance->rank = NULL;
}

static void begin_rank(struct balance *balance, const struct item *item)
{
	balance->rank = item->rank;
	balance->tid = item->tid;
	balance->nr_calls = 0;
}

void balance_count_steps(struct summary *summary, const struct item *calls)
{
	array_for_each(call, &calls->calls) {
		struct balance *balance = &summary->regions.items[call->region].balance;

		if (summary->run.regions.items[call->region].is_observed)
			continue;
		if (balance->rank != calls->rank) {
			end_rank(balance);
			begin_rank(balance, calls);
		}
		balance->nr_calls += balance->tid == calls->tid;
	}
}

/* Writes the window to the file or reads it from there. Parts never written read as zeros. */
static bool transfer(struct step_store *store, struct balance *balance, bool is_write)
{
	size_t size = MIN(balance->window_size, balance->nr_steps - balance->window_start) *
		      sizeof(struct step);
	off_t place = (off_t)((balance->stored_at + balance->window_start) * sizeof(struct step));

	if (!is_write) {
		memset(balance->window, 0, size);
		return pread(fileno(store->file), balance->window, size, place) >= 0;
	}
	/* A write to a file is short only if its disk is full. */
	errno = ENOSPC;
	return pwrite(fileno(store->file), balance->window, size, place) == (ssize_t)size;
}

struct step *balance_get_step(struct step_store *store, struct balance *balance, uint64_t number)
{
	if (number - balance->window_start >= balance->window_size) {
		if (!transfer(store, balance, true))
			return NULL;
		balance->window_start = number - number % balance->window_size;
		if (!transfer(store, balance, false))
			return NULL;
	}
	return &balance->window[number - balance->window_start];
}

static void add_to_step(struct step *step, const struct run_rank *rank, uint64_t begin_ns,
			uint64_t span_ns)
{
	const struct run_clock *clock = &rank->clock;
	double end_ns = (double)(begin_ns + span_ns) + clock->offset_ns +
			clock->drift * (double)(int64_t)(begin_ns + span_ns - clock->at_ns);

	if (!step->nr_ranks++ || end_ns > step->last_end_ns) {
		step->last_end_ns = end_ns;
		step->late_rank = rank->number;
	}
	step->sum_ns += span_ns;
	step->max_ns = MAX(step->max_ns, span_ns);
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct summary *summary =
		container_of(accumulator, struct step_matcher, accumulator)->summary;

	array_for_each(call, &item->calls) {
		struct balance *balance = &summary->regions.items[call->region].balance;
		struct step *step;

		if (balance->rank != item->rank)
			begin_rank(balance, item);
		if (balance->tid != item->tid || balance->nr_calls == balance->nr_steps)
			continue;
		step = balance_get_step(&summary->steps, balance, balance->nr_calls++);
		if (!step)
			return -errno;
		add_to_step(step, item->rank, call->begin_ns,
			    balance->excludes_waits ? call->length_ns :
						      call->end_ns - call->begin_ns);
	}
	return 0;
}

/* Gives each region its share of the memory for @total steps. */
static int make_windows(struct summary *summary, uint64_t total)
{
	uint64_t stored_at = 0;

	if (total > MAX_IN_MEMORY) {
		summary->steps.file = temp_file_open();
		if (!summary->steps.file)
			return -errno;
	}
	array_for_each(region, &summary->regions) {
		struct balance *balance = &region->balance;

		if (!balance->nr_steps)
			continue;
		balance->window_size =
			MIN(balance->nr_steps,
			    MAX(balance->nr_steps * MAX_IN_MEMORY / total, MIN_WINDOW));
		balance->window = calloc(balance->window_size, sizeof(struct step));
		if (!balance->window)
			return -ENOMEM;
		balance->stored_at = stored_at;
		stored_at += balance->nr_steps;
	}
	return 0;
}

static int by_number(const void *number, const void *rank)
{
	return *(const int *)number - ((const struct run_rank *)rank)->number;
}

/* @times_late has room for a count of each rank. */
static int sum_up(struct summary *summary, struct balance *balance, size_t *times_late)
{
	const struct run *run = &summary->run;
	double mean_ns = 0, max_ns = 0;

	memset(times_late, 0, run->ranks.count * sizeof(*times_late));
	for (uint64_t i = 0; i < balance->nr_steps; i++) {
		const struct step *step = balance_get_step(&summary->steps, balance, i);
		const struct run_rank *late;

		if (!step)
			return -errno;
		if (step->nr_ranks != balance->nr_ranks)
			return -ESTALE;
		mean_ns += (double)step->sum_ns / step->nr_ranks;
		max_ns += (double)step->max_ns;
		late = bsearch(&step->late_rank, run->ranks.items, run->ranks.count, sizeof(*late),
			       by_number);
		if (late && ++times_late[run_rank_index(run, late)] > balance->times_late) {
			balance->times_late = times_late[run_rank_index(run, late)];
			balance->late_rank = step->late_rank;
		}
	}
	balance->imbalance = mean_ns > 0 ? max_ns / mean_ns - 1 : 0;
	balance->lost_ns = max_ns - mean_ns;
	return 0;
}

static int match_steps(struct summary *summary, uint64_t total)
{
	struct step_matcher matcher = { { ITEM_CALLS, take }, summary };
	size_t *times_late = calloc(summary->run.ranks.count, sizeof(*times_late));
	int err = times_late ? make_windows(summary, total) : -ENOMEM;

	err = err ?: run_rescan(&summary->run, NULL, &matcher.accumulator);
	array_for_each(region, &summary->regions)
		if (!err && region->balance.nr_steps)
			err = sum_up(summary, &region->balance, times_late);
	free(times_late);
	return err;
}

int summarise_balance(struct summary *summary)
{
	bool has_mpi_waits = balance_has_mpi_waits(&summary->run);
	uint64_t total = 0;
	int err;

	array_for_each(region, &summary->regions) {
		struct balance *balance = &region->balance;

		end_rank(balance);
		balance->excludes_waits = has_mpi_waits &&
					  mpi_region_kind(region->name) == MPI_REGION_COMPUTING;
		if (balance->nr_ranks < 2 || balance->is_uneven || region->dropped)
			balance->nr_steps = 0;
		total += balance->nr_steps;
	}
	err = total ? match_steps(summary, total) : 0;
	if (!err || err == -ENOMEM || err == -ESTALE)
		return err;

	/* The rest of the report does not need the temporary file. */
	array_for_each(region, &summary->regions)
		region->balance.nr_steps = 0;
	notes_add(
		summary->run.missing, NOTE_ABSENT, "the balance across ranks",
		"so many steps need a temporary file in %s, which failed: %s; fix: set TMPDIR to a folder with %.0f MB free",
		temp_file_folder(), strerror(-err), (double)total * sizeof(struct step) / PPM + 1);
	return 0;
}

void step_store_close(struct step_store *store)
{
	if (store->file)
		fclose(store->file);
}
