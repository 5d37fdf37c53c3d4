// SPDX-License-Identifier: MIT
/* Looks up MPI's symbols among the loaded objects, and identifies its ABI by them. */

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>

#include "runtime/adapters/channel.h"
#include "runtime/adapters/mpi/absent.h"
#include "runtime/adapters/mpi/functions.h"
#include "runtime/adapters/mpi/library.h"

#define STANDARD_COMM_WORLD 0x101
#define MPICH_COMM_WORLD 0x44000000
/* This is the largest MPI_MAX_LIBRARY_VERSION_STRING of the known ABIs. */
#define VERSION_SIZE 8192

#define PLAIN_NAME(name, ...) "MPI_" #name,
#define BOTH_NAMES(name, ...) "MPI_" #name, "MPI_" #name "_c",

static const char *const c_names[] = { MPI_FUNCTIONS(PLAIN_NAME, BOTH_NAMES) };
static _Atomic long world;

static bool are_in_one_object(const void *first, const void *second)
{
	Dl_info one, other;

	return dladdr(first, &one) && dladdr(second, &other) && one.dli_fbase == other.dli_fbase;
}

static bool is_own(const void *address)
{
	return are_in_one_object(address, c_names);
}

void *mpi_library_find(const char *name, const void *caller)
{
	void *symbol = adapter_find_next(name, caller);

	/* The adapter is among what the program itself can see. */
	return is_own(symbol) ? NULL : symbol;
}

struct object_choice {
	size_t to_skip;
	const void *address;
};

static int choose_object(struct dl_phdr_info *object, size_t size, void *data)
{
	struct object_choice *choice = data;

	choice->address = object->dlpi_phdr;
	return !choice->to_skip--;
}

void *mpi_library_search(const char *name, const void *caller)
{
	void *symbol = mpi_library_find(name, caller);

	/* A look-up within dl_iterate_phdr() could deadlock, so each pass only picks one object. */
	for (size_t index = 0; !symbol; index++) {
		struct object_choice choice = { index };

		if (!dl_iterate_phdr(choose_object, &choice))
			break;
		symbol = mpi_library_find(name, choice.address);
	}
	return symbol;
}

bool mpi_library_is_wrapped(const char *name)
{
	void *first = dlsym(RTLD_DEFAULT, name);
	Elf64_Sym *symbol = NULL;
	Dl_info object;

	/* A program that takes a function's address may have a stub for it, which leads here. */
	return is_own(first) || (dladdr1(first, &object, (void **)&symbol, RTLD_DL_SYMENT) &&
				 symbol && symbol->st_shndx == SHN_UNDEF);
}

static bool has_standard_abi(const void *init)
{
	int (*get_version)(int *major, int *minor);
	int major = 0, minor;

	get_version = mpi_library_find("PMPI_Abi_get_version", init);
	/* A library that knows of the standard ABI but has its own gives -1. */
	return get_version && !get_version(&major, &minor) && major > 0;
}

/* Returns whether the library's description of itself starts with @name. */
static bool calls_itself(const char *name, const void *init)
{
	int (*describe)(char *text, int *length);
	char *text = calloc(1, VERSION_SIZE);
	bool is_named;
	int length;

	describe = mpi_library_find("PMPI_Get_library_version", init);
	is_named = text && describe && !describe(text, &length) &&
		   !strncmp(text, name, strlen(name));
	free(text);
	return is_named;
}

/*
 * A library that translates between two ABIs has another MPI behind it, whose constants it would
 * not understand. So a symbol proves an ABI only if it is in the object that takes the calls.
 */
static long find_world(const void *init)
{
	void *barrier = mpi_library_find("PMPI_Barrier", init);
	void *open_mpi = mpi_library_find("ompi_mpi_comm_world", init);

	if (!barrier)
		return 0;
	if (has_standard_abi(init))
		return STANDARD_COMM_WORLD;
	/* The program may have its own copy of this variable, and that is the one in use. */
	if (are_in_one_object(open_mpi, barrier))
		return (long)(dlsym(RTLD_DEFAULT, "ompi_mpi_comm_world") ?: open_mpi);
	/* MPICH's mpi.h defines MPI_DUP_FN as this function, so all that share its ABI have it. */
	if (are_in_one_object(mpi_library_find("MPIR_Dup_fn", init), barrier) ||
	    calls_itself("MPICH", init))
		return MPICH_COMM_WORLD;
	return 0;
}

static void note_unknown_library(const void *init)
{
	Dl_info object = { 0 };

	dladdr(mpi_library_find("PMPI_Barrier", init) ?: init, &object);
	adapter_note(
		"the ranks' clocks",
		"%s is an unknown MPI, with neither the standard ABI nor that of Open MPI or MPICH; its calls are timed, but the ranks' clocks are aligned only by the time of day",
		object.dli_fname ?: "the program's library");
}

void mpi_library_examine(const void *init)
{
	const char *bypassed = NULL;

	world = find_world(init);
	if (!world)
		note_unknown_library(init);

	for (size_t i = 0; i < ARRAY_SIZE(c_names); i++) {
		if (!mpi_library_find(c_names[i], init))
			mpi_absent_hide(c_names[i]);
		else if (!bypassed && !mpi_library_is_wrapped(c_names[i]))
			bypassed = c_names[i];
	}
	mpi_absent_clear_references();
	/* The program must not see the errors of these look-ups. */
	dlerror();
	if (bypassed)
		adapter_note(
			"some calls of MPI",
			"the program has an %s of its own, as a linked profiler does, so waiting there may count as computing; fix: link it without that profiler",
			bypassed);
}

long mpi_library_world(void)
{
	return world;
}
