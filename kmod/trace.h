/* SPDX-License-Identifier: GPL-2.0-only */
/* The tracepoint perfvar:perfvar_decision, which fires at each decision of a policy. */
#undef TRACE_SYSTEM
#define TRACE_SYSTEM perfvar

#if !defined(PERFVAR_TRACE_H) || defined(TRACE_HEADER_MULTI_READ)
#define PERFVAR_TRACE_H

#include <linux/tracepoint.h>

#include <perfvar/governor.h>

/* clang-format off */
TRACE_EVENT(perfvar_decision,
	TP_PROTO(const struct perfvar_decision *decision, const char *policy),
	TP_ARGS(decision, policy),
	TP_STRUCT__entry(
		__array(char, policy, 16)
		__field(u32, cpu)
		__field(u32, khz)
		__field(u32, next_khz)
		__field(u32, slowdown_ppm)
		__field(u64, duration_ns)
		__field(u64, instructions)
		__field(u64, misses)
		__field(u64, cycles)
	),
	TP_fast_assign(
		strscpy(__entry->policy, policy, sizeof(__entry->policy));
		__entry->cpu = decision->cpu;
		__entry->khz = decision->khz;
		__entry->next_khz = decision->next_khz;
		__entry->slowdown_ppm = decision->slowdown_ppm;
		__entry->duration_ns = decision->duration_ns;
		__entry->instructions = decision->instructions;
		__entry->misses = decision->misses;
		__entry->cycles = decision->cycles;
	),
	TP_printk("policy=%s cpu=%u duration_ns=%llu instructions=%llu misses=%llu cycles=%llu khz=%u next_khz=%u slowdown_ppm=%u",
		  __entry->policy, __entry->cpu, __entry->duration_ns, __entry->instructions,
		  __entry->misses, __entry->cycles, __entry->khz, __entry->next_khz,
		  __entry->slowdown_ppm)
);
/* clang-format on */

#endif /* PERFVAR_TRACE_H */

#undef TRACE_INCLUDE_PATH
#define TRACE_INCLUDE_PATH kmod
#define TRACE_INCLUDE_FILE trace
#include <trace/define_trace.h>
