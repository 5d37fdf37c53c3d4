// SPDX-License-Identifier: GPL-2.0-or-later
/* Regions whose noise and counts are known. */

#include <sys/resource.h>
#include <sys/wait.h>

#include <perfvar.h>

#include "disturb.h"
#include "scenario.h"

static enum perfvar_noise_kind kind_named(const char *name)
{
	enum perfvar_noise_kind kind = 0;

	while (strcmp(noise_names[kind], name) != 0)
		require(++kind < PERFVAR_NR_NOISE_KINDS);
	return kind;
}

static void disturbed_call(const char *name, enum perfvar_noise_kind kind, long amount)
{
	int id = perfvar_region(name);

	perfvar_begin(id);
	disturb(kind, amount);
	perfvar_end(id);
}

static void empty_call(const char *name)
{
	int id = perfvar_region(name);

	perfvar_begin(id);
	perfvar_end(id);
}

/*
 * COUNT [KIND AMOUNT]...: makes COUNT calls of a region named KIND, each with AMOUNT of that noise.
 * The same kind of noise also comes just before each call of the region "quiet".
 */
static void inject(void)
{
	empty_call("first");
	for (int word = 1; words[word]; word += 2) {
		enum perfvar_noise_kind kind = kind_named(words[word]);

		pin_to_cpu(0);
		for (long i = 0; i < number(0); i++) {
			disturb(kind, kind == PERFVAR_NOISE_PAGE_FAULT ? 1 : 100);
			empty_call("quiet");
			disturbed_call(words[word], kind, number(word + 1));
		}
	}
}

/* Faults are 100 in "inner", 300 in "second" and 700 in "outer"; "first" overlaps "second". */
static void nested(void)
{
	int outer = perfvar_region("outer");
	int first = perfvar_region("first"), second = perfvar_region("second");

	disturbed_call("inner", PERFVAR_NOISE_PAGE_FAULT, 50);
	perfvar_begin(outer);
	touch_new_pages(50);
	disturbed_call("inner", PERFVAR_NOISE_PAGE_FAULT, 50);
	perfvar_begin(first);
	touch_new_pages(300);
	perfvar_begin(second);
	touch_new_pages(100);
	perfvar_end(first);
	touch_new_pages(200);
	perfvar_end(second);
	perfvar_end(outer);
}

/*
 * Sleeps until the thread has really blocked. If the host stalls the guest, a short sleep may be
 * over before the thread has left its CPU.
 */
static void block_once(void)
{
	struct rusage before, now;

	getrusage(RUSAGE_THREAD, &before);
	do {
		usleep(100);
		getrusage(RUSAGE_THREAD, &now);
	} while (now.ru_nvcsw == before.ru_nvcsw);
}

/*
 * SLEEPS PAGES_EACH: inside one call, sleeps that often and touches that many pages each time.
 * A page fault may block too, so this prints how often the kernel says that the call has blocked.
 */
static void flood(void)
{
	int id = perfvar_region("flood");
	struct rusage before, after;

	touch_new_pages(1);
	perfvar_begin(id);
	getrusage(RUSAGE_THREAD, &before);
	for (long i = 0; i < number(0); i++) {
		block_once();
		touch_new_pages(number(1));
	}
	getrusage(RUSAGE_THREAD, &after);
	perfvar_end(id);
	printf("%ld\n", after.ru_nvcsw - before.ru_nvcsw);
}

static void *fault_in_call(void *unused)
{
	disturbed_call("thread", PERFVAR_NOISE_PAGE_FAULT, 100);
	return NULL;
}

/* Eight threads and a child fault 100 times each, while the parent's call is open. */
static void family(void)
{
	int id = perfvar_region("parent");

	perfvar_begin(id);
	touch_new_pages(1000);
	in_threads(4, fault_in_call);
	in_threads(4, fault_in_call);
	if (!fork()) {
		disturbed_call("child", PERFVAR_NOISE_PAGE_FAULT, 100);
		perfvar_end(id);
		_exit(0);
	}
	wait(NULL);
	perfvar_end(id);
}

/* COUNT US: makes COUNT busy calls of US that move between two CPUs, and as many empty ones. */
static void wander(void)
{
	int id = perfvar_region("busy");

	for (long i = 0; i < number(0); i++) {
		perfvar_begin(id);
		burn_us(number(1) / 2);
		pin_to_cpu(i % 2);
		burn_us(number(1) / 2);
		perfvar_end(id);
		empty_call("empty");
	}
}

#ifdef __aarch64__
/* COUNT: makes that many calls each of a thousand and a million turns of a two-instruction loop. */
static void loops(void)
{
	int ids[] = { perfvar_region("thousand"), perfvar_region("million") };

	for (long i = 0; i < 2 * number(0); i++) {
		uint64_t turns = i % 2 ? 1000000 : 1000;

		perfvar_begin(ids[i % 2]);
		__asm__ __volatile__("1: subs %0, %0, 1; b.ne 1b" : "+r"(turns) : : "cc");
		perfvar_end(ids[i % 2]);
	}
}
#endif

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "inject", inject }, { "nested", nested }, { "flood", flood },
		{ "family", family }, { "wander", wander },
#ifdef __aarch64__
		{ "loops", loops },
#endif
	};

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
