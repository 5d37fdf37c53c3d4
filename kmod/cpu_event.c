// SPDX-License-Identifier: GPL-2.0-only
/*
 * Opens per-CPU perf events from a worker. perf applies perf_event_paranoid to the calling task
 * even for a kernel counter, whereas the module has its own rights.
 */

#include <linux/workqueue.h>

#include "cpu_event.h"

struct create_request {
	struct work_struct work;
	struct perf_event_attr *attr;
	unsigned int cpu;
	struct perf_event *event;
};

static void create_in_worker(struct work_struct *work)
{
	struct create_request *request = container_of(work, struct create_request, work);

	request->event = perf_event_create_kernel_counter(request->attr, request->cpu, NULL, NULL,
							  NULL);
}

struct perf_event *perfvar_cpu_event_create(struct perf_event_attr *attr, unsigned int cpu)
{
	struct create_request request = { .attr = attr, .cpu = cpu };

	attr->size = sizeof(*attr);
	INIT_WORK_ONSTACK(&request.work, create_in_worker);
	schedule_work(&request.work);
	flush_work(&request.work);
	destroy_work_on_stack(&request.work);
	return request.event;
}
