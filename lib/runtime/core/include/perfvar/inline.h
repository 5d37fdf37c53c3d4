/* SPDX-License-Identifier: MIT */
/*
 * The inline paths of <perfvar.h>. Nothing here is for direct use, but all of
 * it is compiled into users' programs and so is permanent ABI.
 */
#ifndef PERFVAR_INLINE_H
#define PERFVAR_INLINE_H

#include <stdint.h>

#include <perfvar/time_page.h>

#define PERFVAR_INLINE_VERSION 1

#define PERFVAR_ALWAYS __attribute__((always_inline))
#define PERFVAR_RARELY(condition) __builtin_expect(!!(condition), 0)
#define PERFVAR_LOAD(field) __atomic_load_n(&(field), __ATOMIC_RELAXED)
#define PERFVAR_ACQUIRE(field) __atomic_load_n(&(field), __ATOMIC_ACQUIRE)
#define PERFVAR_RELEASE(field, value) __atomic_store_n(&(field), value, __ATOMIC_RELEASE)

enum perfvar_mode {
	/* The thread is not set up yet. This is zero, which is what a forked child finds. */
	PERFVAR_MODE_UNSET = 0,
	/* The thread's calls are not recorded. */
	PERFVAR_MODE_OFF = 1,
	/* The inline code writes the rows itself. */
	PERFVAR_MODE_PLAIN = 2,
	/* In this mode, and in any that is added later, the inline code calls the library. */
	PERFVAR_MODE_LIBRARY = 3
};

/* A finished call. The times are in cycles, unless the library has set a flag in @region. */
struct perfvar_row {
	uint64_t begin;
	uint64_t end;
	uint32_t region;
	uint16_t begin_cpu;
	uint16_t end_cpu;
};

/* A call that has begun and not yet ended. */
struct perfvar_call {
	uint64_t begin;
	uint32_t region;
	uint32_t cpu;
};

struct perfvar_call_stack {
	uint64_t depth;
	struct perfvar_call calls[PERFVAR_MAX_DEPTH];
};

/**
 * struct perfvar_thread - where a thread's rows go
 * @mode: enum perfvar_mode. The other fields are read only in the plain mode.
 * @version: PERFVAR_INLINE_VERSION
 * @size: of this structure
 * @nr_regions: ids below this have their names in the ring
 * @stack: the open calls
 * @rows: the part of the ring that is being filled
 * @row_mask: the number of rows in that part, minus one
 * @head: rows written so far; shared with the recorder
 * @limit: @head may grow up to this before the library is called
 * @noise_sequence: changes when the thread is disturbed
 * @noise_seen: the value of @noise_sequence when the library last read it
 * @reserved: zero
 * @cpu: points to the thread's CPU number, where no instruction gives it
 */
struct perfvar_thread {
	uint32_t mode;
	uint32_t version;
	uint32_t size;
	uint32_t nr_regions;
	struct perfvar_call_stack *stack;
	struct perfvar_row *rows;
	uint64_t row_mask;
	uint64_t *head;
	const uint64_t *limit;
	const uint32_t *noise_sequence;
	uint32_t noise_seen;
	uint32_t reserved;
	const uint32_t *cpu;
};

/**
 * struct perfvar_clock - how to turn cycles into this process's time
 * @version: PERFVAR_INLINE_VERSION
 * @size: of this structure
 * @page: the module's page or the library's own
 * @offset_ns: added for the time namespace
 * @checked_at: the cycle count at the library's last check of @page and @offset_ns
 * @checked_for: the number of cycles after which the library has to check again
 * @reserved: room to grow, since programs may hold a copy of this variable
 */
struct perfvar_clock {
	uint32_t version;
	uint32_t size;
	const struct perfvar_time_page *page;
	uint64_t offset_ns;
	uint64_t checked_at;
	uint64_t checked_for;
	uint64_t reserved[3];
};

PERFVAR_API extern struct perfvar_clock perfvar_clock;

/* The pointer is never null. With this TLS model a shared object reads it without a call. */
PERFVAR_API extern __thread struct perfvar_thread *perfvar_this_thread
	__attribute__((tls_model("initial-exec")));

/* Like perfvar_end(), for a caller that has already read the cycle counter and the CPU. */
PERFVAR_API PERFVAR_BOUND_EARLY void perfvar_end_at(int id, uint64_t cycles, uint32_t cpu);

static inline PERFVAR_ALWAYS uint64_t perfvar_page_to_ns(const struct perfvar_time_page *page,
							 uint64_t cycles)
{
	__uint128_t scaled = cycles;

	scaled *= PERFVAR_LOAD(page->mult);
	scaled += PERFVAR_LOAD(page->offset_fraction);
	return PERFVAR_LOAD(page->offset_ns) + (uint64_t)(scaled >> PERFVAR_TIME_SHIFT);
}

#if defined(__x86_64__)
#define PERFVAR_HAS_CYCLES 1

static inline PERFVAR_ALWAYS void perfvar_wait_for_instructions(void)
{
	__asm__ __volatile__("lfence" : : : "memory");
}

static inline PERFVAR_ALWAYS uint64_t perfvar_cycles(void)
{
	uint64_t low, high;

	__asm__ __volatile__("rdtsc" : "=a"(low), "=d"(high));
	return high << 32 | low;
}

/* RDTSCP waits for earlier instructions. Linux keeps the CPU number in its low 12 extra bits. */
static inline PERFVAR_ALWAYS uint64_t perfvar_cycles_and_cpu(const struct perfvar_thread *thread,
							     uint32_t *cpu)
{
	uint64_t low, high;
	uint32_t aux;

	(void)thread;
	__asm__ __volatile__("rdtscp" : "=a"(low), "=d"(high), "=c"(aux) : : "memory");
	*cpu = aux & 0xfff;
	return high << 32 | low;
}

#elif defined(__aarch64__)
#define PERFVAR_HAS_CYCLES 1

static inline PERFVAR_ALWAYS void perfvar_wait_for_instructions(void)
{
	__asm__ __volatile__("isb" : : : "memory");
}

static inline PERFVAR_ALWAYS uint64_t perfvar_cycles(void)
{
	uint64_t cycles;

	__asm__ __volatile__("mrs %0, cntvct_el0" : "=r"(cycles));
	return cycles;
}

static inline PERFVAR_ALWAYS uint64_t perfvar_cycles_and_cpu(const struct perfvar_thread *thread,
							     uint32_t *cpu)
{
	perfvar_wait_for_instructions();
	*cpu = PERFVAR_LOAD(*thread->cpu);
	return perfvar_cycles();
}
#endif

/*
 * Returns whether there is noise that the library has not seen. Call this after reading the clock,
 * so that no noise before that reading is missed.
 */
static inline PERFVAR_ALWAYS int perfvar_was_disturbed(const struct perfvar_thread *thread)
{
	__asm__ __volatile__("" : : : "memory");
	return PERFVAR_LOAD(*thread->noise_sequence) != thread->noise_seen;
}

#ifdef PERFVAR_HAS_CYCLES

/* Stores the time in @ns and returns nonzero, or returns zero if the library has to be called. */
static inline PERFVAR_ALWAYS int perfvar_read_page(uint64_t *ns)
{
	const struct perfvar_time_page *page = PERFVAR_ACQUIRE(perfvar_clock.page);
	uint32_t sequence = PERFVAR_ACQUIRE(page->sequence);
	uint64_t cycles, age;

	if (PERFVAR_RARELY(!(PERFVAR_LOAD(page->flags) & PERFVAR_TIME_VALID)))
		return 0;

	cycles = perfvar_cycles();
	age = cycles - PERFVAR_LOAD(perfvar_clock.checked_at);
	if (PERFVAR_RARELY(age >= PERFVAR_LOAD(perfvar_clock.checked_for)))
		return 0;

	*ns = perfvar_page_to_ns(page, cycles) + PERFVAR_LOAD(perfvar_clock.offset_ns);
	__atomic_thread_fence(__ATOMIC_ACQUIRE);
	/* The sequence is odd during an update. It never falls, so an odd one cannot match. */
	return PERFVAR_LOAD(page->sequence) == (sequence & ~1U);
}

static inline PERFVAR_ALWAYS uint64_t perfvar_now_ns_inline(void)
{
	uint64_t ns;

	if (PERFVAR_RARELY(!perfvar_read_page(&ns)))
		return perfvar_now_ns();
	return ns;
}

static inline PERFVAR_ALWAYS void perfvar_begin_inline(int id)
{
	struct perfvar_thread *thread = perfvar_this_thread;
	struct perfvar_call *call;

	if (thread->mode == PERFVAR_MODE_OFF)
		return;
	if (PERFVAR_RARELY(thread->mode != PERFVAR_MODE_PLAIN) ||
	    PERFVAR_RARELY((uint32_t)id >= thread->nr_regions) ||
	    PERFVAR_RARELY(thread->stack->depth == PERFVAR_MAX_DEPTH)) {
		perfvar_begin(id);
		return;
	}

	call = &thread->stack->calls[thread->stack->depth++];
	call->region = (uint32_t)id;
	call->begin = perfvar_cycles_and_cpu(thread, &call->cpu);
	if (PERFVAR_RARELY(perfvar_was_disturbed(thread))) {
		thread->stack->depth--;
		perfvar_begin(id);
	}
}

static inline PERFVAR_ALWAYS void perfvar_end_inline(int id)
{
	struct perfvar_thread *thread = perfvar_this_thread;
	uint64_t cycles, depth, head;
	struct perfvar_call *call;
	struct perfvar_row *row;
	uint32_t cpu;

	if (thread->mode == PERFVAR_MODE_OFF)
		return;
	if (PERFVAR_RARELY(thread->mode != PERFVAR_MODE_PLAIN)) {
		perfvar_end(id);
		return;
	}

	cycles = perfvar_cycles_and_cpu(thread, &cpu);
	depth = thread->stack->depth;
	head = PERFVAR_LOAD(*thread->head);
	if (PERFVAR_RARELY(!depth || thread->stack->calls[depth - 1].region != (uint32_t)id) ||
	    PERFVAR_RARELY(head >= PERFVAR_ACQUIRE(*thread->limit)) ||
	    PERFVAR_RARELY(perfvar_was_disturbed(thread))) {
		perfvar_end_at(id, cycles, cpu);
		return;
	}

	call = &thread->stack->calls[depth - 1];
	row = &thread->rows[head & thread->row_mask];
	row->begin = call->begin;
	row->end = cycles;
	row->region = (uint32_t)id;
	row->begin_cpu = (uint16_t)call->cpu;
	row->end_cpu = (uint16_t)cpu;
	thread->stack->depth = depth - 1;
	PERFVAR_RELEASE(*thread->head, head + 1);
}

/* As with getc(), put the name in parentheses to call the library's function instead. */
#define perfvar_now_ns() perfvar_now_ns_inline()
#define perfvar_begin(id) perfvar_begin_inline(id)
#define perfvar_end(id) perfvar_end_inline(id)

#endif /* PERFVAR_HAS_CYCLES */

#endif /* PERFVAR_INLINE_H */
