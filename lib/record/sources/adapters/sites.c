// SPDX-License-Identifier: GPL-2.0-or-later
/* Keeps the files of the sites open, and reads their symbols and line numbers. */

#include <fcntl.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/text.h"
#include "record/sources/adapters/sites.h"
#ifdef HAVE_SYMBOLS
#include "symbols/function_name.h"
#include "symbols/object_file.h"
#endif

static struct site_file *find_file(struct sites *sites, int fd, const char *path)
{
	struct site_file *added;
	struct stat status;

	if (fstat(fd, &status))
		return NULL;
	array_for_each(file, &sites->files)
		if (file->device == status.st_dev && file->inode == status.st_ino)
			return file;

	added = array_push(&sites->files);
	if (added)
		*added = (struct site_file){ status.st_dev, status.st_ino,
					     fcntl(fd, F_DUPFD_CLOEXEC, 0), strdup(path),
					     json_object() };
	return added;
}

void sites_add(struct sites *sites, const struct adapter_message *message, int fd)
{
	struct site_file *file = find_file(sites, fd, message->text);
	char name[TEXT_ESCAPED_SIZE(sizeof(message->subject))];

	/* A reader escapes the names of regions in the same way. */
	if (file)
		json_put(file->addresses, text_escape(name, message->subject),
			 json_u64(message->address));
}

#ifdef HAVE_SYMBOLS
void sites_init(struct sites *sites)
{
	*sites = (struct sites){ 0 };
	object_file_stay_offline();
}

static json_t *describe_site(const struct object_file *object, uint64_t address, bool has_fortran)
{
	const char *symbol = object_file_function_at(object, address), *source;
	json_t *site = json_object();
	struct function_name name;
	int line;

	if (symbol && function_name_of(&name, symbol, has_fortran)) {
		json_put(site, "function", json_text(name.text));
		free(name.text);
	}
	source = object_file_line_at(object, address, &line);
	if (source) {
		json_put(site, "file", json_text(basename(source)));
		json_put(site, "line", json_integer(line));
	}
	return site;
}

json_t *sites_describe(const struct sites *sites)
{
	json_t *described = json_object(), *address;
	struct object_file object;
	struct error ignored;
	const char *name;
	bool has_fortran;

	array_for_each(file, &sites->files) {
		if (!file->path || object_file_open(&object, file->fd, file->path, &ignored))
			continue;
		has_fortran = object_file_has_fortran(&object);
		json_object_foreach(file->addresses, name, address)
			json_put(described, name,
				 describe_site(&object, json_integer_value(address), has_fortran));
		object_file_close(&object);
	}
	return described;
}
#else
void sites_init(struct sites *sites)
{
	*sites = (struct sites){ 0 };
}

json_t *sites_describe(const struct sites *sites)
{
	return json_object();
}
#endif

void sites_free(struct sites *sites)
{
	array_for_each(file, &sites->files) {
		close(file->fd);
		free(file->path);
		json_decref(file->addresses);
	}
	free(sites->files.items);
	*sites = (struct sites){ 0 };
}
