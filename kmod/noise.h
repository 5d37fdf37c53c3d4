/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps one thread's noise totals in its thread page. hooks.c reports the events. */
#ifndef PERFVAR_NOISE_H
#define PERFVAR_NOISE_H

#include <perfvar/thread_page.h>

struct perfvar_noise {
	struct perfvar_thread_page *page;
	/* The time up to here has been charged to a kind of noise, or was the thread's own. */
	u64 charged_ns;
	u64 charged_nmi_ns;

	/* The states that the thread is in. The first one that is set gets the time. */
	bool is_off_cpu;
	enum perfvar_noise_kind off_cpu_kind;
	unsigned int irq_depth;
	bool in_softirq;
	bool in_fault;

	/* A fault's time is held back until its end, since a fault that fails reports no end. */
	u64 fault_ns;
	unsigned int last_nmi;
	unsigned int cpu;
	/* The frequency when the thread last left a CPU, or zero if it is unknown. */
	unsigned int khz;
};

/* Returns a mask of the kinds of noise that can be seen on this machine. May sleep. */
u32 perfvar_noise_kinds(void);

/* Call the functions below on the thread's CPU with interrupts off, unless they say otherwise. */
void perfvar_noise_start(struct perfvar_noise *noise, struct perfvar_thread_page *page);

/* These are for interrupts, softirqs and page faults. Leaving without entering is harmless. */
void perfvar_noise_enter(struct perfvar_noise *noise, enum perfvar_noise_kind kind);
void perfvar_noise_leave(struct perfvar_noise *noise, enum perfvar_noise_kind kind);

/* @khz is the CPU's frequency, or zero if it is unknown. */
void perfvar_noise_switch_out(struct perfvar_noise *noise, bool preempted, unsigned int khz);
void perfvar_noise_switch_in(struct perfvar_noise *noise, unsigned int khz);

/* Call this in an NMI, after each of its handlers. @serial tells one NMI from the next. */
void perfvar_noise_nmi(struct perfvar_noise *noise, unsigned int serial, u64 ns);

/* This function may be called from any CPU. */
void perfvar_noise_frequency_changed(struct perfvar_noise *noise);

#endif /* PERFVAR_NOISE_H */
