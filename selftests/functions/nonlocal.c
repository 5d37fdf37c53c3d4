// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Leaves functions in other ways than by returning from them, and switches between stacks. It
 * aborts if a value that it keeps across such a call has changed.
 */

#include <setjmp.h>
#include <ucontext.h>
#include <unistd.h>

#include "programs/scenario.h"
#include "subject.h"

#define STACK_BYTES (64 << 10)
#define COPIED_BYTES 4096

struct coroutine {
	ucontext_t context;
	/* What the coroutine had on a stack that it shares with others. */
	char copy[COPIED_BYTES];
	long index;
};

static jmp_buf landing;
static ucontext_t scheduler;
static struct coroutine *current;
static long nr_cleanups, nr_finished;

static KEPT long opaque(long value)
{
	return value;
}

static KEPT void leap(void)
{
	longjmp(landing, 1);
}

static KEPT void leap_through(void)
{
	leap();
	stay();
}

/* NOLINTNEXTLINE(misc-no-recursion): the inner call is left, and the outer one returns. */
static KEPT void catch_own(int is_inner)
{
	if (is_inner)
		longjmp(landing, 1);
	burn_us(1000);
	if (!setjmp(landing))
		catch_own(1);
}

static KEPT void jump_once(void)
{
	if (!setjmp(landing))
		leap_through();
}

/* COUNT */
static void jumps(void)
{
	for (long i = 0; i < number(0); i++)
		jump_once();
	for (int i = 0; i < 10; i++)
		catch_own(0);
}

static void count_cleanup(const int *unused)
{
	nr_cleanups++;
}

static KEPT void end_thread(void *is_cancelled)
{
	if (is_cancelled)
		pause();
	pthread_exit(NULL);
}

static KEPT void hold_resource(void *is_cancelled)
{
	__attribute__((cleanup(count_cleanup), unused)) int resource = 0;

	end_thread(is_cancelled);
}

static void *run_thread(void *is_cancelled)
{
	__attribute__((cleanup(count_cleanup), unused)) int resource = 0;

	hold_resource(is_cancelled);
	return NULL;
}

static void cancel(void)
{
	pthread_t thread;

	in_threads(1, run_thread);
	require(!pthread_create(&thread, NULL, run_thread, &nr_cleanups));
	pthread_cancel(thread);
	pthread_join(thread, NULL);
	require(nr_cleanups == 4);
}

static KEPT void leave(void)
{
	exit(EXIT_SUCCESS);
}

static KEPT void suspend(void)
{
	swapcontext(&current->context, &scheduler);
	stay();
}

/* The compiler keeps these values in callee-saved registers, which the wrapper borrows. */
static void run_coroutine(void)
{
	long index = opaque(current->index), a = opaque(index + 1), b = opaque(index + 2);
	long c = opaque(index + 3), d = opaque(index + 4), e = opaque(index + 5);

	suspend();
	require(index == current->index && a + b + c + d + e == 5 * index + 15);
	nr_finished++;
}

static void resume(struct coroutine *coroutine)
{
	current = coroutine;
	swapcontext(&scheduler, &coroutine->context);
}

static void start(struct coroutine *coroutine, long index, char *stack)
{
	getcontext(&coroutine->context);
	coroutine->context.uc_stack = (stack_t){ .ss_sp = stack, .ss_size = STACK_BYTES };
	coroutine->context.uc_link = &scheduler;
	coroutine->index = index;
	makecontext(&coroutine->context, run_coroutine, 0);
	resume(coroutine);
}

/* The first call of suspend() and the second overlap, and each lasts 20 ms. */
static void interleave(void)
{
	static struct coroutine first, second;
	static char stacks[2][STACK_BYTES];

	start(&first, 1, stacks[0]);
	burn_us(20000);
	start(&second, 2, stacks[1]);
	resume(&first);
	burn_us(20000);
	resume(&second);
	require(nr_finished == 2);
}

/* COUNT: all coroutines use one stack, which is copied out and in, so their calls look dead. */
static void share_stack(void)
{
	struct coroutine *all = calloc(number(0), sizeof(*all));
	static char stack[STACK_BYTES];
	char *top = stack + STACK_BYTES - COPIED_BYTES;

	for (int round = 0; round < 2; round++) {
		for (long i = 0; i < number(0); i++) {
			start(&all[i], i, stack);
			memcpy(all[i].copy, top, COPIED_BYTES);
		}
		for (long i = 0; i < number(0); i++) {
			memcpy(top, all[i].copy, COPIED_BYTES);
			resume(&all[i]);
		}
	}
	require(nr_finished == 2 * number(0));
	free(all);
}

static struct coroutine traveller;

static void *start_traveller(void *unused)
{
	static char stack[STACK_BYTES];

	start(&traveller, 7, stack);
	return NULL;
}

static void *call_opaque(void *unused)
{
	return (void *)opaque(0);
}

/* A coroutine starts in a thread that ends, and goes on in another. */
static void travel(void)
{
	in_threads(1, start_traveller);
	in_threads(1, call_opaque);
	resume(&traveller);
	require(nr_finished == 1);
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "jumps", jumps },	      { "cancel", cancel },	      { "leave", leave },
		{ "interleave", interleave }, { "share_stack", share_stack }, { "travel", travel },
	};

	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
