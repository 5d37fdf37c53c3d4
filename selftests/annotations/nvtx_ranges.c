// SPDX-License-Identifier: GPL-2.0-or-later
/* A program that marks its work through NVTX, in all the ways that NVTX has. */

#include <errno.h>
#include <sys/wait.h>
#include <unistd.h>

#include "annotations/nvtx_client.h"
#include "programs/scenario.h"

static void push_and_pop(const char *text)
{
	require(nvtx.push_narrow(text) == 0 && nvtx.pop() == 0);
}

static void kinds(void)
{
	void *solver = nvtx_domain.create_narrow("solver"), *io = nvtx_domain.create_wide(L"io");
	void *registered = nvtx_domain.register_narrow(solver, "registered");
	char reused[16];

	errno = EDOM;
	nvtx_domain.register_narrow(solver, "never used");
	for (int i = 0; i < 10; i++) {
		require(nvtx.push_narrow("narrow") == 0);
		require(nvtx.push_wide(L"wide \u00e9\u20ac\U0001d11e") == 1);
		require(nvtx.push(MESSAGE(NARROW, "attributes")) == 2);
		require(nvtx_domain.push(solver, MESSAGE(REGISTERED, registered)) == 0);
		require(nvtx_domain.pop(solver) == 0);
		require(nvtx.pop() == 2 && nvtx_domain.pop(NULL) == 1 && nvtx.pop() == 0);

		nvtx.end(nvtx.start_narrow("started"));
		nvtx.end(nvtx.start_wide(L"started"));
		nvtx.end(nvtx.start(MESSAGE(WIDE, L"started")));
		nvtx_domain.end(io, nvtx_domain.start(io, MESSAGE(NARROW, "started")));
		nvtx_domain.push(io, MESSAGE(REGISTERED, nvtx_domain.register_wide(io, L"read")));
		nvtx_domain.pop(io);

		snprintf(reused, sizeof(reused), "buffer %d", i % 2);
		push_and_pop(reused);
	}
	require(errno == EDOM);
}

/* In each pair, the range that began first also ends first. Each copy has one sleep. */
static void overlapping(void)
{
	void *other = nvtx_domain.create_narrow("other");
	uint64_t first, second;

	nvtx.push_narrow("first");
	nvtx_domain.push(other, MESSAGE(NARROW, "second"));
	nvtx.pop();
	usleep(1000);
	nvtx_domain.pop(other);

	first = nvtx.start_narrow("copy");
	usleep(20000);
	second = nvtx.start_narrow("copy");
	nvtx.end(first);
	usleep(20000);
	nvtx.end(second);

	first = nvtx.start_narrow("copy");
	usleep(20000);
	nvtx.push_narrow("copy");
	nvtx.end(first);
	usleep(20000);
	nvtx.pop();
}

static void *end_range(void *id)
{
	nvtx.end(*(uint64_t *)id);
	return NULL;
}

/* More ranges pass to other threads than a thread can have open, and then a few stay at home. */
static void handed_over(void)
{
	pthread_t thread;
	uint64_t id;

	nvtx.push_narrow("outer");
	for (int i = 0; i < 1100; i++) {
		id = nvtx.start_narrow("request");
		require(!pthread_create(&thread, NULL, end_range, &id));
		pthread_join(thread, NULL);
	}
	for (int i = 0; i < 3; i++)
		nvtx.end(nvtx.start_narrow("request"));
	nvtx.pop();
}

static void *mark_shared_names(void *unused)
{
	char text[16];

	for (int i = 0; i < 1000; i++) {
		snprintf(text, sizeof(text), "shared %d", i % 100);
		push_and_pop(text);
		nvtx.end(nvtx.start_narrow(text));
	}
	return NULL;
}

static void threads(void)
{
	in_threads(8, mark_shared_names);
}

static void forked(void)
{
	nvtx.push_narrow("both");
	if (!fork()) {
		nvtx.pop();
		push_and_pop("child");
		_exit(0);
	}
	wait(NULL);
	nvtx.pop();
}

/* The long names differ only in the part that is left out, and have two bytes in each letter. */
static void odd_names(void)
{
	wchar_t text[601] = { 0 };

	push_and_pop("");
	push_and_pop(NULL);
	nvtx.end(nvtx.start(MESSAGE(NO_MESSAGE, NULL)));
	push_and_pop("not UTF-8 \xff\n");

	wmemset(text, L'\u00e9', 600);
	for (int i = 0; i < 4; i++) {
		text[300] = L'a' + i % 2;
		nvtx.push_wide(text);
		nvtx.pop();
	}
}

static void numbered(void)
{
	char text[32];

	for (int i = 0; i < 20000; i++) {
		nvtx.push_narrow("step");
		snprintf(text, sizeof(text), "step %d", i);
		require(nvtx.push_narrow(text) == 1 && nvtx.pop() == 1);
		nvtx.end(nvtx.start_narrow(text));
		nvtx.pop();
	}
}

static void unbalanced(void)
{
	require(nvtx.pop() < 0);
	nvtx.end(0);
	for (int i = 0; i < 2000; i++)
		nvtx.push_narrow(i ? "deep" : "outermost");
	for (int i = 0; i < 2000; i++)
		nvtx.pop();
	for (int i = 0; i < 300; i++)
		nvtx.start_narrow("never ended");
	push_and_pop("afterwards");
}

int main(int argc, char **argv)
{
	static const struct scenario scenarios[] = {
		{ "kinds", kinds },
		{ "overlapping", overlapping },
		{ "handed-over", handed_over },
		{ "threads", threads },
		{ "forked", forked },
		{ "odd-names", odd_names },
		{ "numbered", numbered },
		{ "unbalanced", unbalanced },
	};

	nvtx_load_tool();
	return run_scenario(scenarios, ARRAY_SIZE(scenarios), argv);
}
