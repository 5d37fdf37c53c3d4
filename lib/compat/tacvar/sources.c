// SPDX-License-Identifier: MIT
/* Opens the configured timer, and the counters of each thread that reads them. */

#include <errno.h>
#include <pthread.h>
#include <string.h>

#include <perfvar/timers.h>

#include "compat/tacvar/internal.h"
#include "compat/tacvar/messages.h"

double tacvar_ns_per_tick = 1;

/* These are set by the first thread, before the others start to count. */
static struct tacvar_settings chosen;
static int nr_events;
static pthread_key_t closer;

static __thread struct perfvar_counters *counters;
static __thread bool has_failed;

int tacvar_timer_open(const struct tacvar_settings *settings)
{
	const struct perfvar_timer *timer;
	int err = perfvar_timer_open(&timer, settings->timer);

	if (err)
		return tacvar_warn(err, TACVAR_SAYS_NO_TIMER "%s: %s", settings->timer,
				   err == -EAGAIN  ? "call MPI_Init() first" :
				   err == -ELIBACC ? "its library is not found" :
						     strerror(-err));
	tacvar_ns_per_tick = settings->ns_per_tick > 0 ? settings->ns_per_tick : timer->ns_per_tick;
	return 0;
}

/*
 * Appends ":u" to plain names, since TacVar counts only user mode. PAPI does so by default, and its
 * own names take no suffix.
 */
static void in_user_mode(char *out, const char *names, bool is_papi)
{
	while (*names) {
		size_t length = strcspn(names, ",");
		bool is_plain = !memchr(names, ':', length) &&
				!(is_papi && *names >= 'A' && *names <= 'Z');

		out = stpcpy(mempcpy(out, names, length), is_plain ? ":u," : ",");
		names += length + (names[length] != '\0');
	}
}

static const char *explain(int err)
{
	switch (-err) {
	case EINVAL:
		return "an event's " TACVAR_SAYS_UNKNOWN_EVENT
		       "; perfvar run --help lists the names, and PAPI's own need the backend papi_read";
	case ENOENT:
		return "this machine lacks one of these events; see perfvar doctor";
	case EACCES:
	case EPERM:
		return "this user is not allowed to count them; see perfvar doctor";
	case ELIBACC:
		return "PAPI's library is not found";
	default:
		return strerror(-err);
	}
}

static int open_for_thread(void)
{
	char names[TACVAR_VALUE_SIZE + 3 * (TACVAR_MAX_COUNTERS + 1)] = "";
	int result;

	in_user_mode(names, chosen.events, !strcmp(chosen.backend, "papi_read"));
	result = perfvar_counters_open(&counters, names, chosen.backend);
	has_failed = result < 0;
	pthread_setspecific(closer, counters);
	if (has_failed)
		return tacvar_warn(result, TACVAR_SAYS_NO_COUNTERS "%s: %s", chosen.events,
				   explain(result));
	return 0;
}

static void close_at_end(void *unused)
{
	tacvar_counters_close();
}

static void prepare(void)
{
	pthread_key_create(&closer, close_at_end);
}

int tacvar_counters_open(const struct tacvar_settings *settings)
{
	static pthread_once_t once = PTHREAD_ONCE_INIT;
	int count = 1;

	if (!*settings->events)
		return 0;

	pthread_once(&once, prepare);
	for (const char *c = settings->events; *c; c++)
		count += *c == ',';
	if (count > TACVAR_MAX_COUNTERS || strlen(settings->events) >= TACVAR_VALUE_SIZE)
		return -E2BIG;
	if (!nr_events) {
		chosen = *settings;
		nr_events = count;
	}
	return counters ? 0 : open_for_thread();
}

void tacvar_counters_read(uint64_t *values)
{
	struct perfvar_reading readings[TACVAR_MAX_COUNTERS];
	int err = counters ? perfvar_counters_read(counters, readings) : -ESRCH;

	/* A new thread or a forked child has to open its own counters. */
	if (err == -ESRCH && nr_events && !has_failed) {
		tacvar_counters_close();
		err = open_for_thread() ?: perfvar_counters_read(counters, readings);
	}
	for (int i = 0; i < nr_events; i++)
		values[i] = err || perfvar_reading_coverage(readings[i]) == 0 ?
				    TACVAR_UNKNOWN :
				    perfvar_reading_scaled(readings[i]);
}

void tacvar_counters_close(void)
{
	perfvar_counters_close(counters);
	counters = NULL;
}
