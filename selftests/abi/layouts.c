// SPDX-License-Identifier: GPL-2.0-or-later
/* The kernel ABI and the ring protocol. Lines may be added here, but no number may change. */

#include <stddef.h>

#include <perfvar/counters.h>
#include <perfvar/device.h>
#include <perfvar/energy.h>
#include <perfvar/governor.h>
#include <perfvar/netlink.h>
#include <perfvar/thread_page.h>
#include <perfvar/time_page.h>

#include "runtime/core/ring.h"

/* A structure may grow at its end. */
#define HOLDS(type, size) _Static_assert(sizeof(struct type) >= (size), #type)
#define FIELD(type, field, offset) _Static_assert(offsetof(struct type, field) == (offset), #field)
#define VALUE(name, value) _Static_assert((name) == (value), #name)

HOLDS(perfvar_event, 16);
FIELD(perfvar_event, type, 0);
FIELD(perfvar_event, flags, 4);
FIELD(perfvar_event, config, 8);

HOLDS(perfvar_counters_request, 32);
FIELD(perfvar_counters_request, size, 0);
FIELD(perfvar_counters_request, flags, 4);
FIELD(perfvar_counters_request, events, 8);
FIELD(perfvar_counters_request, event_size, 16);
FIELD(perfvar_counters_request, nr_events, 20);
FIELD(perfvar_counters_request, tid, 24);
FIELD(perfvar_counters_request, job_fd, 28);

HOLDS(perfvar_count, 24);
FIELD(perfvar_count, value, 0);
FIELD(perfvar_count, enabled_ns, 8);
FIELD(perfvar_count, running_ns, 16);

HOLDS(perfvar_counters_reading, 24);
FIELD(perfvar_counters_reading, size, 0);
FIELD(perfvar_counters_reading, flags, 4);
FIELD(perfvar_counters_reading, counts, 8);
FIELD(perfvar_counters_reading, count_size, 16);
FIELD(perfvar_counters_reading, nr_counts, 20);

HOLDS(perfvar_info, 64);
FIELD(perfvar_info, size, 0);
FIELD(perfvar_info, flags, 4);
FIELD(perfvar_info, features, 8);
FIELD(perfvar_info, hardware, 16);
FIELD(perfvar_info, rights, 24);
FIELD(perfvar_info, noise_kinds, 28);
FIELD(perfvar_info, clocksource, 32);
VALUE(PERFVAR_IOC_GET_INFO, 0xbd00);
VALUE(PERFVAR_IOC_GET_ENERGY, 0xbd01);
VALUE(PERFVAR_IOC_WATCH_ENERGY, 0xbd02);
VALUE(PERFVAR_IOC_OPEN_COUNTERS, 0xbd03);
VALUE(PERFVAR_IOC_READ_COUNTERS, 0xbd04);
VALUE(PERFVAR_IOC_WATCH_THREAD, 0xbd05);
VALUE(PERFVAR_IOC_CLAIM_FREQUENCY, 0xbd06);
VALUE(PERFVAR_IOC_READ_DECISIONS, 0xbd07);

HOLDS(perfvar_energy_domain, 24);
FIELD(perfvar_energy_domain, kind, 0);
FIELD(perfvar_energy_domain, package, 4);
FIELD(perfvar_energy_domain, gaps, 8);
FIELD(perfvar_energy_domain, reserved, 12);
FIELD(perfvar_energy_domain, energy_uj, 16);

HOLDS(perfvar_energy_snapshot, 40);
FIELD(perfvar_energy_snapshot, size, 0);
FIELD(perfvar_energy_snapshot, flags, 4);
FIELD(perfvar_energy_snapshot, domains, 8);
FIELD(perfvar_energy_snapshot, domain_size, 16);
FIELD(perfvar_energy_snapshot, nr_domains, 20);
FIELD(perfvar_energy_snapshot, time_ns, 24);
FIELD(perfvar_energy_snapshot, since_ns, 32);

HOLDS(perfvar_energy_page, 40);
FIELD(perfvar_energy_page, version, 0);
FIELD(perfvar_energy_page, size, 4);
FIELD(perfvar_energy_page, sequence, 8);
FIELD(perfvar_energy_page, flags, 12);
FIELD(perfvar_energy_page, domain_size, 16);
FIELD(perfvar_energy_page, nr_domains, 20);
FIELD(perfvar_energy_page, time_ns, 24);
FIELD(perfvar_energy_page, since_ns, 32);

HOLDS(perfvar_refresh_request, 16);
FIELD(perfvar_refresh_request, size, 0);
FIELD(perfvar_refresh_request, flags, 4);
FIELD(perfvar_refresh_request, period_us, 8);
FIELD(perfvar_refresh_request, reserved, 12);

VALUE(PERFVAR_ENERGY_PACKAGE, 1);
VALUE(PERFVAR_ENERGY_CORES, 2);
VALUE(PERFVAR_ENERGY_GPU, 3);
VALUE(PERFVAR_ENERGY_DRAM, 4);
VALUE(PERFVAR_ENERGY_PSYS, 5);

HOLDS(perfvar_claim_request, 1584);
FIELD(perfvar_claim_request, size, 0);
FIELD(perfvar_claim_request, flags, 4);
FIELD(perfvar_claim_request, cpu, 8);
FIELD(perfvar_claim_request, nr_states, 12);
FIELD(perfvar_claim_request, states_khz, 16);
FIELD(perfvar_claim_request, job, 272);
FIELD(perfvar_claim_request, settings, 368);
FIELD(perfvar_claim_request, reason, 1392);

HOLDS(perfvar_decision, 88);
FIELD(perfvar_decision, time_ns, 0);
FIELD(perfvar_decision, serial, 8);
FIELD(perfvar_decision, duration_ns, 16);
FIELD(perfvar_decision, awake_ns, 24);
FIELD(perfvar_decision, instructions, 32);
FIELD(perfvar_decision, misses, 40);
FIELD(perfvar_decision, cycles, 48);
FIELD(perfvar_decision, energy_uj, 56);
FIELD(perfvar_decision, cpu, 64);
FIELD(perfvar_decision, flags, 68);
FIELD(perfvar_decision, khz, 72);
FIELD(perfvar_decision, next_khz, 76);
FIELD(perfvar_decision, slowdown_ppm, 80);
FIELD(perfvar_decision, reserved, 84);

HOLDS(perfvar_decisions_reading, 32);
FIELD(perfvar_decisions_reading, size, 0);
FIELD(perfvar_decisions_reading, flags, 4);
FIELD(perfvar_decisions_reading, decisions, 8);
FIELD(perfvar_decisions_reading, decision_size, 16);
FIELD(perfvar_decisions_reading, nr_decisions, 20);
FIELD(perfvar_decisions_reading, nr_lost, 24);
FIELD(perfvar_decisions_reading, nr_waiting, 28);

VALUE(PERFVAR_CMD_UNSPEC, 0);
VALUE(PERFVAR_CMD_GET_INFO, 1);
VALUE(PERFVAR_CMD_GET_TIME, 2);
VALUE(PERFVAR_CMD_GET_ENERGY, 3);
VALUE(PERFVAR_CMD_SUBSCRIBE_ENERGY, 4);
VALUE(PERFVAR_CMD_UNSUBSCRIBE_ENERGY, 5);
VALUE(PERFVAR_CMD_ENERGY_SAMPLE, 6);
VALUE(PERFVAR_CMD_CLOCKSOURCE_CHANGED, 7);
VALUE(PERFVAR_CMD_CPU_ONLINE, 8);
VALUE(PERFVAR_CMD_CPU_OFFLINE, 9);
VALUE(PERFVAR_CMD_FREQUENCY_DECIDED, 10);

VALUE(PERFVAR_A_UNSPEC, 0);
VALUE(PERFVAR_A_PAD, 1);
VALUE(PERFVAR_A_FEATURES, 2);
VALUE(PERFVAR_A_HARDWARE, 3);
VALUE(PERFVAR_A_RIGHTS, 4);
VALUE(PERFVAR_A_CLOCKSOURCE, 5);
VALUE(PERFVAR_A_TIME_NS, 6);
VALUE(PERFVAR_A_TIME_FLAGS, 7);
VALUE(PERFVAR_A_TIME_MULT, 8);
VALUE(PERFVAR_A_TIME_OFFSET_NS, 9);
VALUE(PERFVAR_A_TIME_OFFSET_FRACTION, 10);
VALUE(PERFVAR_A_SINCE_NS, 11);
VALUE(PERFVAR_A_DOMAIN, 12);
VALUE(PERFVAR_A_PERIOD_MS, 13);
VALUE(PERFVAR_A_SEQUENCE, 14);
VALUE(PERFVAR_A_ERROR, 15);
VALUE(PERFVAR_A_CPU, 16);
VALUE(PERFVAR_A_NOISE_KINDS, 17);
VALUE(PERFVAR_A_KHZ, 18);
VALUE(PERFVAR_A_POLICY, 19);

VALUE(PERFVAR_A_DOMAIN_UNSPEC, 0);
VALUE(PERFVAR_A_DOMAIN_PAD, 1);
VALUE(PERFVAR_A_DOMAIN_KIND, 2);
VALUE(PERFVAR_A_DOMAIN_PACKAGE, 3);
VALUE(PERFVAR_A_DOMAIN_GAPS, 4);
VALUE(PERFVAR_A_DOMAIN_ENERGY_UJ, 5);

HOLDS(perfvar_noise_total, 16);
FIELD(perfvar_noise_total, count, 0);
FIELD(perfvar_noise_total, ns, 8);

HOLDS(perfvar_counter_state, 56);
FIELD(perfvar_counter_state, index, 0);
FIELD(perfvar_counter_state, reserved, 4);
FIELD(perfvar_counter_state, mask, 8);
FIELD(perfvar_counter_state, base, 16);
FIELD(perfvar_counter_state, offset, 24);
FIELD(perfvar_counter_state, enabled_ns, 32);
FIELD(perfvar_counter_state, running_ns, 40);
FIELD(perfvar_counter_state, time_ns, 48);

HOLDS(perfvar_thread_page, 3872);
FIELD(perfvar_thread_page, version, 0);
FIELD(perfvar_thread_page, size, 4);
FIELD(perfvar_thread_page, sequence, 8);
FIELD(perfvar_thread_page, noise_valid, 12);
FIELD(perfvar_thread_page, nr_counters, 16);
FIELD(perfvar_thread_page, reserved, 20);
FIELD(perfvar_thread_page, noise, 32);
FIELD(perfvar_thread_page, counters, 288);

HOLDS(perfvar_watch_request, 8);
FIELD(perfvar_watch_request, size, 0);
FIELD(perfvar_watch_request, flags, 4);

VALUE(PERFVAR_NOISE_IRQ, 0);
VALUE(PERFVAR_NOISE_SOFTIRQ, 1);
VALUE(PERFVAR_NOISE_NMI, 2);
VALUE(PERFVAR_NOISE_PREEMPTED, 3);
VALUE(PERFVAR_NOISE_BLOCKED, 4);
VALUE(PERFVAR_NOISE_PAGE_FAULT, 5);
VALUE(PERFVAR_NOISE_MIGRATION, 6);
VALUE(PERFVAR_NOISE_FREQUENCY, 7);

HOLDS(perfvar_time_page, 40);
FIELD(perfvar_time_page, version, 0);
FIELD(perfvar_time_page, size, 4);
FIELD(perfvar_time_page, sequence, 8);
FIELD(perfvar_time_page, flags, 12);
FIELD(perfvar_time_page, mult, 16);
FIELD(perfvar_time_page, offset_ns, 24);
FIELD(perfvar_time_page, offset_fraction, 32);

/*
 * The ring protocol, as far as all versions share it. ring_1_writer.c pins the rest of version 1.
 */
HOLDS(perfvar_ring, 384);
FIELD(perfvar_ring, version, 0);
FIELD(perfvar_ring, nr_rows, 8);
FIELD(perfvar_ring, head, 128);
FIELD(perfvar_ring, nr_regions, 136);
FIELD(perfvar_ring, calls_with_bad_id, 144);
FIELD(perfvar_ring, errors, 152);
FIELD(perfvar_ring, errors.has_lost_switches, 164);
FIELD(perfvar_ring, errors.timer_error, 168);
FIELD(perfvar_ring, timers, 172);
FIELD(perfvar_ring, limit, 256);
FIELD(perfvar_ring, tail, 264);
FIELD(perfvar_ring, unit, 272);

FIELD(perfvar_ring_offer, version, 0);
FIELD(perfvar_ring_offer, error, 4);
FIELD(perfvar_ring_offer, token, 8);

VALUE(sizeof(struct perfvar_row), 24);
VALUE(sizeof(struct perfvar_unrecorded_calls), 64);
FIELD(perfvar_unrecorded_calls, skipped, 48);
FIELD(perfvar_unrecorded_calls, unmatched, 56);

VALUE(PERFVAR_ROW_IN_NS, 0x40000000);
VALUE(PERFVAR_ROW_THREAD, 0x20000000);
VALUE(PERFVAR_ROW_GAP, 0x10000000);
VALUE(PERFVAR_ROW_DETAIL, 0x1000000);
VALUE(PERFVAR_DETAIL_NOISE, 0);
VALUE(PERFVAR_DETAIL_COUNTER, 16);
VALUE(PERFVAR_DETAIL_UNCOUNTED, 32);
VALUE(PERFVAR_DETAIL_ENERGY, 48);
VALUE(PERFVAR_DETAIL_PAUSED, 49);
VALUE(PERFVAR_DETAIL_GAUGE, 50);
VALUE(PERFVAR_UNIT_CYCLES, 0);
VALUE(PERFVAR_UNIT_NS, 1);
VALUE(PERFVAR_NOISE_FROM_MODULE, 1);
VALUE(PERFVAR_NOISE_FROM_PERF, 2);
