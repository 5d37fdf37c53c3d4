// SPDX-License-Identifier: MIT
/*
 * The clock behind perfvar_now_ns(). Cycles are converted with the module's time page if there is
 * one, or else with a line that clock_fit.c fits. If the kernel does not trust the cycle counter,
 * the system clock is used.
 *
 * The inline read calls this file about once a second, when its conversion expires. The conversion
 * is then compared with the system clock, which takes no system call. Files are read only when the
 * two disagree.
 */

#include <errno.h>
#include <pthread.h>

#include "clock.h"
#include "clock_fit.h"
#include "device.h"
#include "process_safety.h"
#include "system_clock.h"

static struct perfvar_time_page own_page = {
	.version = PERFVAR_TIME_PAGE_VERSION,
	.size = sizeof(own_page),
};

struct perfvar_clock perfvar_clock = {
	.version = PERFVAR_INLINE_VERSION,
	.size = sizeof(perfvar_clock),
	.page = &own_page,
};

#ifdef PERFVAR_HAS_CYCLES

#define CHECK_PERIOD_NS PERFVAR_NS_PER_S
#define SAMPLE_TRIES 5
#define RATE_BASELINE_NS 2000000
/* If reading the system clock gets this much slower, the kernel may have changed its source. */
#define SLOWDOWN_FACTOR 4

enum source {
	SOURCE_UNSET,
	SOURCE_MODULE,
	SOURCE_CALIBRATED,
	SOURCE_SYSTEM
};

static enum source source;
static int module_error;
static struct perfvar_clock_fit clock_fit;
/* Set while a thread checks the clock. Other threads use the system clock rather than wait. */
static bool checking;

static uint64_t ordered_cycles(void)
{
	uint64_t cycles;

	perfvar_wait_for_instructions();
	cycles = perfvar_cycles();
	perfvar_wait_for_instructions();
	return cycles;
}

/* Reads both clocks a few times, and keeps the quickest try as the least likely to be disturbed. */
static struct perfvar_clock_sample take_sample(void)
{
	struct perfvar_clock_sample best = { .width = UINT64_MAX };

	for (int i = 0; i < SAMPLE_TRIES; i++) {
		uint64_t before = ordered_cycles();
		uint64_t ns = perfvar_system_ns();
		/* Add one, since a slow counter may not have moved at all. */
		uint64_t width = ordered_cycles() - before + 1;

		if (width < best.width)
			best = (struct perfvar_clock_sample){ before + width / 2, ns, width };
	}
	return best;
}

/* Returns false if the page was being updated, in which case the copy is not consistent. */
static bool copy_page(struct perfvar_time_page *copy)
{
	const struct perfvar_time_page *page = PERFVAR_ACQUIRE(perfvar_clock.page);
	uint32_t sequence = PERFVAR_ACQUIRE(page->sequence);

	copy->flags = PERFVAR_ACQUIRE(page->flags);
	copy->mult = PERFVAR_ACQUIRE(page->mult);
	copy->offset_ns = PERFVAR_ACQUIRE(page->offset_ns);
	copy->offset_fraction = PERFVAR_ACQUIRE(page->offset_fraction);
	return PERFVAR_LOAD(page->sequence) == (sequence & ~1U);
}

static void mark_checked(uint64_t at, uint64_t for_cycles, uint64_t mult)
{
	uint64_t period = (CHECK_PERIOD_NS << PERFVAR_TIME_SHIFT) / (mult ?: 1);

	PERFVAR_RELEASE(perfvar_clock.checked_at, at);
	PERFVAR_RELEASE(perfvar_clock.checked_for, for_cycles < period ? for_cycles : period);
}

static void publish_own_line(const struct perfvar_time_page *line)
{
	/* The sequence is odd already if another thread was in this function during a fork. */
	uint32_t sequence = own_page.sequence | 1;
	uint64_t baseline = clock_fit.latest.cycles - clock_fit.origin.cycles;

	PERFVAR_RELEASE(own_page.sequence, sequence);
	PERFVAR_RELEASE(own_page.flags, line->flags);
	PERFVAR_RELEASE(own_page.mult, line->mult);
	PERFVAR_RELEASE(own_page.offset_ns, line->offset_ns);
	mark_checked(clock_fit.latest.cycles, baseline, line->mult);
	PERFVAR_RELEASE(own_page.sequence, sequence + 1);
}

/*
 * Waits until the new @line has passed the last time that the old one gave. The old line may be a
 * few nanoseconds ahead, and time must not go back. Raising the new line to meet the old would let
 * such errors add up.
 */
static void wait_to_overtake(const struct perfvar_time_page *line, uint64_t now)
{
	uint64_t expiry = perfvar_clock.checked_at + perfvar_clock.checked_for;
	uint64_t last_ns = perfvar_page_to_ns(&own_page, now < expiry ? now : expiry);

	while ((own_page.flags & PERFVAR_TIME_VALID) &&
	       perfvar_page_to_ns(line, ordered_cycles()) < last_ns)
		;
}

static void check_fit(void)
{
	struct perfvar_time_page line = { 0 };
	struct perfvar_clock_sample sample;
	enum perfvar_fit_result result;

	if (perfvar_system_ns() - clock_fit.origin.ns < PERFVAR_MIN_BASELINE_NS)
		return;

	sample = take_sample();
	result = perfvar_clock_fit_add(&clock_fit, sample, &line);
	if (result == PERFVAR_FIT_GOOD)
		wait_to_overtake(&line, sample.cycles);

	if ((result == PERFVAR_FIT_BROKEN ||
	     sample.width > SLOWDOWN_FACTOR * clock_fit.origin.width) &&
	    !perfvar_kernel_trusts_cycles()) {
		PERFVAR_RELEASE(source, SOURCE_SYSTEM);
		line.flags = 0;
	}
	publish_own_line(&line);
}

static bool offset_fits(const struct perfvar_time_page *line, struct perfvar_clock_sample sample,
			uint64_t offset_ns)
{
	uint64_t earliest = perfvar_page_to_ns(line, sample.cycles - sample.width);
	uint64_t latest = perfvar_page_to_ns(line, sample.cycles + sample.width);

	return sample.ns - offset_ns - earliest <= latest - earliest;
}

/* The module's page knows no time namespaces, so find what this process has to add. */
static void check_namespace_offset(void)
{
	uint64_t offset_ns = perfvar_clock.offset_ns;
	struct perfvar_time_page line, line_after;
	struct perfvar_clock_sample sample;

	if (!copy_page(&line) || !(line.flags & PERFVAR_TIME_VALID))
		return;
	sample = take_sample();
	if (!copy_page(&line_after) || line_after.offset_ns != line.offset_ns)
		return;

	if (!offset_fits(&line, sample, offset_ns))
		offset_ns = perfvar_namespace_offset_ns();
	/* Measure the offset if /proc is absent, or describes future children after unshare(). */
	if (!offset_fits(&line, sample, offset_ns))
		offset_ns = sample.ns - perfvar_page_to_ns(&line, sample.cycles);

	PERFVAR_RELEASE(perfvar_clock.offset_ns, offset_ns);
	mark_checked(sample.cycles, UINT64_MAX, line.mult);
}

static int map_module_page(void)
{
	struct perfvar_caller_state caller = perfvar_save_caller_state();
	const void *page;
	int err = perfvar_device_open_and_map(PERFVAR_MMAP_TIME_PAGE, 0, NULL, &page);

	if (!err)
		PERFVAR_RELEASE(perfvar_clock.page, page);
	perfvar_restore_caller_state(caller);
	return err;
}

static enum source choose_source(void)
{
	module_error = map_module_page();
	if (!module_error)
		return SOURCE_MODULE;
	return perfvar_kernel_trusts_cycles() ? SOURCE_CALIBRATED : SOURCE_SYSTEM;
}

static bool cycles_are_distrusted(void)
{
	switch (PERFVAR_ACQUIRE(source)) {
	case SOURCE_SYSTEM:
		return true;
	case SOURCE_MODULE:
		return !(PERFVAR_LOAD(perfvar_clock.page->flags) & PERFVAR_TIME_VALID);
	default:
		return false;
	}
}

static void check_clock(void)
{
	if (cycles_are_distrusted() || __atomic_test_and_set(&checking, __ATOMIC_ACQUIRE))
		return;

	if (source == SOURCE_UNSET)
		PERFVAR_RELEASE(source, choose_source());
	if (source == SOURCE_MODULE)
		check_namespace_offset();
	else if (source == SOURCE_CALIBRATED)
		check_fit();
	__atomic_clear(&checking, __ATOMIC_RELEASE);
}

/* A child may start in another time namespace, or be forked while a thread checks the clock. */
static void recheck_in_child(void)
{
	perfvar_clock.checked_for = 0;
	checking = false;
}

static __attribute__((constructor)) void watch_forks(void)
{
	pthread_atfork(NULL, NULL, recheck_in_child);
}

uint64_t(perfvar_now_ns)(void)
{
	uint64_t ns;

	if (perfvar_read_page(&ns))
		return ns;
	check_clock();
	return perfvar_read_page(&ns) ? ns : perfvar_system_ns();
}

bool perfvar_clock_line(struct perfvar_time_page *line)
{
	struct perfvar_time_page copy;
	uint64_t ns;

	/* Without the module, this loop waits until the first fit has a long enough baseline. */
	while (!perfvar_read_page(&ns) || !copy_page(&copy) || !(copy.flags & PERFVAR_TIME_VALID)) {
		if (cycles_are_distrusted())
			return false;
		check_clock();
	}
	copy.offset_ns += PERFVAR_LOAD(perfvar_clock.offset_ns);
	*line = copy;
	return true;
}

const char *perfvar_clock_name(void)
{
	struct perfvar_time_page line;

	if (!perfvar_clock_line(&line))
		return "clock_gettime";
	return module_error ? "calibrated" : "module";
}

int perfvar_clock_module_error(void)
{
	perfvar_now_ns();
	return module_error;
}

double perfvar_clock_measure_cycle(void)
{
	static uint64_t known_mult;
	uint64_t mult = PERFVAR_LOAD(known_mult);
	struct perfvar_clock_sample first, last;

	if (!mult) {
		first = take_sample();
		do
			last = take_sample();
		while (last.ns - first.ns < RATE_BASELINE_NS || last.cycles <= first.cycles);
		mult = ((__uint128_t)(last.ns - first.ns) << PERFVAR_TIME_SHIFT) /
		       (last.cycles - first.cycles);
		PERFVAR_RELEASE(known_mult, mult);
	}
	return (double)mult / (double)(1ULL << PERFVAR_TIME_SHIFT);
}

#else /* !PERFVAR_HAS_CYCLES */

uint64_t perfvar_now_ns(void)
{
	return perfvar_system_ns();
}

bool perfvar_clock_line(struct perfvar_time_page *line)
{
	return false;
}

const char *perfvar_clock_name(void)
{
	return "clock_gettime";
}

int perfvar_clock_module_error(void)
{
	return -EOPNOTSUPP;
}

#endif /* PERFVAR_HAS_CYCLES */
