// SPDX-License-Identifier: GPL-2.0-or-later
/* Formats URJA's lines and rows exactly as the original does. */

#include <ctype.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/param.h>
#include <time.h>
#include <unistd.h>

#include "base/text.h"
#include "compat/urja/log.h"

#define MESSAGE_SIZE 2048
#define PREFIX_SIZE 128

static bool has_started;

static uint64_t monotonic_ms(void)
{
	struct timespec now;

	clock_gettime(CLOCK_MONOTONIC, &now);
	return (now.tv_sec * NS_PER_S + now.tv_nsec) / NS_PER_MS;
}

void urja_end_of_start_up(void)
{
	has_started = true;
}

static __printf(2, 0) void print_message(const char *tag, const char *format, va_list arguments)
{
	char text[MESSAGE_SIZE], escaped[TEXT_ESCAPED_SIZE(MESSAGE_SIZE)],
		time[PREFIX_SIZE] = "INIT";

	if (has_started)
		*text_put_u64(time, monotonic_ms()) = '\0';
	vsnprintf(text, sizeof(text), format, arguments);
	dprintf(STDERR_FILENO, "[URJA][%s][%s]> %s\n", time, tag, text_escape(escaped, text));
}

void urja_error(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message("ERROR", format, arguments);
	va_end(arguments);
}

void urja_inform(const char *format, ...)
{
	va_list arguments;

	va_start(arguments, format);
	print_message("INFO", format, arguments);
	va_end(arguments);
}

static void open_csv(struct log_file *file, const char *given, const char *fallback,
		     const char *header)
{
	log_file_replace(file, given ?: fallback);
	log_file_print(file, "%s", header);
	log_file_end_line(file);
	log_file_flush(file);
}

void urja_log_open(struct urja_log *log, enum urja_mode mode, const char *command, pid_t pid)
{
	char path[PATH_MAX];

	*log = (struct urja_log){ .is_csv = mode == URJA_CSV };
	if (mode == URJA_FILE) {
		log_file_append_to(&log->counters,
				   urja_variable("URJA_LOG_FILE") ?: URJA_DEFAULT_LOG_FILE);
	} else if (mode == URJA_CSV) {
		urja_name_csv(path, command, pid, "papi");
		open_csv(&log->counters, urja_variable("URJA_CSV_PAPI_FILE"), path,
			 "timestamp,tag,tid,pthread_id,counter,value");
		urja_name_csv(path, command, pid, "energy");
		open_csv(&log->energy, urja_variable("URJA_CSV_ENERGY_FILE"), path,
			 "timestamp,tag,domain,value");
	} else {
		log_file_use_stdout(&log->counters);
	}
}

void urja_log_close(struct urja_log *log)
{
	log_file_close(&log->counters);
	log_file_close(&log->energy);
	free(log->domains.items);
}

void urja_log_flush(struct urja_log *log)
{
	log_file_flush(&log->counters);
	log_file_flush(&log->energy);
}

void urja_log_stamp(struct urja_log *log, uint64_t reading_ns)
{
	if (reading_ns != log->reading_ns)
		log->time_ms = monotonic_ms();
	log->reading_ns = reading_ns;
}

/*
 * Writes several values, either on one line or in a CSV file as one row each. An unknown value is
 * left out of a line, and is an empty cell in a row.
 */
struct values {
	struct log_file *file;
	bool is_csv, has_any;
	char prefix[PREFIX_SIZE];
};

static void put_value(struct values *values, const char *name, bool is_known, uint64_t value)
{
	if (values->is_csv) {
		log_file_print(values->file, is_known ? "%s%s,%" PRIu64 : "%s%s,", values->prefix,
			       name, value);
		log_file_end_line(values->file);
	} else if (is_known) {
		log_file_print(values->file, "%s%s: %" PRIu64,
			       values->has_any ? ", " : values->prefix, name, value);
		values->has_any = true;
	}
}

static void end_values(struct values *values)
{
	if (values->is_csv)
		return;
	if (!values->has_any)
		log_file_print(values->file, "%s", values->prefix);
	log_file_end_line(values->file);
}

static struct values begin_thread(struct urja_log *log, const struct counted_thread *thread,
				  bool is_total)
{
	struct values values = { .file = &log->counters, .is_csv = log->is_csv };
	const char *tag = thread->id.tid == thread->id.pid ? "MAIN" : "THREAD";
	static pid_t own_pid;

	own_pid = own_pid ?: getpid();
	snprintf(values.prefix, sizeof(values.prefix),
		 log->is_csv ? "%" PRIu64 ",%s%s,%d,%" PRIu64 "," :
			       "[URJA][%" PRIu64 "][%s%s][%d|%" PRIu64 "]> ",
		 log->time_ms,
		 !is_total   ? "" :
		 log->is_csv ? "CUMULATIVE/" :
			       "CUMULATIVE][",
		 thread->id.pid == own_pid ? "MONITOR" : tag, thread->id.tid, thread->pthread_id);
	return values;
}

void urja_log_interval(struct urja_log *log, const struct event_list *events,
		       struct counted_thread *thread)
{
	struct values values = begin_thread(log, thread, false);

	for (size_t i = 0; i < events->count; i++) {
		/*
		 * A count that is scaled for multiplexing can fall a little, which must not give a
		 * negative step.
		 */
		uint64_t total = MAX(thread->counts[i].value, thread->reported[i]);

		if (events->items[i].source != EVENT_ABSENT)
			put_value(&values, events->items[i].name, thread->counts[i].known,
				  total - thread->reported[i]);
		thread->reported[i] = total;
	}
	end_values(&values);
}

void urja_log_totals(struct urja_log *log, const struct event_list *events,
		     const struct counted_thread *thread)
{
	struct values values = begin_thread(log, thread, true);

	for (size_t i = 0; i < events->count; i++)
		if (events->items[i].source != EVENT_ABSENT)
			put_value(&values, events->items[i].name, thread->counts[i].known,
				  thread->counts[i].value);
	end_values(&values);
}

/* Turns a name such as "intel-rapl:0-package-0" into "INTEL-RAPL-0-PACKAGE". */
static void respell(char *name)
{
	char *last = strrchr(name, '-');

	if (last && last[1] && !last[1 + strspn(last + 1, "0123456789")])
		*last = '\0';
	for (char *c = name; *c; c++)
		*c = isalnum((unsigned char)*c) ? (char)toupper(*c) : c == name ? '_' : '-';
}

void urja_log_name_domains(struct urja_log *log, const struct energy_meter *meter)
{
	struct urja_domain *named = array_extend(&log->domains, meter->domains.count);

	for (size_t i = 0; named && i < meter->domains.count; i++) {
		energy_name_zone(meter, &meter->domains.items[i], named[i].name);
		respell(named[i].name);
	}
}

void urja_log_energy(struct urja_log *log, const struct energy_meter *meter)
{
	struct values values = { .file = log->is_csv ? &log->energy : &log->counters,
				 .is_csv = log->is_csv };

	snprintf(values.prefix, sizeof(values.prefix),
		 log->is_csv ? "%" PRIu64 ",ENERGY," : "[URJA][%" PRIu64 "][ENERGY]> ",
		 log->time_ms);
	for (size_t i = 0; i < log->domains.count; i++)
		put_value(&values, log->domains.items[i].name, !meter->domains.items[i].gap,
			  meter->domains.items[i].uj);
	end_values(&values);
}
