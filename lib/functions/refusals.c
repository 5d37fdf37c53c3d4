// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the functions that look at their caller or are not called in the usual way. */

#include <fnmatch.h>

#include "base/text.h"
#include "functions/pattern.h"
#include "functions/refusals.h"
#include "symbols/function_name.h"

#ifdef __x86_64__
#define OWN_MACHINE EM_X86_64
#else
#define OWN_MACHINE EM_AARCH64
#endif

/* Leading underscores and a symbol's version are ignored in these lists. */
static const char *const returning_twice[] = { "setjmp",     "sigsetjmp",   "vfork",   "libc_vfork",
					       "getcontext", "swapcontext", "savectx", NULL };
static const char *const looking_at_caller[] = { "dlopen", "dlmopen",	      "dlsym",
						 "dlvsym", "dl_iterate_phdr", NULL };
static const char *const from_kernel[] = { "gettimeofday", "time", NULL };

/* These are globs. */
static const char *const not_called[] = { "_start",
					  "__restore_rt",
					  "__start_context",
					  "__clone*",
					  "clone",
					  "clone3",
					  "mcount",
					  "_mcount",
					  "__fentry__",
					  "__morestack*",
					  "__x86_*thunk*",
					  "__llvm_retpoline*",
					  "OUTLINED_FUNCTION_*",
					  "__*_veneer",
					  NULL };
static const char *const unwinding[] = {
	"_Unwind_*", "unw_*", "uw_*", "__unw_*", "_U*_step", NULL
};

static bool is_listed(const char *const *names, const char *symbol)
{
	symbol += strspn(symbol, "_");
	for (; *names; names++) {
		const char *rest = **names == *symbol ? text_after(symbol, *names) : NULL;

		if (rest && strchr("@", *rest))
			return true;
	}
	return false;
}

static bool matches_any(const char *const *globs, const char *symbol)
{
	for (; *globs; globs++)
		if (!fnmatch(*globs, symbol, 0))
			return true;
	return false;
}

const char *refusal_of_object(const struct object_code *code)
{
	if (code->machine != OWN_MACHINE)
		return "it is for another kind of processor";
	if (code->has_text_relocations)
		return "its object has code that the loader changes; build that with -fPIC";
	if (object_code_has_section(code, ".note.go.buildid") ||
	    object_code_has_section(code, ".gopclntab"))
		return "it is in a Go program, whose runtime would not accept perfvar's frame on its stacks";
	return NULL;
}

const char *refusal_of_symbol(const struct function_symbol *symbol, const char *path)
{
	if (is_listed(returning_twice, symbol->name))
		return "it may return twice";
	if (is_listed(looking_at_caller, symbol->name))
		return "it acts on the address of its caller, which timing would change";
	if (symbol->is_indirect && is_listed(from_kernel, symbol->name))
		return "its code comes from the kernel";
	if (matches_any(not_called, symbol->name) || function_name_is_cold_part(symbol->name))
		return "it is not called like a function";
	if (matches_any(unwinding, symbol->name))
		return "it is part of the unwinder, which perfvar's own frame relies on";
	if (!fnmatch("caml[A-Z]*", symbol->name, 0))
		return "it is OCaml code, whose collector would not accept perfvar's frame on the stack";
	if (text_after(basename(path), "ld-"))
		return "it is part of the loader, which runs before perfvar can";
	if (!symbol->is_global && pattern_is_system_library(path))
		return "it is internal to a system library, and may run with that library's locks held";
	return NULL;
}

bool refusal_needs_real_caller(const char *name)
{
	return is_listed(returning_twice, name) || is_listed(looking_at_caller, name);
}
