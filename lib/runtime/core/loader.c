// SPDX-License-Identifier: MIT
/* Reaches dlopen() and dlsym() in a way that needs no libdl and works in static programs. */

#include <dlfcn.h>
#include <stddef.h>

#include "loader.h"

/* Older C libraries have dlsym() only if the program links libdl. */
#pragma weak dlsym

void *perfvar_load_library(const char *name)
{
	/* Naming dlopen() would make the linker warn about every static program. */
	void *(*open_library)(const char *name, int flags) = dlsym ? dlsym(RTLD_DEFAULT, "dlopen") :
								     NULL;

	return open_library ? open_library(name, RTLD_NOW) : NULL;
}

void *perfvar_find_symbol(void *library, const char *name)
{
	return library ? dlsym(library, name) : NULL;
}
