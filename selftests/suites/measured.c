// SPDX-License-Identifier: GPL-2.0-or-later
/* A user of TacVar's library. It is valid C and C++. */

#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include <tacvar_measure.h>

static void take_rows(int region, int count, unsigned int nap_us, const char *source)
{
	uint64_t before[TACVAR_MAX_COUNTERS], after[TACVAR_MAX_COUNTERS];
	uint64_t deltas[TACVAR_MAX_COUNTERS], begin, end;

	for (int i = 0; i < count; i++) {
		TACVAR_COUNTER_READ(before);
		TACVAR_TIMER_BEGIN(begin);
		if (nap_us)
			usleep(nap_us);
		TACVAR_TIMER_END(end);
		TACVAR_COUNTER_READ(after);
		TACVAR_COUNTER_DELTAS(deltas, before, after);
		tacvar_csv_write_simple(region, begin, end, TACVAR_TIMER_DELTA_NS(begin, end), 0,
					i == 1, before, after, deltas, source);
	}
}

static void *in_thread(void *unused)
{
	take_rows(3, 5000, 0, NULL);
	return unused;
}

int main(int argc, char **argv)
{
	static const tacvar_context_t context = { "own", "demo", "S", NULL, 2, 0, 1 };
	static const tacvar_region_info_t info = { 1,	 "nap, short", "a.c:main:1-2",
						   NULL, "always",     1 };
	pthread_t thread;

	if (tacvar_is_ready() || tacvar_init(&context) || !tacvar_is_ready())
		return EXIT_FAILURE;
	tacvar_region_info_register(&info, 1);
	if (tacvar_region_info_write() || tacvar_events_reserve(2000) ||
	    !tacvar_events_reserve(SIZE_MAX))
		return EXIT_FAILURE;

	take_rows(1, 3, 20000, "=say \"a,b\"");
	if (!fork()) {
		if (!tacvar_init(&context))
			take_rows(2, 2, 0, NULL);
		tacvar_fini();
		_exit(EXIT_SUCCESS);
	}
	wait(NULL);
	pthread_create(&thread, NULL, in_thread, NULL);
	pthread_join(thread, NULL);

	if (argc > 1 && !strcmp(argv[1], "crash"))
		raise(SIGKILL);
	tacvar_fini();
	return tacvar_is_ready();
}
