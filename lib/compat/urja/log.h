/* SPDX-License-Identifier: GPL-2.0-or-later */
/* Writes counts, energy and messages in URJA's formats, as lines or as two CSV files. */
#ifndef PERFVAR_COMPAT_URJA_LOG_H
#define PERFVAR_COMPAT_URJA_LOG_H

#include "compat/urja/log_file.h"
#include "compat/urja/settings.h"
#include "record/sources/counters/counters.h"
#include "record/sources/energy/energy.h"

struct urja_domain {
	char name[DOMAIN_NAME_SIZE];
};

struct urja_log {
	bool is_csv;
	/* Unless these are CSV files, @counters gets the lines of energy too. */
	struct log_file counters, energy;
	/* The time stamp of the lines that are being written. */
	uint64_t time_ms;
	/* The time of the reading that @time_ms was taken for, on the sampler's clock. */
	uint64_t reading_ns;
	DECLARE_ARRAY(struct urja_domain, domains);
};

/* These print a message on standard error. */
void urja_error(const char *format, ...) __printf(1, 2);
void urja_inform(const char *format, ...) __printf(1, 2);

/* Until this is called, messages have INIT in place of a time. */
void urja_end_of_start_up(void);

void urja_log_open(struct urja_log *log, enum urja_mode mode, const char *command, pid_t pid);
void urja_log_close(struct urja_log *log);
void urja_log_flush(struct urja_log *log);

/*
 * Stamps the following lines with the present time. The lines of readings that were taken at the
 * same @reading_ns share one stamp.
 */
void urja_log_stamp(struct urja_log *log, uint64_t reading_ns);

/*
 * These write what the thread has counted since its last such line, and what it has counted in all.
 */
void urja_log_interval(struct urja_log *log, const struct event_list *events,
		       struct counted_thread *thread);
void urja_log_totals(struct urja_log *log, const struct event_list *events,
		     const struct counted_thread *thread);

/*
 * Gives the domains of @meter their names in URJA's spelling. Call this before urja_log_energy().
 */
void urja_log_name_domains(struct urja_log *log, const struct energy_meter *meter);
void urja_log_energy(struct urja_log *log, const struct energy_meter *meter);

#endif /* PERFVAR_COMPAT_URJA_LOG_H */
