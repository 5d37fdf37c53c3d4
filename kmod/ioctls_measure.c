// SPDX-License-Identifier: GPL-2.0-only
/* The ioctls of <perfvar/counters.h>, <perfvar/thread_page.h> and <perfvar/sched_log.h>. */

#include <linux/cred.h>
#include <linux/file.h>
#include <linux/fs.h>
#include <linux/slab.h>

#include "argument.h"
#include "device.h"
#include "ioctls.h"

#define REQUEST_MIN_SIZE offsetofend(struct perfvar_counters_request, job_fd)
#define EVENT_MIN_SIZE offsetofend(struct perfvar_event, config)
#define READING_MIN_SIZE offsetofend(struct perfvar_counters_reading, nr_counts)
#define COUNT_MIN_SIZE offsetofend(struct perfvar_count, running_ns)
#define WATCH_MIN_SIZE offsetofend(struct perfvar_watch_request, flags)
#define FOLLOW_MIN_SIZE offsetofend(struct perfvar_follow_request, nr_events)
#define SCHED_READING_MIN_SIZE offsetofend(struct perfvar_sched_reading, nr_events)
#define SCHED_EVENT_MIN_SIZE offsetofend(struct perfvar_sched_event, other)

#define COUNTERS_FLAGS \
	(PERFVAR_COUNTERS_INHERIT | PERFVAR_COUNTERS_FROM_EXEC | PERFVAR_COUNTERS_IN_JOB)
#define WATCH_FLAGS (PERFVAR_WATCH_NOISE | PERFVAR_WATCH_COUNTERS)

/*
 * Returns whether the caller is another user than the opener. Passing a descriptor to another user
 * must not let either of them see the other's threads.
 */
static bool is_foreign(const struct perfvar_client *client)
{
	return !client->opener.is_root && !uid_eq(client->opener.cred->euid, current_euid());
}

/* Returns a reference to the inherited set of the descriptor @fd, or an error pointer. */
static struct perfvar_counters *job_of(int fd)
{
	struct perfvar_counters *job = ERR_PTR(-EBADF);
	struct perfvar_counters *counters;
	struct perfvar_client *client;
	struct file *file = fget(fd);

	if (!file)
		return job;

	client = perfvar_device_client(file);
	counters = client ? perfvar_client_counters(client) : NULL;
	if (counters && counters->flags & PERFVAR_COUNTERS_INHERIT)
		job = is_foreign(client) ? ERR_PTR(-EPERM) : perfvar_counters_get(counters);
	fput(file);
	return job;
}

static int attach_counters(struct perfvar_client *client, struct perfvar_counters_request *request,
			   const struct perfvar_event *events)
{
	struct perfvar_counters *counters, *job = NULL;

	if (client->counters || client->watch)
		return -EBUSY;
	if (request->flags & PERFVAR_COUNTERS_IN_JOB) {
		job = job_of(request->job_fd);
		if (IS_ERR(job))
			return PTR_ERR(job);
	}

	counters = perfvar_counters_open(request, events, job, client->opener);
	perfvar_counters_put(job);
	if (IS_ERR(counters))
		return PTR_ERR(counters);

	/* Pairs with perfvar_client_counters(). */
	smp_store_release(&client->counters, counters);
	return 0;
}

static bool request_is_valid(const struct perfvar_counters_request *request)
{
	if (!(request->flags & PERFVAR_COUNTERS_IN_JOB) && (request->tid || request->job_fd))
		return false;
	return request->nr_events && request->nr_events <= PERFVAR_MAX_COUNTERS;
}

int perfvar_ioctl_open_counters(struct perfvar_client *client, void __user *user)
{
	struct perfvar_counters_request request;
	struct perfvar_user_array array;
	struct perfvar_event *events;
	unsigned int i;
	int err;

	err = perfvar_argument_in(&request, sizeof(request), REQUEST_MIN_SIZE, COUNTERS_FLAGS,
				  user);
	if (err)
		return err;
	array = (struct perfvar_user_array){ request.events, request.event_size };
	if (!request_is_valid(&request) || !perfvar_array_is_valid(array, EVENT_MIN_SIZE))
		return -EINVAL;
	if (is_foreign(client))
		return -EPERM;

	events = kcalloc(request.nr_events, sizeof(*events), GFP_KERNEL);
	if (!events)
		return -ENOMEM;
	for (i = 0; !err && i < request.nr_events; i++)
		err = perfvar_element_in(&events[i], sizeof(*events), array, i);

	if (!err) {
		mutex_lock(&client->lock);
		err = attach_counters(client, &request, events);
		mutex_unlock(&client->lock);
	}
	kfree(events);
	return perfvar_argument_out(user, &request, err);
}

int perfvar_ioctl_read_counters(struct perfvar_client *client, void __user *user)
{
	struct perfvar_counters *counters = perfvar_client_counters(client);
	struct perfvar_counters_reading reading;
	struct perfvar_user_array counts;
	unsigned int i;
	int err;

	err = perfvar_argument_in(&reading, sizeof(reading), READING_MIN_SIZE, 0, user);
	if (err)
		return err;
	counts = (struct perfvar_user_array){ reading.counts, reading.count_size };
	if (!perfvar_array_is_valid(counts, COUNT_MIN_SIZE))
		return -EINVAL;
	if (is_foreign(client))
		return -EPERM;
	if (!counters)
		return -ENXIO;

	if (reading.nr_counts < counters->nr_events)
		err = -ENOSPC;
	for (i = 0; !err && i < counters->nr_events; i++) {
		struct perfvar_count count = perfvar_counters_read(counters, i);

		err = perfvar_element_out(counts, i, &count, sizeof(count));
	}
	reading.nr_counts = counters->nr_events;
	return perfvar_argument_out(user, &reading, err);
}

static int attach_watch(struct perfvar_client *client, u32 flags)
{
	struct perfvar_watch *watch;

	if (!perfvar_user_page_is_mapped_here(&client->thread_page))
		return -ENXIO;
	if (client->watch)
		return -EBUSY;
	if (flags & PERFVAR_WATCH_COUNTERS &&
	    !(client->counters && perfvar_counters_are_own(client->counters)))
		return -ENXIO;

	watch = perfvar_watch_start(flags, client->thread_page.page, client->counters,
				    client->opener);
	if (IS_ERR(watch))
		return PTR_ERR(watch);

	client->watch = watch;
	return 0;
}

int perfvar_ioctl_watch_thread(struct perfvar_client *client, void __user *user)
{
	struct perfvar_watch_request request;
	int err;

	err = perfvar_argument_in(&request, sizeof(request), WATCH_MIN_SIZE, WATCH_FLAGS, user);
	if (err)
		return err;
	if (!request.flags)
		return -EINVAL;
	if (is_foreign(client))
		return -EPERM;

	mutex_lock(&client->lock);
	err = attach_watch(client, request.flags);
	mutex_unlock(&client->lock);
	return perfvar_argument_out(user, &request, err);
}

static int follow_process(struct perfvar_client *client,
			  const struct perfvar_follow_request *request)
{
	struct perfvar_sched_log *log = client->sched_log;

	if (!log && (request->nr_events < PERFVAR_MIN_SCHED_EVENTS ||
		     request->nr_events > PERFVAR_MAX_SCHED_EVENTS))
		return -EINVAL;
	if (!log)
		log = perfvar_sched_log_create(request->nr_events, client->opener);
	if (IS_ERR(log))
		return PTR_ERR(log);

	client->sched_log = log;
	perfvar_sched_log_check_rights(log);
	return perfvar_sched_log_follow(log, request->pid);
}

int perfvar_ioctl_follow_process(struct perfvar_client *client, void __user *user)
{
	struct perfvar_follow_request request;
	int err;

	err = perfvar_argument_in(&request, sizeof(request), FOLLOW_MIN_SIZE, 0, user);
	if (err)
		return err;
	if (is_foreign(client))
		return -EPERM;

	mutex_lock(&client->lock);
	err = follow_process(client, &request);
	mutex_unlock(&client->lock);
	return perfvar_argument_out(user, &request, err);
}

static int move_events(struct perfvar_sched_log *log, struct perfvar_user_array array, u32 *count)
{
	struct perfvar_sched_event event;
	u32 room = min(*count, log->capacity);
	int err = 0;

	perfvar_sched_log_check_rights(log);
	for (*count = 0; !err && *count < room && perfvar_sched_log_take(log, &event); ++*count)
		err = perfvar_element_out(array, *count, &event, sizeof(event));
	return err;
}

int perfvar_ioctl_read_sched_log(struct perfvar_client *client, void __user *user)
{
	struct perfvar_sched_reading reading;
	struct perfvar_user_array array;
	int err;

	err = perfvar_argument_in(&reading, sizeof(reading), SCHED_READING_MIN_SIZE, 0, user);
	if (err)
		return err;
	array = (struct perfvar_user_array){ reading.events, reading.event_size };
	if (!perfvar_array_is_valid(array, SCHED_EVENT_MIN_SIZE))
		return -EINVAL;
	if (is_foreign(client))
		return -EPERM;

	mutex_lock(&client->lock);
	err = client->sched_log ? move_events(client->sched_log, array, &reading.nr_events) :
				  -ENXIO;
	mutex_unlock(&client->lock);
	return perfvar_argument_out(user, &reading, err);
}
