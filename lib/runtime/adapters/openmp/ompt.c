// SPDX-License-Identifier: MIT
/*
 * A tool for OMPT, the interface through which LLVM's and Intel's runtimes report their constructs.
 */

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runfile/openmp_regions.h"
#include "runtime/adapters/openmp/gomp.h"
#include "runtime/adapters/openmp/ompt.h"

/*
 * The runtime keeps a word for the tool with each construct and each task. A construct's word
 * points to its site, and so does that of a thread's implicit task, with these flags added. The
 * words of all that is not recorded are zero.
 */
enum {
	IN_INNER_BARRIER = 1,
	IN_CLOSING_BARRIER = 2,
	RUNS_TASK = 4,
	IN_BARRIER = IN_INNER_BARRIER | IN_CLOSING_BARRIER,
	ALL_FLAGS = IN_BARRIER | RUNS_TASK,
};

static struct call_site *site_of(const uintptr_t *word)
{
	return word ? (struct call_site *)(*word & ~(uintptr_t)ALL_FLAGS) : NULL;
}

static __attribute__((noinline)) struct call_site *add_construct(const char *caller)
{
	struct call_site site = { caller, add_construct };

	construct_init(&site.construct, caller - 1);
	return call_site_add(&site);
}

static void on_parallel_begin(uintptr_t *task, const void *frame, uintptr_t *parallel,
			      unsigned int nr_threads, int flags, const void *caller)
{
	/* These runtimes also run GCC's code, whose constructs the wrappers have timed already. */
	bool is_wrapped = gomp_thread.is_starting;
	struct call_site *site;

	gomp_thread.is_starting = false;
	*parallel = 0;
	if (is_wrapped || !caller || flags & OMPT_PARALLEL_LEAGUE)
		return;

	site = call_site_find(caller, add_construct) ?: add_construct(caller);
	*parallel = (uintptr_t)site;
	perfvar_begin(site->construct.parallel);
}

static void on_parallel_end(uintptr_t *parallel, uintptr_t *task, int flags, const void *caller)
{
	if (site_of(parallel))
		perfvar_end(site_of(parallel)->construct.parallel);
}

/* A worker hears of its end only when it is next needed, so the closing barrier ends its share. */
static void on_implicit_task(int endpoint, uintptr_t *parallel, uintptr_t *task,
			     unsigned int nr_threads, unsigned int index, int flags)
{
	if (endpoint == OMPT_SCOPE_BEGIN) {
		*task = (uintptr_t)site_of(parallel);
		if (site_of(task))
			perfvar_begin(site_of(task)->construct.share);
	} else if (site_of(task) && !(*task & IN_CLOSING_BARRIER)) {
		/* A team of one has no closing barrier. */
		perfvar_end(site_of(task)->construct.share);
	}
}

/*
 * Before OpenMP 5.1, a loop's barrier is of the same kind as the closing one. The latter has the
 * construct's return address in the starting thread, and none in the others.
 */
static bool is_closing(int kind, const struct call_site *site, const void *caller)
{
	return kind == OMPT_BARRIER_CLOSING ||
	       (kind == OMPT_BARRIER_IMPLICIT && (!caller || caller == site->caller));
}

static void on_wait(int kind, int endpoint, uintptr_t *parallel, uintptr_t *task,
		    const void *caller)
{
	struct call_site *site = site_of(task);

	if (!site || *task & IN_CLOSING_BARRIER || kind == OMPT_TASKWAIT ||
	    kind == OMPT_TASKGROUP || kind == OMPT_REDUCTION)
		return;

	if (endpoint != OMPT_SCOPE_BEGIN) {
		perfvar_end(construct_barrier(&site->construct));
		*task &= ~(uintptr_t)IN_INNER_BARRIER;
	} else if (is_closing(kind, site, caller)) {
		perfvar_end(site->construct.share);
		*task |= IN_CLOSING_BARRIER;
	} else {
		*task |= IN_INNER_BARRIER;
		perfvar_begin(construct_barrier(&site->construct));
	}
}

static void on_task_schedule(uintptr_t *prior, int status, uintptr_t *next)
{
	if (next && *next & RUNS_TASK) {
		perfvar_end(construct_task(&site_of(next)->construct));
		*next &= ~(uintptr_t)RUNS_TASK;
	} else if (next && prior && *prior & IN_BARRIER && !(*prior & RUNS_TASK)) {
		*prior |= RUNS_TASK;
		perfvar_begin(construct_task(&site_of(prior)->construct));
	}
}

static int initialize(void *(*look_up)(const char *name), int device, uintptr_t *data)
{
	int (*set)(int event, void *callback) = look_up("ompt_set_callback");

	if (!set || set(OMPT_PARALLEL_BEGIN, on_parallel_begin) != OMPT_SET_ALWAYS ||
	    set(OMPT_PARALLEL_END, on_parallel_end) != OMPT_SET_ALWAYS ||
	    set(OMPT_IMPLICIT_TASK, on_implicit_task) != OMPT_SET_ALWAYS ||
	    set(OMPT_TASK_SCHEDULE, on_task_schedule) != OMPT_SET_ALWAYS ||
	    set(OMPT_SYNC_REGION_WAIT, on_wait) != OMPT_SET_ALWAYS) {
		adapter_note(
			OPENMP_SUBJECT,
			"the OpenMP runtime does not report every barrier and task through OMPT, so its constructs are not recorded; fix: use one that was built with all of OMPT");
		return 0;
	}
	return 1;
}

static void finalize(uintptr_t *data)
{
}

static void note_other_tool(const char *name)
{
	adapter_note(
		OPENMP_SUBJECT,
		"the OpenMP runtime takes only one OMPT tool, and %.200s keeps that place, so only constructs that GCC has compiled are recorded; fix: run without that tool",
		name);
}

/* Offers the place to the tool that @start belongs to, and returns that if it has taken it. */
static struct ompt_tool *offer(typeof(ompt_start_tool) *start, unsigned int version,
			       const char *runtime)
{
	struct ompt_tool *tool = start && start != ompt_start_tool ? start(version, runtime) : NULL;
	Dl_info found;

	if (tool)
		note_other_tool(dladdr(tool->initialize, &found) ? found.dli_fname : "another");
	return tool;
}

static struct ompt_tool *offer_to_libraries(unsigned int version, const char *runtime)
{
	char *list = strdup(getenv("OMP_TOOL_LIBRARIES") ?: ""), *rest = list, *name;
	struct ompt_tool *tool = NULL;

	while (!tool && (name = strsep(&rest, ":"))) {
		void *library = *name ? dlopen(name, RTLD_LAZY) : NULL;

		tool = library ? offer(dlsym(library, "ompt_start_tool"), version, runtime) : NULL;
	}
	free(list);
	return tool;
}

/* The runtime asks this function first, so it has to ask those that the runtime would have. */
struct ompt_tool *ompt_start_tool(unsigned int version, const char *runtime)
{
	static struct ompt_tool own = { initialize, finalize };
	struct ompt_tool *other = offer(dlsym(RTLD_NEXT, "ompt_start_tool"), version, runtime) ?:
					  offer_to_libraries(version, runtime);

	/* LLVM's runtime gives the place to Archer, without which TSan reports false races. */
	if (!other && dlsym(RTLD_DEFAULT, "__tsan_init")) {
		note_other_tool("ThreadSanitizer's");
		return NULL;
	}
	dlerror();
	return other ?: &own;
}

static const void *object_of(const void *address)
{
	Dl_info found;

	return dladdr(address, &found) ? found.dli_fbase : NULL;
}

/*
 * A tool in the program itself, or in an earlier preload, is found before this one is asked. A
 * runtime has a function of the same name, which only passes the question on.
 */
static __attribute__((constructor)) void look_for_earlier_tool(void)
{
	Dl_info first;

	if (dladdr(dlsym(RTLD_DEFAULT, "ompt_start_tool"), &first) &&
	    first.dli_fbase != object_of(initialize) &&
	    first.dli_fbase != object_of(dlsym(RTLD_DEFAULT, "__kmpc_fork_call")))
		note_other_tool(first.dli_fname);
}
