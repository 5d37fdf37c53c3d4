// SPDX-License-Identifier: MIT
/* Looks up MPI's symbols behind this library, or among the caller's own dependencies. */

#include <dlfcn.h>
#include <stddef.h>

#include "runtime/adapters/mpi/symbols.h"

void *mpi_find_next(const char *name, const void *caller)
{
	void *symbol = dlsym(RTLD_NEXT, name), *object;
	Dl_info found;

	if (symbol || !dladdr(caller, &found))
		return symbol;

	/* A plugin, such as a Python module, may have loaded MPI for itself alone. */
	object = dlopen(found.dli_fname, RTLD_LAZY | RTLD_NOLOAD);
	if (!object)
		return NULL;
	symbol = dlsym(object, name);
	dlclose(object);
	return symbol;
}
