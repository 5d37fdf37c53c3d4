// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * The source of "perfvar run --annotations". It has the command load the adapter, names that as the
 * tool of Kokkos and NVTX, and says so if the program had no marks.
 */

#include <elf.h>
#include <fcntl.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/executable.h"
#include "platform/installation.h"
#include "record/sources/adapters/adapters_source.h"
#include "record/sources/adapters/preload.h"
#include "runtime/adapters/annotations/annotations.h"

static int prepare_annotations(struct source *source, struct error *error)
{
	if (!source->sampler->settings->takes_annotations)
		return 0;
	return preload_add(ANNOTATIONS_LIBRARY, "--annotations", error);
}

/* Searches only the segments that are loaded, since debug information can have gigabytes. */
static bool image_has_string(const char *image, size_t size, const char *string)
{
	const Elf64_Ehdr *header = (const void *)image;
	Elf64_Phdr segment;

	if (size < sizeof(*header) || memcmp(image, ELFMAG, SELFMAG) != 0 ||
	    header->e_phoff > size || header->e_phnum > (size - header->e_phoff) / sizeof(segment))
		return false;

	for (size_t i = 0; i < header->e_phnum; i++) {
		memcpy(&segment, image + header->e_phoff + i * sizeof(segment), sizeof(segment));
		if (segment.p_type == PT_LOAD && segment.p_offset <= size &&
		    segment.p_filesz <= size - segment.p_offset &&
		    memmem(image + segment.p_offset, segment.p_filesz, string, strlen(string) + 1))
			return true;
	}
	return false;
}

/* Kokkos is mostly linked into the program itself. The adapter recognises a shared library. */
static bool has_newer_kokkos(const char *program)
{
	int fd = open(program, O_RDONLY | O_CLOEXEC);
	void *image = MAP_FAILED;
	struct stat status;
	bool is_newer;

	if (fd < 0)
		return false;
	if (!fstat(fd, &status))
		image = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	close(fd);
	if (image == MAP_FAILED)
		return false;
	is_newer = image_has_string(image, status.st_size, KOKKOS_VARIABLE);
	munmap(image, status.st_size);
	return is_newer;
}

static bool names_a_tool(const char *variable)
{
	const char *value = getenv(variable);

	return value && *value;
}

/* The variables of another tool stay as they are. The adapter finds them, and adds the note. */
static bool set_variables(struct command *command, const char *program, const char *library)
{
	if (!names_a_tool(NVTX_VARIABLE) &&
	    !command_set_variable(command, NVTX_VARIABLE "=%s", library))
		return false;
	if (names_a_tool(KOKKOS_VARIABLE) || names_a_tool(KOKKOS_OLD_VARIABLE))
		return true;

	/* If the old variable is there but empty, Kokkos still compares it with the new one. */
	if ((getenv(KOKKOS_OLD_VARIABLE) || !has_newer_kokkos(program)) &&
	    !command_set_variable(command, KOKKOS_OLD_VARIABLE "=%s", library))
		return false;
	return command_set_variable(command, KOKKOS_VARIABLE "=%s", library);
}

static int open_annotations(struct source *source, struct error *error)
{
	struct command *command = &source->sampler->target->command;
	char library[PATH_MAX], program[PATH_MAX];

	if (!source->sampler->settings->takes_annotations)
		return SOURCE_UNUSED;
	/* The variables would make a static program load the adapter and a second C library. */
	if (!executable_find(program, *command->argv) || !executable_takes_preload(program))
		return 0;
	if (installation_find_library(library, ANNOTATIONS_LIBRARY) &&
	    set_variables(command, program, library))
		return 0;
	return error_set(
		error, -ENAMETOOLONG,
		"cannot name %s as the tool of Kokkos and NVTX; fix: install perfvar under a shorter path",
		ANNOTATIONS_LIBRARY);
}

static void finish_annotations(struct source *source, uint64_t end_ns)
{
	struct notes *missing = source->sampler->missing;

	if (source->sampler->settings->is_explaining ||
	    adapters_have_found(source->sampler, ANNOTATIONS_FOUND) ||
	    notes_find_kind(missing, NOTE_PRELOAD) || notes_find(missing, KOKKOS_SUBJECT) ||
	    notes_find(missing, NVTX_SUBJECT))
		return;
	notes_add(
		missing, NOTE_ABSENT, "regions of annotations",
		"no mark of Kokkos, NVTX, LIKWID or PAPI reached perfvar; the program may have none, may be built without them (LIKWID's need -DLIKWID_PERFMON), may link LIKWID or PAPI statically, or may clear its environment; fix: name functions with --function instead");
}

const struct source_ops annotations_source = {
	.prepare = prepare_annotations,
	.open = open_annotations,
	.finish = finish_annotations,
};
