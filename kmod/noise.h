/* SPDX-License-Identifier: GPL-2.0-only */
/* Keeps one thread's noise totals. */
#ifndef PERFVAR_NOISE_H
#define PERFVAR_NOISE_H

#include <perfvar/thread_page.h>

struct perfvar_noise {
	struct perfvar_thread_page *page;
	/* Time up to here has been given to a cause, or was the thread's own. */
	u64 settled_ns;
	u64 settled_nmi_ns;

	/* What the thread is in, from the innermost. */
	bool is_away;
	enum perfvar_noise_kind away_as;
	unsigned int irq_depth;
	bool in_softirq;
	bool in_fault;

	/* Held back, since a fault that fails never says that it has ended. */
	u64 fault_ns;
	unsigned int last_nmi;
	unsigned int cpu;
	/* Zero if unknown. */
	unsigned int khz;
};

/* A mask of the kinds that this machine lets us see. Sleeps. */
u32 perfvar_noise_kinds(void);

/* The rest run on the thread's CPU with interrupts off, unless they say otherwise. */
void perfvar_noise_start(struct perfvar_noise *noise, struct perfvar_thread_page *page);

/* For interrupts, softirqs and page faults. Leaving what was not entered is harmless. */
void perfvar_noise_enter(struct perfvar_noise *noise, enum perfvar_noise_kind kind);
void perfvar_noise_leave(struct perfvar_noise *noise, enum perfvar_noise_kind kind);

/* @khz is the CPU's frequency, or zero. */
void perfvar_noise_switch_out(struct perfvar_noise *noise, bool preempted, unsigned int khz);
void perfvar_noise_switch_in(struct perfvar_noise *noise, unsigned int khz);

/* In an NMI, after each of its handlers. @serial tells one NMI from the next. */
void perfvar_noise_nmi(struct perfvar_noise *noise, unsigned int serial, u64 ns);

/* From any CPU. */
void perfvar_noise_frequency_changed(struct perfvar_noise *noise);

#endif /* PERFVAR_NOISE_H */
