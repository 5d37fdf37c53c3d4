// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads symbols and line numbers through libdw. */

#include <fcntl.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "symbols/object_file.h"

/* Returns whether a file called @link is in one of the places where the object @path may have it. */
static bool has_linked_file(const char *path, const char *link)
{
	static const char *const places[][2] = { { "", "" },
						 { "", "/.debug" },
						 { "/usr/lib/debug", "" } };
	char folder[PATH_MAX], candidate[2 * PATH_MAX];

	if (!realpath(path, folder))
		return false;
	*strrchr(folder, '/') = '\0';
	for (size_t i = 0; i < ARRAY_SIZE(places); i++) {
		snprintf(candidate, sizeof(candidate), "%s%s%s/%s", places[i][0], folder,
			 places[i][1], link);
		if (!access(candidate, R_OK))
			return true;
	}
	return false;
}

/*
 * Whenever libdw's standard search fails, it loads the client of debuginfod with all its libraries.
 * That takes longer than reading a program's symbols, so the search runs only if it can succeed.
 */
static int find_debug_file(Dwfl_Module *module, void **data, const char *name, Dwarf_Addr base,
			   const char *path, const char *link, GElf_Word checksum, char **found)
{
	if (path && link && has_linked_file(path, link))
		return dwfl_standard_find_debuginfo(module, data, name, base, path, link, checksum,
						    found);
	return dwfl_build_id_find_debuginfo(module, data, name, base, path, link, checksum, found);
}

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = find_debug_file,
	.section_address = dwfl_offline_section_address,
};

void object_file_stay_offline(void)
{
	unsetenv("DEBUGINFOD_URLS");
}

int object_file_open(struct object_file *file, int fd, const char *path, struct error *error)
{
	int copy = fcntl(fd, F_DUPFD_CLOEXEC, 0);
	Dwarf_Addr bias;

	*file = (struct object_file){ 0 };
	if (copy < 0)
		return error_set(error, -errno, "cannot read %s: %s", path, strerror(errno));

	file->session = dwfl_begin(&callbacks);
	if (file->session)
		file->module = dwfl_report_elf(file->session, path, path, copy, 0, true);
	if (!file->module) {
		error_set(error, 0, "cannot read %s: %s", path, dwfl_errmsg(-1));
		close(copy);
		object_file_close(file);
		return -ENOEXEC;
	}
	dwfl_report_end(file->session, NULL, NULL);
	file->elf = dwfl_module_getelf(file->module, &bias);
	return 0;
}

void object_file_close(struct object_file *file)
{
	dwfl_end(file->session);
	*file = (struct object_file){ 0 };
}

size_t object_file_nr_symbols(const struct object_file *file)
{
	int count = dwfl_module_getsymtab(file->module);

	return count > 0 ? count : 0;
}

bool object_file_function(const struct object_file *file, size_t index,
			  struct function_symbol *symbol)
{
	GElf_Addr address;
	GElf_Word section;
	GElf_Sym entry;
	const char *name = dwfl_module_getsym_info(file->module, (int)index, &entry, &address,
						   &section, NULL, NULL);
	int type = name ? GELF_ST_TYPE(entry.st_info) : STT_NOTYPE;

	if ((type != STT_FUNC && type != STT_GNU_IFUNC) || section == SHN_UNDEF || !*name)
		return false;
	*symbol = (struct function_symbol){ name, address, entry.st_size,
					    GELF_ST_BIND(entry.st_info) != STB_LOCAL,
					    type == STT_GNU_IFUNC };
	return true;
}

bool object_file_is_stripped(const struct object_file *file)
{
	int nr_local = dwfl_module_getsymtab_first_global(file->module);
	struct function_symbol symbol;

	for (int i = 0; i < nr_local; i++)
		if (object_file_function(file, i, &symbol))
			return false;
	return true;
}

bool object_file_may_have_word(const struct object_file *file, const char *word)
{
	Elf_Scn *section = NULL;
	GElf_Addr address;
	GElf_Shdr header;
	GElf_Sym entry;
	Elf *elf;

	/* An object with local functions may keep their names in a second, compressed table. */
	if (!object_file_is_stripped(file) ||
	    !dwfl_module_getsym_info(file->module, 0, &entry, &address, NULL, &elf, NULL) ||
	    !elf_nextscn(elf, NULL))
		return true;
	while ((section = elf_nextscn(elf, section))) {
		const Elf_Data *data;

		if (!gelf_getshdr(section, &header) || header.sh_type != SHT_STRTAB)
			continue;
		data = elf_getdata(section, NULL);
		if (data && data->d_buf && memmem(data->d_buf, data->d_size, word, strlen(word)))
			return true;
	}
	return false;
}

bool object_file_has_fortran(const struct object_file *file)
{
	static const char *const runtimes[] = { "_gfortran_", "for_write_", "for_set_reentrancy",
						"_FortranA", "f90io_" };
	size_t count = object_file_nr_symbols(file);
	GElf_Addr address;
	GElf_Sym entry;

	for (size_t i = 0; i < count; i++) {
		const char *name = dwfl_module_getsym_info(file->module, (int)i, &entry, &address,
							   NULL, NULL, NULL);

		if (!name || !strncmp(name, "_Z", 2))
			continue;
		for (size_t j = 0; j < ARRAY_SIZE(runtimes); j++)
			if (text_after(name, runtimes[j]))
				return true;
	}
	return false;
}

const char *object_file_function_at(const struct object_file *file, uint64_t address)
{
	GElf_Off offset;
	GElf_Sym entry;
	const char *name = dwfl_module_addrinfo(file->module, address, &offset, &entry, NULL, NULL,
						NULL);

	/* libdw also offers an earlier symbol that has no size, which is only a guess. */
	return name && offset < entry.st_size ? name : NULL;
}

const char *object_file_line_at(const struct object_file *file, uint64_t address, int *line)
{
	Dwarf_Die *unit = NULL;
	Dwarf_Addr bias;

	/* Clang leaves out the index of addresses on which dwfl_module_getsrc() relies. */
	while ((unit = dwfl_module_nextcu(file->module, unit, &bias))) {
		Dwarf_Line *found = dwarf_haspc(unit, address - bias) > 0 ?
					    dwarf_getsrc_die(unit, address - bias) :
					    NULL;

		if (found && !dwarf_lineno(found, line) && *line)
			return dwarf_linesrc(found, NULL, NULL);
	}
	return NULL;
}
