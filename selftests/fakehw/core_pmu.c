// SPDX-License-Identifier: GPL-2.0-only
/*
 * A core PMU that counts cycles, instructions and last-level misses. It cannot
 * sample, and it counts user and kernel mode alike.
 */

#include <linux/module.h>

#include "counter.h"
#include "devices.h"
#include "model.h"

#define LL_READ_MISS                                                 \
	(PERF_COUNT_HW_CACHE_LL | PERF_COUNT_HW_CACHE_OP_READ << 8 | \
	 PERF_COUNT_HW_CACHE_RESULT_MISS << 16)

static unsigned int counters = 8;
module_param(counters, uint, 0444);
MODULE_PARM_DESC(counters, "Counters per CPU; perf multiplexes further events");

static DEFINE_PER_CPU(unsigned int, counters_in_use);

/* The raw codes are Intel's architectural ones, which PAPI asks for. */
static const struct {
	u32 type;
	u64 config;
	enum model_count count;
} events[] = {
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CPU_CYCLES, MODEL_CYCLES },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_INSTRUCTIONS, MODEL_INSTRUCTIONS },
	{ PERF_TYPE_HARDWARE, PERF_COUNT_HW_CACHE_MISSES, MODEL_MISSES },
	{ PERF_TYPE_HW_CACHE, LL_READ_MISS, MODEL_MISSES },
	{ PERF_TYPE_RAW, 0x3c, MODEL_CYCLES },
	{ PERF_TYPE_RAW, 0xc0, MODEL_INSTRUCTIONS },
	{ PERF_TYPE_RAW, 0x412e, MODEL_MISSES },
};

static int core_event_init(struct perf_event *event)
{
	size_t i;

	for (i = 0; i < ARRAY_SIZE(events); i++) {
		if (event->attr.type == events[i].type && event->attr.config == events[i].config) {
			event->hw.config = events[i].count;
			return 0;
		}
	}
	return -ENOENT;
}

static u64 core_total(const struct perf_event *event)
{
	return model_count(smp_processor_id(), event->hw.config);
}

static void core_read(struct perf_event *event)
{
	counter_update(event, core_total(event));
}

static void core_start(struct perf_event *event, int flags)
{
	counter_start(event, core_total(event));
}

static int core_add(struct perf_event *event, int flags)
{
	if (__this_cpu_read(counters_in_use) >= counters)
		return -EAGAIN;

	__this_cpu_inc(counters_in_use);
	return counter_add(event, flags);
}

static void core_del(struct perf_event *event, int flags)
{
	counter_stop(event, PERF_EF_UPDATE);
	__this_cpu_dec(counters_in_use);
}

static struct pmu core_pmu = {
	.module = THIS_MODULE,
	.task_ctx_nr = perf_hw_context,
	.capabilities = PERF_PMU_CAP_NO_INTERRUPT,
	.event_init = core_event_init,
	.add = core_add,
	.del = core_del,
	.start = core_start,
	.stop = counter_stop,
	.read = core_read,
};

int fakehw_core_pmu_init(void)
{
#ifdef PERF_PMU_CAP_HETEROGENEOUS_CPUS
	/* Otherwise old kernels allow only one hardware PMU per boot. */
	core_pmu.capabilities |= PERF_PMU_CAP_HETEROGENEOUS_CPUS;
#endif
	/* perf sends the generic events to the PMU that has the raw type. */
	return perf_pmu_register(&core_pmu, "cpu", PERF_TYPE_RAW);
}

void fakehw_core_pmu_exit(void)
{
	perf_pmu_unregister(&core_pmu);
}
