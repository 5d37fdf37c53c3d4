// SPDX-License-Identifier: MIT

#include <dlfcn.h>
#include <stddef.h>

#include "loader.h"

/* Older C libraries have it only if the program links libdl. */
#pragma weak dlsym

void *perfvar_load_library(const char *name)
{
	/* Naming dlopen() would earn every static program a warning from the linker. */
	void *(*open_library)(const char *name, int flags) = dlsym ? dlsym(RTLD_DEFAULT, "dlopen") :
								     NULL;

	return open_library ? open_library(name, RTLD_NOW) : NULL;
}

void *perfvar_find_symbol(void *library, const char *name)
{
	return library ? dlsym(library, name) : NULL;
}
