// SPDX-License-Identifier: GPL-2.0-only
/* The parameter "probes" tells how many of the kernel's tracepoints perfvar.ko is using. */

#include <linux/kallsyms.h>
#include <linux/moduleparam.h>
#include <linux/sysfs.h>
#include <linux/tracepoint.h>

/* Only the probes of perfvar.ko are counted, since a debug kernel has probes of its own. */
static void count_if_used(struct tracepoint *tracepoint, void *count)
{
	struct tracepoint_func *probe;
	char symbol[KSYM_SYMBOL_LEN];

	preempt_disable();
	for (probe = rcu_dereference_sched(tracepoint->funcs); probe && probe->func; probe++) {
		sprint_symbol_no_offset(symbol, (unsigned long)probe->func);
		*(unsigned int *)count += !!strstr(symbol, "[perfvar]");
	}
	preempt_enable();
}

static int probes_get(char *text, const struct kernel_param *param)
{
	unsigned int count = 0;

	for_each_kernel_tracepoint(count_if_used, &count);
	return sysfs_emit(text, "%u\n", count);
}

static int probes_set(const char *text, const struct kernel_param *param)
{
	return -EPERM;
}

static const struct kernel_param_ops probes_ops = {
	.set = probes_set,
	.get = probes_get,
};

module_param_cb(probes, &probes_ops, NULL, 0444);
MODULE_PARM_DESC(probes, "The probes that perfvar.ko has on tracepoints");
