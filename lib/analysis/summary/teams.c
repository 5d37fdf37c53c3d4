// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Follows each OpenMP construct through its calls. Teams change in size, so a share belongs to the
 * call during which it began. A rank's rows are sorted by their begins for that, and since no
 * thread leaves a barrier before all have entered it, only one step is then in memory at a time.
 */

#include <stdlib.h>
#include <sys/param.h>

#include "analysis/sorter.h"
#include "analysis/summary/parts.h"
#include "base/temp_file.h"
#include "base/text.h"
#include "runfile/openmp_regions.h"

#define SORTER_CAPACITY (8UL << 20)
/* Each construct's sums for each thread are kept only while the run has no more than this. */
#define MAX_KEPT_THREADS 20000

/* Of rows that begin together, the outer one comes first. */
enum role {
	ROLE_NONE,
	ROLE_PARALLEL,
	ROLE_SHARE,
	ROLE_BARRIER,
	ROLE_TASK,
};

struct team_row {
	struct sorter_record record;
	uint16_t role;
	/* The index in summary.teams. */
	uint32_t construct;
	uint32_t pid, tid;
	uint64_t begin_ns, end_ns;
};

/* A thread of the present process, in the present construct. */
struct member {
	/* The sums of the earlier calls, and those of the present one, which may yet be left out. */
	struct team_thread sums, call;
	/* When it left the last barrier, when it finished the step's work, and when its share ends. */
	uint64_t resumed_ns, finished_ns, share_end_ns;
	uint64_t step_work_ns, closing_tasks_ns;
	bool is_in_team, has_arrived, is_closing;
};

/* One call of a construct, or several that overlap. */
struct team_call {
	uint64_t begin_ns, end_ns, nr_calls, nr_shares, nr_steps;
	double longest_ns, mean_ns;
};

struct team_pass {
	struct accumulator accumulator;
	struct summary *summary;
	/* For each region, the role and the construct that its rows get. */
	struct team_row *templates;
	struct sorter sorter;
	size_t nr_kept_threads;

	/* The rest is of one construct in one process. */
	struct team_balance *balance;
	uint32_t pid;
	DECLARE_ARRAY(struct member, members);
	struct map member_indices;
	struct team_call call;
	/* The indices of the members that have a share in @call. */
	DECLARE_ARRAY(size_t, team);
	bool has_stray_shares;
};

static void end_step(struct team_pass *pass)
{
	uint64_t sum_ns = 0, longest_ns = 0, count = 0;
	struct member *late = NULL;

	array_for_each(index, &pass->team) {
		struct member *member = &pass->members.items[*index];

		if (!member->has_arrived)
			continue;
		member->has_arrived = false;
		member->call.work_ns += member->step_work_ns;
		sum_ns += member->step_work_ns;
		longest_ns = MAX(longest_ns, member->step_work_ns);
		member->step_work_ns = 0;
		count++;
		if (!late || member->finished_ns > late->finished_ns)
			late = member;
	}
	if (!late)
		return;
	late->call.times_late++;
	pass->call.nr_steps++;
	pass->call.longest_ns += (double)longest_ns;
	pass->call.mean_ns += (double)sum_ns / (double)count;
}

/* Returns the time from @begin_ns to @end_ns. A chosen timer can make an end seem too early. */
static uint64_t between(uint64_t begin_ns, uint64_t end_ns)
{
	return end_ns - MIN(begin_ns, end_ns);
}

static void arrive(struct team_pass *pass, struct member *member, uint64_t at_ns)
{
	if (member->has_arrived)
		end_step(pass);
	member->has_arrived = true;
	member->step_work_ns += between(member->resumed_ns, at_ns);
	member->finished_ns = at_ns;
}

static void arrive_at_end(struct team_pass *pass, struct member *member)
{
	if (!member->is_closing)
		arrive(pass, member, member->share_end_ns);
	member->is_closing = true;
}

static void add_sums(struct team_thread *sums, const struct team_thread *more)
{
	sums->start_delay_ns += more->start_delay_ns;
	sums->work_ns += more->work_ns;
	sums->inner_wait_ns += more->inner_wait_ns;
	sums->closing_wait_ns += more->closing_wait_ns;
	sums->times_late += more->times_late;
}

static void count_call(struct team_pass *pass)
{
	struct team_balance *balance = pass->balance;

	array_for_each(index, &pass->team)
		arrive_at_end(pass, &pass->members.items[*index]);
	end_step(pass);

	array_for_each(index, &pass->team) {
		struct member *member = &pass->members.items[*index];

		member->call.closing_wait_ns =
			between(member->share_end_ns + member->closing_tasks_ns, pass->call.end_ns);
		add_sums(&member->sums, &member->call);
	}
	balance->nr_calls++;
	balance->nr_steps += pass->call.nr_steps;
	balance->longest_ns += pass->call.longest_ns;
	balance->mean_ns += pass->call.mean_ns;
	balance->nr_threads = MAX(balance->nr_threads, pass->team.count);
}

static void end_call(struct team_pass *pass)
{
	const struct team_call *call = &pass->call;

	/* Where each call has a team of one, as nested constructs usually do, there is no balance. */
	if (call->nr_calls > 1 && call->nr_shares > call->nr_calls)
		pass->balance->nr_overlapping += call->nr_calls;
	else if (call->nr_calls == 1 && pass->team.count > 1)
		count_call(pass);

	array_for_each(index, &pass->team)
		pass->members.items[*index].is_in_team = false;
	pass->team.count = 0;
	pass->call = (struct team_call){ 0 };
}

static int add_share(struct team_pass *pass, const struct team_row *row)
{
	ssize_t index = map_get_number(&pass->member_indices, row->tid);
	struct member *member;

	if (index == MAP_ABSENT) {
		index = (ssize_t)pass->members.count;
		if (!array_push(&pass->members) ||
		    map_put_number(&pass->member_indices, row->tid, index))
			return -ENOMEM;
	}
	member = &pass->members.items[index];
	if (member->is_in_team)
		return 0;
	if (!array_push(&pass->team))
		return -ENOMEM;

	pass->team.items[pass->team.count - 1] = index;
	*member = (struct member){ member->sums, .resumed_ns = row->begin_ns,
				   .share_end_ns = row->end_ns, .is_in_team = true };
	member->sums.tid = row->tid;
	member->call.start_delay_ns = row->begin_ns - pass->call.begin_ns;
	return 0;
}

static void add_barrier_or_task(struct team_pass *pass, const struct team_row *row)
{
	ssize_t index = map_get_number(&pass->member_indices, row->tid);
	struct member *member = index == MAP_ABSENT ? NULL : &pass->members.items[index];
	uint64_t span_ns = row->end_ns - row->begin_ns;

	if (!member || !member->is_in_team)
		return;
	if (row->role == ROLE_BARRIER) {
		arrive(pass, member, row->begin_ns);
		member->resumed_ns = row->end_ns;
		member->call.inner_wait_ns += span_ns;
		return;
	}

	if (row->begin_ns >= member->share_end_ns) {
		arrive_at_end(pass, member);
		member->closing_tasks_ns += span_ns;
	} else {
		member->call.inner_wait_ns -= MIN(span_ns, member->call.inner_wait_ns);
	}
	/* A thread that is slow to leave a barrier may take tasks of the next step, and keeps them. */
	member->step_work_ns += span_ns;
	member->finished_ns = row->end_ns;
}

static int add_row(struct team_pass *pass, const struct team_row *row)
{
	struct team_call *call = &pass->call;

	if (row->begin_ns >= call->end_ns)
		end_call(pass);
	if (row->role == ROLE_PARALLEL) {
		call->nr_calls++;
		call->begin_ns = row->begin_ns;
		call->end_ns = MAX(call->end_ns, row->end_ns);
		return 0;
	}

	call->nr_shares += row->role == ROLE_SHARE;
	pass->has_stray_shares |= row->role == ROLE_SHARE && !call->nr_calls;
	if (call->nr_calls != 1)
		return 0;
	if (row->role == ROLE_SHARE)
		return add_share(pass, row);
	add_barrier_or_task(pass, row);
	return 0;
}

static int keep_thread(struct team_pass *pass, const struct team_thread *thread)
{
	struct team_balance *balance = pass->balance;

	balance->nr_ranks += balance->total.rank != thread->rank;
	balance->total.rank = thread->rank;
	add_sums(&balance->total, thread);
	if (thread->times_late > balance->late.times_late)
		balance->late = *thread;

	if (++pass->nr_kept_threads > MAX_KEPT_THREADS)
		return 0;
	if (!array_push(&balance->threads))
		return -ENOMEM;
	balance->threads.items[balance->threads.count - 1] = *thread;
	return 0;
}

static int end_construct(struct team_pass *pass, const struct run_rank *rank)
{
	int err = 0;

	if (!pass->balance)
		return 0;
	end_call(pass);
	array_for_each(member, &pass->members) {
		member->sums.rank = rank;
		member->sums.pid = pass->pid;
		if (member->sums.work_ns || member->sums.closing_wait_ns)
			err = err ?: keep_thread(pass, &member->sums);
	}

	/* Each thread counts for itself which calls --every skips, so they can fall out of step. */
	if (pass->has_stray_shares && pass->summary->regions.items[pass->balance->region].skipped)
		pass->balance->lacks_rows = true;
	pass->has_stray_shares = false;
	pass->members.count = 0;
	pass->balance = NULL;
	map_free(&pass->member_indices);
	return err;
}

static int by_construct_and_time(const void *left, const void *right)
{
	const struct team_row *a = left, *b = right;

	if (a->construct != b->construct || a->pid != b->pid)
		return ORDER(a->construct, b->construct) ?: ORDER(a->pid, b->pid);
	return ORDER(a->begin_ns, b->begin_ns) ?: a->role - b->role;
}

static int take(struct accumulator *accumulator, const struct item *item)
{
	struct team_pass *pass = container_of(accumulator, struct team_pass, accumulator);

	array_for_each(call, &item->calls) {
		struct team_row row = pass->templates[call->region];

		if (!row.role)
			continue;
		row.pid = item->pid;
		row.tid = item->tid;
		row.begin_ns = call->begin_ns;
		row.end_ns = call->end_ns;
		sorter_add(&pass->sorter, &row.record);
	}
	return pass->sorter.err;
}

static int follow_rank(struct team_pass *pass, const struct run_rank *rank)
{
	int err = run_rescan(&pass->summary->run, rank, &pass->accumulator), end_err;
	const struct team_row *row;

	sorter_finish(&pass->sorter);
	while (!err && (row = sorter_next(&pass->sorter))) {
		struct team_balance *balance = &pass->summary->teams.items[row->construct];

		if (balance != pass->balance || row->pid != pass->pid)
			err = end_construct(pass, rank);
		pass->balance = balance;
		pass->pid = row->pid;
		err = err ?: add_row(pass, row);
	}
	end_err = end_construct(pass, rank);
	return sorter_clear(&pass->sorter) ?: err ?: end_err;
}

/* Adds the construct whose region "omp parallel" has this index, and finds its other regions. */
static int add_construct(struct team_pass *pass, size_t index, const char *site)
{
	static const char *const prefixes[] = { NULL, OPENMP_PARALLEL_PREFIX, OPENMP_SHARE_PREFIX,
						OPENMP_BARRIER_PREFIX, OPENMP_TASK_PREFIX };
	struct summary *summary = pass->summary;
	struct team_balance *balance = array_push(&summary->teams);

	if (!balance)
		return -ENOMEM;
	*balance = (struct team_balance){ index, .lacks_rows = summary->run.has_lost_blocks };
	for (enum role role = ROLE_PARALLEL; role <= ROLE_TASK; role++) {
		char name[TEXT_ESCAPED_SIZE(sizeof(struct block_name))];
		const struct region_summary *region;
		ssize_t found;

		snprintf(name, sizeof(name), "%s%s", prefixes[role], site);
		found = map_get(&summary->run.region_indices, name);
		if (found == MAP_ABSENT)
			continue;
		region = &summary->regions.items[found];
		balance->lacks_rows |= region->dropped || (region->skipped && role >= ROLE_BARRIER);
		pass->templates[found] = (struct team_row){ { sizeof(struct team_row) },
							    role,
							    summary->teams.count - 1 };
	}
	return 0;
}

static int follow_teams(struct team_pass *pass)
{
	struct summary *summary = pass->summary;
	int err = 0;

	for (size_t i = 0; !err && i < summary->regions.count; i++) {
		const char *site = text_after(summary->regions.items[i].name,
					      OPENMP_PARALLEL_PREFIX);

		if (site)
			err = add_construct(pass, i, site);
	}
	array_for_each(rank, &summary->run.ranks)
		if (!err && summary->teams.count)
			err = follow_rank(pass, rank);
	return err;
}

int summarise_teams(struct summary *summary)
{
	struct team_pass pass = { { ITEM_CALLS, take },
				  summary,
				  calloc(summary->regions.count + 1, sizeof(*pass.templates)),
				  { by_construct_and_time, SORTER_CAPACITY } };
	int err = pass.templates ? follow_teams(&pass) : -ENOMEM;

	free(pass.templates);
	free(pass.members.items);
	free(pass.team.items);
	array_for_each(balance, &summary->teams) {
		if (pass.nr_kept_threads > MAX_KEPT_THREADS)
			balance->threads.count = 0;
		if (err || balance->lacks_rows)
			*balance = (struct team_balance){ balance->region, .lacks_rows = !err,
							  .threads.items = balance->threads.items };
	}
	if (!err || err == -ENOMEM || err == -ESTALE)
		return err;

	/* The rest of the report does not need the temporary file. */
	notes_add(
		summary->run.missing, NOTE_ABSENT, "the balance across threads",
		"so many rows need a temporary file in %s, which failed: %s; fix: set TMPDIR to a folder with %zu bytes free for each row",
		temp_file_folder(), strerror(-err), sizeof(struct team_row));
	return 0;
}
