// SPDX-License-Identifier: MIT
/* Collects the descriptions of regions, and writes region_info.csv. Only one thread may do so. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "compat/tacvar/internal.h"

/* The CSV text of the registered regions: one line for each, from its region_id column on. */
static char *lines;
static size_t lines_size;
static FILE *lines_stream;

static void print_text(FILE *out, const char *text)
{
	tacvar_print_cell(out, text ?: "", text ? strlen(text) : 0);
}

void tacvar_region_info_clear(void)
{
	if (lines_stream)
		fclose(lines_stream);
	free(lines);
	lines = NULL;
	lines_stream = NULL;
}

void tacvar_region_info_register(const tacvar_region_info_t *regions, size_t count)
{
	lines_stream = lines_stream ?: open_memstream(&lines, &lines_size);
	for (size_t i = 0; lines_stream && regions && i < count; i++) {
		fprintf(lines_stream, ",%d", regions[i].region_id);
		print_text(lines_stream, regions[i].region_name);
		print_text(lines_stream, regions[i].source_locations);
		print_text(lines_stream, regions[i].description);
		print_text(lines_stream, regions[i].active_when);
		fprintf(lines_stream, ",%d\n", regions[i].recorded_by_tacvar);
		fflush(lines_stream);
	}
}

static int print_all(FILE *out, const struct tacvar_journal_header *identity)
{
	char *names = NULL;
	size_t size;
	FILE *names_stream = open_memstream(&names, &size);

	if (!names_stream)
		return -ENOMEM;
	print_text(names_stream, identity->suite);
	print_text(names_stream, identity->benchmark);
	print_text(names_stream, identity->klass);
	print_text(names_stream, identity->test_tag);
	fclose(names_stream);

	fputs("suite,benchmark,class,test_tag,region_id,region_name,source_locations,description,active_when,recorded_by_tacvar\n",
	      out);
	for (const char *line = lines ?: "", *end; (end = strchr(line, '\n')); line = end + 1)
		fprintf(out, "%s%.*s\n", names + 1, (int)(end - line), line);
	free(names);
	return 0;
}

int tacvar_region_info_write(void)
{
	const struct tacvar_journal_header *identity = tacvar_identity();
	char path[PATH_MAX + sizeof("/region_info.csv")];
	FILE *out;
	int err;

	if (!identity)
		return -EINVAL;

	snprintf(path, sizeof(path), "%s/region_info.csv", tacvar_data_dir());
	out = fopen(path, "wxe");
	if (!out)
		return errno == EEXIST ? 0 : -errno;

	err = print_all(out, identity);
	if (fclose(out) && !err)
		err = -errno;
	if (err)
		unlink(path);
	return err;
}
