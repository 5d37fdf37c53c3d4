// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads symbols and line numbers through libdw. */

#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "symbols/object_file.h"

static const Dwfl_Callbacks callbacks = {
	.find_debuginfo = dwfl_standard_find_debuginfo,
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

		for (size_t j = 0; name && j < ARRAY_SIZE(runtimes); j++)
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
