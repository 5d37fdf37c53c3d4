// SPDX-License-Identifier: MIT
/*
 * Tells a caller's runtime by where the loader has bound its other OpenMP calls. A look-up by name
 * would not do, since it finds a copy that has become global after the caller was bound.
 *
 * A constructor may run a construct while dlopen() holds the loader's lock, and the team's other
 * threads would then hang in dlsym() or dladdr(). So the thread that starts a construct looks up
 * all functions of its runtime, and the others need only dl_iterate_phdr().
 */

#include <dlfcn.h>
#include <errno.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "runtime/adapters/openmp/call_sites.h"
#include "runtime/adapters/openmp/gomp_runtime.h"

#define NAME_OF(name) "GOMP_" #name,
/* The loader exits with this when a symbol is missing. */
#define EXIT_NO_SYMBOL 127

static const char *const names[] = { GOMP_FUNCTIONS(NAME_OF) };
static struct gomp_runtime *runtimes;

struct object_search {
	uintptr_t address;
	struct dl_phdr_info found;
};

static int match_address(struct dl_phdr_info *object, size_t size, void *data)
{
	struct object_search *search = data;

	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const Elf64_Phdr *segment = &object->dlpi_phdr[i];

		if (segment->p_type == PT_LOAD &&
		    search->address - object->dlpi_addr - segment->p_vaddr < segment->p_memsz) {
			search->found = *object;
			return 1;
		}
	}
	return 0;
}

/* Returns zeros if no object holds @address. */
static struct dl_phdr_info object_of(const void *address)
{
	struct object_search search = { (uintptr_t)address };

	dl_iterate_phdr(match_address, &search);
	return search.found;
}

static uintptr_t dynamic_value(const struct dl_phdr_info *object, Elf64_Sxword tag)
{
	const Elf64_Dyn *entry = NULL;

	for (size_t i = 0; i < object->dlpi_phnum; i++)
		if (object->dlpi_phdr[i].p_type == PT_DYNAMIC)
			entry = (const void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);
	for (; entry && entry->d_tag != DT_NULL; entry++)
		if (entry->d_tag == tag)
			return entry->d_un.d_val;
	return 0;
}

/* The loader adds the object's base to these addresses only if their section is writable. */
static const void *dynamic_table(const struct dl_phdr_info *object, Elf64_Sxword tag)
{
	uintptr_t value = dynamic_value(object, tag);

	return (const void *)(value && value < object->dlpi_addr ? value + object->dlpi_addr :
								   value);
}

/* A function of a runtime, and the object that has it. */
struct binding {
	const char *name;
	struct dl_phdr_info object;
};

static bool is_runtime_function(const char *name)
{
	return !strncmp(name, "GOMP_", strlen("GOMP_")) ||
	       !strncmp(name, "omp_get_thread_num", strlen("omp_get_thread_num")) ||
	       !strncmp(name, "omp_get_max_threads", strlen("omp_get_max_threads"));
}

/* Searches the relocations that the dynamic entries @table and @size describe. */
static bool find_binding(struct binding *binding, const struct dl_phdr_info *caller,
			 Elf64_Sxword table, Elf64_Sxword size)
{
	const Elf64_Rela *relocations = dynamic_table(caller, table);
	const Elf64_Sym *symbols = dynamic_table(caller, DT_SYMTAB);
	const char *strings = dynamic_table(caller, DT_STRTAB);
	size_t count = relocations && symbols && strings ?
			       dynamic_value(caller, size) / sizeof(*relocations) :
			       0;

	for (size_t i = 0; i < count; i++) {
		const char *name = strings + symbols[ELF64_R_SYM(relocations[i].r_info)].st_name;
		struct dl_phdr_info target;

		if (!is_runtime_function(name))
			continue;
		target = object_of(
			PERFVAR_LOAD(*(void **)(caller->dlpi_addr + relocations[i].r_offset)));
		/* A call that is not yet bound leads to a stub in the caller or in the program. */
		if (target.dlpi_phdr && *target.dlpi_name &&
		    target.dlpi_phdr != caller->dlpi_phdr &&
		    target.dlpi_phdr != object_of(names).dlpi_phdr) {
			*binding = (struct binding){ name, target };
			return true;
		}
	}
	return false;
}

static int match_runtime(struct dl_phdr_info *object, size_t size, void *found)
{
	const char *name = basename(object->dlpi_name);

	if (!strstr(name, "libgomp") && !strstr(name, "libomp.") && !strstr(name, "libiomp"))
		return 0;
	*(struct dl_phdr_info *)found = *object;
	return 1;
}

/* Finds the function as the loader would now. */
static struct binding look_up(const char *name, const void *caller)
{
	struct binding binding = { name, object_of(adapter_find_next(name, caller)) };

	/* A plugin's library may count on the plugin to bring the runtime. */
	if (!binding.object.dlpi_phdr && !dl_iterate_phdr(match_runtime, &binding.object)) {
		fprintf(stderr, "perfvar: the program calls %s, but has loaded no OpenMP runtime\n",
			name);
		_exit(EXIT_NO_SYMBOL);
	}
	return binding;
}

static const struct gomp_runtime *get_runtime(const struct binding *binding)
{
	struct gomp_runtime *runtime = PERFVAR_ACQUIRE(runtimes);
	void *handle;

	for (; runtime; runtime = runtime->next)
		if (runtime->headers == binding->object.dlpi_phdr)
			return runtime;

	/* The handle is never closed, so that the addresses stay good. */
	handle = dlopen(binding->object.dlpi_name, RTLD_LAZY | RTLD_NOLOAD);
	/* Another preloaded library may wrap the global runtime too, and must keep its turn. */
	if (!handle ||
	    object_of(dlsym(RTLD_NEXT, binding->name)).dlpi_phdr == binding->object.dlpi_phdr)
		handle = RTLD_NEXT;

	runtime = openmp_allocate(sizeof(*runtime));
	runtime->headers = binding->object.dlpi_phdr;
	for (size_t i = 0; i < NR_GOMP_FUNCTIONS; i++)
		runtime->functions[i] = dlsym(handle, names[i]);
	/* An older runtime lacks some, and the program must not find that error. */
	dlerror();

	runtime->next = PERFVAR_ACQUIRE(runtimes);
	while (!__atomic_compare_exchange_n(&runtimes, &runtime->next, runtime, true,
					    __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE))
		continue;
	return runtime;
}

const struct gomp_runtime *gomp_runtime_find(const void *address, enum gomp_function function,
					     const struct gomp_runtime *likely)
{
	struct dl_phdr_info caller = object_of(address);
	const struct gomp_runtime *runtime;
	int saved_errno = errno;
	struct binding binding;

	if (!find_binding(&binding, &caller, DT_JMPREL, DT_PLTRELSZ) &&
	    !find_binding(&binding, &caller, DT_RELA, DT_RELASZ)) {
		if (likely)
			return likely;
		binding = look_up(names[function], address);
	}
	runtime = get_runtime(&binding);
	errno = saved_errno;
	return runtime;
}
