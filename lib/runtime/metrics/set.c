// SPDX-License-Identifier: MIT
/* Expands presets and wildcards into metrics, names them, and groups them by file. */

#include <errno.h>
#include <glob.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "runtime/metrics/presets.h"
#include "runtime/metrics/set.h"

#define WILDCARDS "*?["

static void name_after_place(FILE *out, const struct metric_spec *spec, const char *path)
{
	int key_length = (int)spec->key_length;

	while (key_length && strchr(": \t=", spec->key[key_length - 1]))
		key_length--;

	fputs(basename(path), out);
	if (spec->type->size) {
		fprintf(out, ".b%" PRIu64, spec->offset);
		return;
	}
	if (*spec->key)
		fprintf(out, ".%.*s", key_length, spec->key);
	if (!*spec->key || spec->row)
		fprintf(out, ".r%" PRIu64, spec->row);
	if (!*spec->key || spec->has_column)
		fprintf(out, ".c%" PRIu64, spec->column);
}

/* Appends the parts of @path that match wildcards of @pattern, as in "[hwmon0/temp1_input]". */
static void name_after_match(FILE *out, const char *pattern, const char *path)
{
	char opening = '[';

	while (*pattern && *path) {
		size_t pattern_length, length;

		pattern += strspn(pattern, "/");
		path += strspn(path, "/");
		pattern_length = strcspn(pattern, "/");
		length = strcspn(path, "/");
		if (strcspn(pattern, WILDCARDS) < pattern_length) {
			fprintf(out, "%c%.*s", opening, (int)length, path);
			opening = '/';
		}
		pattern += pattern_length;
		path += length;
	}
	fputc(']', out);
}

static char *make_name(const struct metric_spec *spec, const char *path)
{
	char *name = NULL;
	size_t size;
	FILE *out = open_memstream(&name, &size);

	if (!out)
		return NULL;

	if (*spec->name)
		fputs(spec->name, out);
	else
		name_after_place(out, spec, path);
	if (strcmp(spec->path, path) != 0)
		name_after_match(out, spec->path, path);
	fclose(out);
	return name;
}

static struct metric_file *get_file(struct metric_set *set, const char *path)
{
	struct metric_file *added;

	array_for_each(file, &set->files)
		if (!strcmp(file->path, path))
			return file;

	added = array_push(&set->files);
	if (added)
		*added = (struct metric_file){ .path = path, .fd = -1 };
	return added;
}

static void free_metric(struct metric *metric)
{
	free(metric->spec.strings);
	free(metric->name);
	free(metric->path);
	free(metric);
}

static int add_metric(struct metric_set *set, const char *text, const char *path,
		      struct metric_fault *fault)
{
	struct metric *metric, **slot;
	struct metric_file *file;

	if (set->metrics.count == METRIC_SET_MAX) {
		fault->length = 0;
		return error_set(&fault->why, -E2BIG, "too many metrics; the limit is %d",
				 METRIC_SET_MAX);
	}

	metric = calloc(1, sizeof(*metric));
	if (!metric)
		return -ENOMEM;
	metric->is_active = true;
	metric->path = strdup(path);
	if (!metric_spec_parse(&metric->spec, text, fault))
		metric->name = make_name(&metric->spec, path);

	slot = metric->name && metric->path ? array_push(&set->metrics) : NULL;
	if (!slot) {
		free_metric(metric);
		return -ENOMEM;
	}
	*slot = metric;

	file = get_file(set, metric->path);
	slot = file ? array_push(&file->metrics) : NULL;
	if (!slot)
		return -ENOMEM;
	*slot = metric;
	return 0;
}

static int compare_paths(const void *a, const void *b)
{
	return strverscmp(*(char *const *)a, *(char *const *)b);
}

static int add_matches(struct metric_set *set, const char *text, const struct metric_spec *spec,
		       struct metric_fault *fault)
{
	glob_t matches;
	int err = 0;

	if (glob(spec->path, GLOB_NOSORT, NULL, &matches)) {
		fault->start = spec->path - spec->strings;
		fault->length = strlen(spec->path);
		return error_set(&fault->why, -ENOENT, "no file matches");
	}

	qsort(matches.gl_pathv, matches.gl_pathc, sizeof(*matches.gl_pathv), compare_paths);
	for (size_t i = 0; !err && i < matches.gl_pathc; i++)
		err = add_metric(set, text, matches.gl_pathv[i], fault);
	globfree(&matches);
	return err;
}

static int add_spec(struct metric_set *set, const char *text, struct metric_fault *fault)
{
	struct metric_spec spec;
	int err = metric_spec_parse(&spec, text, fault);

	if (err)
		return err;

	/* A file may really have a wildcard character in its name. */
	if (strpbrk(spec.path, WILDCARDS) && access(spec.path, F_OK))
		err = add_matches(set, text, &spec, fault);
	else
		err = add_metric(set, text, spec.path, fault);
	free(spec.strings);
	return err == -ENOMEM ? error_no_memory(&fault->why) : err;
}

static int add_specs(struct metric_set *set, const char *const *specs, struct metric_fault *fault)
{
	int err = specs ? 0 : -ENOENT;

	while (!err && *specs)
		err = add_spec(set, *specs++, fault);
	return err;
}

int metric_set_add(struct metric_set *set, const char *text, struct metric_fault *fault)
{
	const struct metric_preset *preset = metric_find_preset(text);
	int err;

	*fault = (struct metric_fault){ 0 };
	if (!preset && !strpbrk(text, "+/@")) {
		fault->length = strlen(text) ?: 1;
		return error_set(
			&fault->why, -EINVAL,
			"give [NAME:][TYPE@]PATH+[PARAMETER;...], or one of " METRIC_PRESET_NAMES);
	}
	if (!preset)
		return add_spec(set, text, fault);

	err = add_specs(set, preset->specs, fault);
	if (err == -ENOENT)
		err = add_specs(set, preset->fallback, fault);
	fault->length = 0;
	return err == -ENOENT ? error_set(&fault->why, err, "%s", preset->why_absent) : err;
}

void metric_set_read(struct metric_set *set)
{
	array_for_each(file, &set->files)
		metric_file_read(file, &set->buffer);
}

void metric_set_read_one(struct metric_set *set, const struct metric *metric)
{
	array_for_each(file, &set->files)
		if (!strcmp(file->path, metric->path))
			metric_file_read(file, &set->buffer);
}

void metric_set_free(struct metric_set *set)
{
	array_for_each(file, &set->files) {
		metric_file_close(file);
		free(file->metrics.items);
	}
	array_for_each(metric, &set->metrics)
		free_metric(*metric);
	free(set->files.items);
	free(set->metrics.items);
	free(set->buffer.bytes);
	*set = (struct metric_set){ 0 };
}
