// SPDX-License-Identifier: MIT
/* Edits the adapter's table of symbols, and the references that the loader has filled from it. */

#include <dlfcn.h>
#include <link.h>
#include <stdbool.h>
#include <sys/mman.h>
#include <unistd.h>

#include "base/macros.h"
#include "runtime/adapters/mpi/absent.h"
#include "runtime/adapters/mpi/functions.h"

/* A function with a buffer has a second form, for large counts. */
#define ONE_SLOT(...) 0,
#define TWO_SLOTS(...) 0, 0,

static uintptr_t hidden[] = { MPI_FUNCTIONS(ONE_SLOT, TWO_SLOTS) };
static size_t nr_hidden;

/* Returns the protection of the page at @page in @object, or PROT_NONE if it is not in there. */
static int protection_of(const struct dl_phdr_info *object, uintptr_t page)
{
	uintptr_t page_mask = -(uintptr_t)getpagesize();
	int protection = PROT_NONE;

	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Phdr) *segment = &object->dlpi_phdr[i];
		uintptr_t start = object->dlpi_addr + segment->p_vaddr;
		uintptr_t end = start + segment->p_memsz;

		if (page < (start & page_mask) || page >= end)
			continue;
		/* The loader protects only the whole pages of this segment. */
		if (segment->p_type == PT_GNU_RELRO && page < (end & page_mask))
			return PROT_READ;
		if (segment->p_type == PT_LOAD)
			protection = PROT_READ | (segment->p_flags & PF_W ? PROT_WRITE : 0) |
				     (segment->p_flags & PF_X ? PROT_EXEC : 0);
	}
	return protection;
}

/* Zeroes the address at @word, and returns nonzero, if that lies in @object. */
static int clear_word(struct dl_phdr_info *object, size_t size, void *word)
{
	uintptr_t page = (uintptr_t)word & -(uintptr_t)getpagesize();
	int protection = protection_of(object, page);

	if (protection != PROT_NONE && !mprotect((void *)page, 1, protection | PROT_WRITE)) {
		*(ElfW(Addr) *)word = 0;
		mprotect((void *)page, 1, protection);
	}
	return protection;
}

void mpi_absent_hide(const char *name)
{
	void *wrapper = dlsym(RTLD_DEFAULT, name);
	Elf64_Sym *symbol = NULL;
	Dl_info object, own;

	if (!dladdr1(wrapper, &object, (void **)&symbol, RTLD_DL_SYMENT) || !symbol ||
	    !dladdr(hidden, &own) || object.dli_fbase != own.dli_fbase)
		return;

	/* The loader passes over a symbol that has no value. */
	dl_iterate_phdr(clear_word, &symbol->st_value);
	if (nr_hidden < ARRAY_SIZE(hidden))
		hidden[nr_hidden++] = (uintptr_t)wrapper;
}

static bool is_hidden(uintptr_t address)
{
	for (size_t i = 0; i < nr_hidden; i++)
		if (hidden[i] == address)
			return true;
	return false;
}

/* Returns the value of @tag in the dynamic section of @object, or zero. */
static uintptr_t dynamic_value(const struct dl_phdr_info *object, long tag)
{
	for (size_t i = 0; i < object->dlpi_phnum; i++) {
		const ElfW(Dyn) *entry = (void *)(object->dlpi_addr + object->dlpi_phdr[i].p_vaddr);

		for (; object->dlpi_phdr[i].p_type == PT_DYNAMIC && entry->d_tag != DT_NULL;
		     entry++)
			if (entry->d_tag == tag)
				return entry->d_un.d_val;
	}
	return 0;
}

/* The loader relocates the addresses in a dynamic section only if that is writable. */
static const void *dynamic_table(const struct dl_phdr_info *object, long tag)
{
	uintptr_t address = dynamic_value(object, tag);

	return (void *)(address && address < object->dlpi_addr ? object->dlpi_addr + address :
								 address);
}

static int clear_references(struct dl_phdr_info *object, size_t size, void *data)
{
	const ElfW(Rela) *relocations = dynamic_table(object, DT_RELA);
	const ElfW(Sym) *symbols = dynamic_table(object, DT_SYMTAB);
	size_t count = dynamic_value(object, DT_RELASZ) / sizeof(*relocations);

	/* The first DT_RELACOUNT relocations have no symbol. */
	for (size_t i = dynamic_value(object, DT_RELACOUNT); relocations && symbols && i < count;
	     i++) {
		const ElfW(Sym) *symbol = &symbols[ELF64_R_SYM(relocations[i].r_info)];
		uintptr_t *word = (void *)(object->dlpi_addr + relocations[i].r_offset);

		if (ELF64_ST_BIND(symbol->st_info) == STB_WEAK && symbol->st_shndx == SHN_UNDEF &&
		    is_hidden(*word))
			clear_word(object, size, word);
	}
	return 0;
}

void mpi_absent_clear_references(void)
{
	if (nr_hidden)
		dl_iterate_phdr(clear_references, NULL);
}
