// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads each task's time on a CPU, and keeps it for the next reading. */

#include <dirent.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>

#include <perfvar.h>

#include "base/text.h"
#include "record/sources/delays/task_scan.h"

/* The scan takes at most one part in this many of the job's loss, and never long at once. */
#define LOSS_PER_SCAN 4
#define MIN_SCAN_NS ((int64_t)(200 * NS_PER_US))
#define MAX_SCAN_NS ((int64_t)(2 * NS_PER_MS))

struct scan_pass {
	struct task_scan *scan;
	uint64_t now_ns;
	/* The indices of the tasks that have run. */
	DECLARE_ARRAY(size_t, busy);
};

static void list_ids(struct pid_list *list, const char *path)
{
	DIR *folder = opendir(path);
	const struct dirent *entry;
	uint64_t id;

	while (folder && (entry = readdir(folder)))
		if (!text_to_u64(entry->d_name, &id) && array_push(&list->pids))
			list->pids.items[list->pids.count - 1] = (pid_t)id;
	if (folder)
		closedir(folder);
}

static struct scanned_task *find_task(const struct task_scan *scan, pid_t tid)
{
	ssize_t index = map_get_number(&scan->indices, tid);

	return index == MAP_ABSENT ? NULL : &scan->tasks.items[index];
}

static uint64_t age_ns(const struct task_status *status)
{
	struct timespec now;

	clock_gettime(CLOCK_BOOTTIME, &now);
	return now.tv_sec * NS_PER_S + now.tv_nsec - status->start_ns;
}

/* All the time of a task that is younger than the last sweep counts as recent. */
static struct scanned_task *add_task(struct scan_pass *pass, pid_t pid, pid_t tid)
{
	struct task_scan *scan = pass->scan;
	struct task_status status;
	struct scanned_task *task;

	if (task_read_status(&status, pid, tid))
		return NULL;
	task = array_push(&scan->tasks);
	if (!task || map_put_number(&scan->indices, tid, scan->tasks.count - 1))
		return NULL;
	*task = (struct scanned_task){ pid, tid, .only_cpu = status.is_per_cpu ? status.cpu : -1 };
	if (scan->complete_ns && age_ns(&status) < pass->now_ns - scan->complete_ns + NS_PER_S)
		task->read_ns = pass->now_ns - age_ns(&status);
	return task;
}

/* A task's last turn may not have ended at the last reading, so its spare time is kept once. */
static void read_task(struct scan_pass *pass, struct scanned_task *task)
{
	struct task_schedule schedule;
	uint64_t grown_ns;

	if (task->read_ns == pass->now_ns)
		return;
	if (task_read_schedule(&schedule, task->pid, task->tid)) {
		task->is_suspect = false;
		return;
	}
	grown_ns = task->read_ns && schedule.running_ns > task->running_ns ?
			   schedule.running_ns - task->running_ns :
			   0;
	task->spare_ns = MIN(task->spare_ns, task->grown_ns) + grown_ns;
	task->grown_ns = grown_ns;
	task->since_ns = task->read_ns;
	task->running_ns = schedule.running_ns;
	task->read_ns = pass->now_ns;
	if (task->spare_ns && (grown_ns || task->is_suspect) && array_push(&pass->busy))
		pass->busy.items[pass->busy.count - 1] = task - pass->scan->tasks.items;
}

static void read_process(struct scan_pass *pass, pid_t pid, const struct cpu_set *cpus)
{
	struct scanned_task *task = find_task(pass->scan, pid);
	struct pid_list threads = { 0 };
	char path[32];

	/* Most tasks of a large machine are kernel threads of other CPUs. */
	if (task && task->only_cpu >= 0) {
		task->listed_ns = pass->now_ns;
		if (cpu_set_has(cpus, task->only_cpu))
			read_task(pass, task);
		return;
	}

	snprintf(path, sizeof(path), "/proc/%d/task", pid);
	list_ids(&threads, path);
	array_for_each(tid, &threads.pids) {
		task = find_task(pass->scan, *tid) ?: add_task(pass, pid, *tid);
		if (!task)
			continue;
		task->listed_ns = pass->now_ns;
		read_task(pass, task);
	}
	free(threads.pids.items);
}

static void forget_ended(struct task_scan *scan)
{
	size_t kept = 0;

	array_for_each(task, &scan->tasks) {
		if (task->listed_ns < scan->complete_ns) {
			map_remove_number(&scan->indices, task->tid);
			continue;
		}
		if (task != &scan->tasks.items[kept] &&
		    map_put_number(&scan->indices, task->tid, kept)) {
			map_remove_number(&scan->indices, task->tid);
			continue;
		}
		scan->tasks.items[kept++] = *task;
	}
	scan->tasks.count = kept;
}

/* The newest processes come first, since a rival is more often one of those. */
static void sweep(struct scan_pass *pass, const struct cpu_set *cpus, uint64_t deadline_ns)
{
	struct task_scan *scan = pass->scan;

	if (!scan->left.pids.count) {
		list_ids(&scan->left, "/proc");
		scan->sweep_ns = pass->now_ns;
	}
	while (scan->left.pids.count && perfvar_now_ns() < deadline_ns)
		read_process(pass, scan->left.pids.items[--scan->left.pids.count], cpus);
	if (!scan->left.pids.count)
		scan->complete_ns = scan->sweep_ns;
}

void task_scan_start(struct task_scan *scan, uint64_t limit_ns)
{
	struct scan_pass pass = { scan, perfvar_now_ns() };

	sweep(&pass, &(struct cpu_set){ 0 }, pass.now_ns + limit_ns);
	free(pass.busy.items);
}

static int busiest_first(const void *left, const void *right, void *tasks)
{
	uint64_t a = ((struct scanned_task *)tasks)[*(const size_t *)left].spare_ns;
	uint64_t b = ((struct scanned_task *)tasks)[*(const size_t *)right].spare_ns;

	return (a < b) - (a > b);
}

static void visit_busy(struct scan_pass *pass, task_scan_visitor *visit, void *data)
{
	struct scanned_task *tasks = pass->scan->tasks.items;
	struct task_status status;

	if (pass->busy.count)
		qsort_r(pass->busy.items, pass->busy.count, sizeof(size_t), busiest_first, tasks);
	array_for_each(index, &pass->busy)
		if (!task_read_status(&status, tasks[*index].pid, tasks[*index].tid))
			visit(data, &tasks[*index], &status);
	free(pass->busy.items);
}

void task_scan_suspects(struct task_scan *scan, task_scan_visitor *visit, void *data)
{
	struct scan_pass pass = { scan, perfvar_now_ns() };

	array_for_each(task, &scan->tasks)
		if (task->is_suspect)
			read_task(&pass, task);
	visit_busy(&pass, visit, data);
	scan->suspects_ns = pass.now_ns;
}

void task_scan_sweep(struct task_scan *scan, const struct cpu_set *cpus, uint64_t lost_ns,
		     task_scan_visitor *visit, void *data)
{
	struct scan_pass pass = { scan, scan->suspects_ns };
	uint64_t begin_ns = perfvar_now_ns();

	scan->credit_ns = MIN(scan->credit_ns + (int64_t)(lost_ns / LOSS_PER_SCAN), MAX_SCAN_NS);
	if (scan->credit_ns < MIN_SCAN_NS)
		return;
	sweep(&pass, cpus, begin_ns + scan->credit_ns);
	visit_busy(&pass, visit, data);
	if (!scan->left.pids.count)
		forget_ended(scan);
	scan->credit_ns -= (int64_t)(perfvar_now_ns() - begin_ns);
}

void task_scan_free(struct task_scan *scan)
{
	free(scan->tasks.items);
	free(scan->left.pids.items);
	map_free(&scan->indices);
}
