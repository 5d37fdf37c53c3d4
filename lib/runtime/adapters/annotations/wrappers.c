// SPDX-License-Identifier: MIT
/*
 * Wraps LIKWID's markers and PAPI's high-level regions, for C and Fortran. Each call is passed on
 * to the library, whose own work stays outside the region, and whose result the program gets.
 */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>

#include "runtime/adapters/annotations/exports.h"
#include "runtime/adapters/annotations/marks.h"

#define CALLER __builtin_return_address(0)

struct wrapped {
	const char *name;
	/* The start of the name of the file that usually holds the function. */
	const char *library;
	void *function;
};

#define WRAPPED(library)          \
	{                         \
		__func__, library \
	}

/*
 * A library's Fortran function calls its C function. Whether that call comes here again depends on
 * how the library was linked, so both are wrapped, and the inner one then makes no region.
 */
static __thread bool is_in_fortran __attribute__((tls_model("initial-exec")));

struct library_search {
	const char *prefix;
	const void *address;
};

static int match_library(struct dl_phdr_info *object, size_t size, void *data)
{
	struct library_search *search = data;

	if (strncmp(basename(object->dlpi_name), search->prefix, strlen(search->prefix)) != 0)
		return 0;
	search->address = object->dlpi_phdr;
	return 1;
}

static __attribute__((noinline)) void *look_up(struct wrapped *wrapped, const void *caller)
{
	void *function = adapter_find_next(wrapped->name, caller);
	struct library_search search = { wrapped->library };
	int saved_errno = errno;
	Dl_info found;

	/* After a tail call from a plugin, @caller is in an object that lacks the library. */
	if (!function && dl_iterate_phdr(match_library, &search))
		function = adapter_find_next(wrapped->name, search.address);
	/* The address is kept, so the library must stay when the plugin is unloaded. */
	if (function && dladdr(function, &found))
		dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD | RTLD_NODELETE);
	dlerror();
	errno = saved_errno;
	PERFVAR_RELEASE(wrapped->function, function);
	return function;
}

/* Returns null in a program that refers to the function weakly, and lacks the library. */
static void *find_wrapped(struct wrapped *wrapped, const void *caller)
{
	return PERFVAR_ACQUIRE(wrapped->function) ?: look_up(wrapped, caller);
}

static int call_c(struct wrapped *wrapped, const char *name, const void *caller)
{
	int (*function)(const char *name);

	function = find_wrapped(wrapped, caller);
	return function ? function(name) : 0;
}

static int c_region(const char *name)
{
	return is_in_fortran ? MARK_NOT_RECORDED : mark_region(mark_find_string(NULL, name));
}

static int begin_c(struct wrapped *wrapped, const char *name, const void *caller)
{
	int region = c_region(name), result = call_c(wrapped, name, caller);

	mark_begin(region);
	return result;
}

static int end_c(struct wrapped *wrapped, const char *name, const void *caller)
{
	mark_end(c_region(name));
	return call_c(wrapped, name, caller);
}

int likwid_markerStartRegion(const char *name)
{
	static struct wrapped wrapped = WRAPPED("liblikwid.");

	return begin_c(&wrapped, name, CALLER);
}

int likwid_markerStopRegion(const char *name)
{
	static struct wrapped wrapped = WRAPPED("liblikwid.");

	return end_c(&wrapped, name, CALLER);
}

int PAPI_hl_region_begin(const char *name)
{
	static struct wrapped wrapped = WRAPPED("libpapi.");

	return begin_c(&wrapped, name, CALLER);
}

int PAPI_hl_region_end(const char *name)
{
	static struct wrapped wrapped = WRAPPED("libpapi.");

	return end_c(&wrapped, name, CALLER);
}

/* A Fortran string is padded with blanks, and some programs end it with a null as for C. */
static int fortran_region(const char *name, int length)
{
	size_t used = length > 0 ? strnlen(name, length) : 0;

	while (used && name[used - 1] == ' ')
		used--;
	return mark_region(mark_find(NULL, used ? name : "", used));
}

static void call_likwid(struct wrapped *wrapped, const char *name, int length, const void *caller)
{
	void (*function)(const char *name, int length);

	function = find_wrapped(wrapped, caller);
	is_in_fortran = true;
	if (function)
		function(name, length);
	is_in_fortran = false;
}

void likwid_markerstartregion_(const char *name, int length)
{
	static struct wrapped wrapped = WRAPPED("liblikwid.");

	call_likwid(&wrapped, name, length, CALLER);
	mark_begin(fortran_region(name, length));
}

void likwid_markerstopregion_(const char *name, int length)
{
	static struct wrapped wrapped = WRAPPED("liblikwid.");

	mark_end(fortran_region(name, length));
	call_likwid(&wrapped, name, length, CALLER);
}

static int call_papi(struct wrapped *wrapped, const char *name, int length, const void *caller)
{
	void (*function)(const char *name, int *result, int length);
	int result = 0;

	function = find_wrapped(wrapped, caller);
	is_in_fortran = true;
	if (function)
		function(name, &result, length);
	is_in_fortran = false;
	return result;
}

void papif_hl_region_begin_(const char *name, int *result, int length)
{
	static struct wrapped wrapped = WRAPPED("libpapi.");

	*result = call_papi(&wrapped, name, length, CALLER);
	mark_begin(fortran_region(name, length));
}

void papif_hl_region_end_(const char *name, int *result, int length)
{
	static struct wrapped wrapped = WRAPPED("libpapi.");

	mark_end(fortran_region(name, length));
	*result = call_papi(&wrapped, name, length, CALLER);
}
