// SPDX-License-Identifier: MIT
/*
 * Looks for other tools as each process starts. The recorder cannot do that alone, since a script
 * may choose a tool after the recorder has set the variables.
 *
 * The calls are not passed on to such a tool. Both interfaces keep gaining functions, and the tool
 * would lose those that this library does not know.
 */

#include <dlfcn.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "runtime/adapters/annotations/annotations.h"
#include "runtime/adapters/annotations/other_tools.h"
#include "runtime/adapters/channel.h"

/* This is the start of both --kokkos-tools-libs and --kokkos-tools-library. */
#define KOKKOS_OPTION "--kokkos-tools-lib"
/* This overload of Kokkos::initialize() came in the same release as KOKKOS_VARIABLE. */
#define NEWER_KOKKOS_SYMBOL "_ZN6Kokkos10initializeERKNS_22InitializationSettingsE"

bool other_tool_has_kokkos;

static bool is_only_ours(const char *value)
{
	return value && !strchr(value, ';') && !strcmp(basename(value), ANNOTATIONS_LIBRARY);
}

static void unset_if_ours(const char *variable)
{
	if (is_only_ours(getenv(variable)))
		unsetenv(variable);
}

/* Returns the assignment "@variable=VALUE" if the user has made one, or else null. */
static const char *find_setting(const char *variable)
{
	size_t length = strlen(variable);

	for (char **entry = environ; entry && *entry; entry++)
		if (!strncmp(*entry, variable, length) && (*entry)[length] == '=')
			return is_only_ours(*entry + length + 1) ? NULL : *entry;
	return NULL;
}

static const char *find_option(int argc, char **argv)
{
	for (int i = 1; i < argc; i++)
		if (!strncmp(argv[i], KOKKOS_OPTION, strlen(KOKKOS_OPTION)))
			return argv[i];
	return NULL;
}

static void note_other_tool(const char *subject, const char *setting)
{
	adapter_note(
		subject,
		"%.500s chooses another tool, which perfvar has left in place; only one tool gets these marks, so they were not recorded; fix: run without the other tool",
		setting);
}

static void check_kokkos(int argc, char **argv)
{
	const char *setting = find_option(argc, argv) ?: find_setting(KOKKOS_OLD_VARIABLE);

	setting = setting ?: find_setting(KOKKOS_VARIABLE);
	if (!setting) {
		if (getenv(KOKKOS_VARIABLE) && dlsym(RTLD_DEFAULT, NEWER_KOKKOS_SYMBOL))
			unset_if_ours(KOKKOS_OLD_VARIABLE);
		return;
	}

	/* Kokkos aborts if its settings differ. */
	unset_if_ours(KOKKOS_VARIABLE);
	unset_if_ours(KOKKOS_OLD_VARIABLE);
	/* Kokkos's filter and sampler call the next library of a list, which may be this one. */
	other_tool_has_kokkos = !strstr(setting, ANNOTATIONS_LIBRARY);
	if (other_tool_has_kokkos)
		note_other_tool(KOKKOS_SUBJECT, setting);
}

static void check_nvtx(void)
{
	const char *setting = find_setting(NVTX_VARIABLE);

	/* NVTX looks for this symbol only if the variable is not set. */
	if (!setting && dlsym(RTLD_DEFAULT, "InitializeInjectionNvtx2Preinject")) {
		unset_if_ours(NVTX_VARIABLE);
		setting = "a library with InitializeInjectionNvtx2Preinject";
	}
	if (setting)
		note_other_tool(NVTX_SUBJECT, setting);
}

static __attribute__((constructor)) void check_other_tools(int argc, char **argv)
{
	check_kokkos(argc, argv);
	check_nvtx();
	/* The program must not find the error of a look-up that was not its own. */
	dlerror();
}
