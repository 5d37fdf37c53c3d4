// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads and checks run.json, and in a job each rank's own manifest. */

#include <dirent.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/byte_order_mark.h"
#include "base/notes.h"
#include "base/text.h"
#include "runfile/read/file.h"
#include "runfile/stored_notes.h"

/* This is several times the longest command line that Linux allows. */
#define MAX_MANIFEST_MIB 32

/* Returns the mark at the start of @stream, and moves past it if it is that of UTF-8. */
static enum byte_order_mark read_mark(FILE *stream)
{
	char start[UTF8_MARK_SIZE];
	enum byte_order_mark mark = byte_order_mark(start, fread(start, 1, sizeof(start), stream));

	if (mark != MARK_UTF8)
		rewind(stream);
	return mark;
}

static int parse(const struct run *run, const char *name, json_t **manifest, struct error *error)
{
	FILE *stream = run_open_stream(run, name);
	json_error_t problem;
	struct stat status;
	int err = 0;

	if (!stream && errno == ENOENT && !faccessat(run->fd, RUN_SET_PREFIX "1", F_OK, 0))
		return error_set(error, -ENOENT,
				 "%s is a set of runs; name one, such as %s/" RUN_SET_PREFIX
				 "1, or use perfvar compare",
				 run->path, run->path);
	if (!stream && errno == ENOENT)
		return error_set(
			error, -ENOENT,
			"%s is not a run folder: it has no %s; record one with perfvar run",
			run->path, name);
	if (!stream)
		return error_set(error, -errno, "cannot read %s/%s: %s", run->path, name,
				 strerror(errno));

	if (!fstat(fileno(stream), &status) && status.st_size > MAX_MANIFEST_MIB << 20) {
		err = error_set(error, -EFBIG, "%s/%s is larger than the limit of %d MiB",
				run->path, name, MAX_MANIFEST_MIB);
	} else if (read_mark(stream) >= MARK_UTF16_LE) {
		err = error_set(error, -EINVAL, "%s/%s is in UTF-16; save it as UTF-8", run->path,
				name);
	} else {
		*manifest = json_loadf(stream, 0, &problem);
		if (!*manifest)
			err = error_set(
				error, -EINVAL,
				"%s/%s is damaged or cut off at line %d, column %d: %s; restore it, or record again",
				run->path, name, problem.line, problem.column, problem.text);
	}
	fclose(stream);
	return err;
}

/* Returns the first member that is missing or of the wrong type, or null. */
static const char *find_bad_member(const json_t *manifest)
{
	static const struct {
		const char *key;
		json_type type;
		bool in_end;
	} members[] = {
		{ "command", JSON_ARRAY, false },  { "host", JSON_STRING, false },
		{ "sources", JSON_OBJECT, false }, { "events", JSON_ARRAY, false },
		{ "domains", JSON_ARRAY, false },  { "start_ns", JSON_INTEGER, false },
		{ "end_ns", JSON_INTEGER, true },  { "exit_status", JSON_INTEGER, true },
	};
	const json_t *end = json_object_get(manifest, "end");

	for (size_t i = 0; i < ARRAY_SIZE(members); i++) {
		const json_t *member = json_object_get(members[i].in_end ? end : manifest,
						       members[i].key);

		/* A process that perfvar has attached to goes on, and so has no exit status. */
		if (json_is_null(member) && members[i].in_end &&
		    !strcmp(members[i].key, "exit_status") &&
		    json_object_get(manifest, "attached_pid"))
			continue;
		if (members[i].in_end && (!end || json_is_null(end)))
			continue;
		if (!member || json_typeof(member) != members[i].type ||
		    json_integer_value(member) < 0)
			return members[i].key;
	}
	return NULL;
}

static int check(const struct run *run, const char *name, const json_t *manifest,
		 struct error *error)
{
	json_int_t version = json_integer_value(json_object_get(manifest, "format_version"));
	const char *bad_member = find_bad_member(manifest);

	if (strcmp(json_get_text(manifest, "format", ""), RUN_FORMAT) != 0 || version < 1)
		return error_set(
			error, -EINVAL,
			"%s/%s is not from perfvar run: it lacks \"format\": \"%s\" or a format_version",
			run->path, name, RUN_FORMAT);
	if (version > RUN_FORMAT_VERSION)
		return error_set(
			error, -EPROTO,
			"%s/%s has format version %lld, and this perfvar reads up to version %d; update perfvar",
			run->path, name, version, RUN_FORMAT_VERSION);
	if (bad_member)
		return error_set(
			error, -EINVAL,
			"%s/%s is damaged: \"%s\" is missing or has the wrong type; restore it, or record again",
			run->path, name, bad_member);
	return 0;
}

static int load(const struct run *run, const char *name, json_t **manifest, struct error *error)
{
	int err;

	*manifest = NULL;
	err = parse(run, name, manifest, error) ?: check(run, name, *manifest, error);
	if (err) {
		json_decref(*manifest);
		*manifest = NULL;
	}
	return err;
}

static void merge_notes(struct run *run, const json_t *manifest)
{
	struct notes *missing = notes_new();

	stored_notes_decode(missing, json_object_get(manifest, "missing"));
	stored_notes_decode(run->passed_over, json_object_get(manifest, "passed_over"));
	notes_add_all(run->missing, missing);
	notes_for_each(note, missing)
		if (note->kind == NOTE_LOSS)
			notes_add(run->damage, NOTE_LOSS, note->what, "%s lacks %s: %s", run->path,
				  note->what, note->why);
	notes_free(missing);
}

/* The run takes over @manifest, also if this fails. */
static int add_rank(struct run *run, json_t *manifest, int number, struct error *error)
{
	const json_t *end_ns = json_object_get(json_object_get(manifest, "end"), "end_ns");
	uint64_t start_ns = json_integer_value(json_object_get(manifest, "start_ns"));
	struct run_rank *rank = array_push(&run->ranks);

	if (!rank) {
		json_decref(manifest);
		return error_no_memory(error);
	}

	*rank = (struct run_rank){ .manifest = manifest,
				   .number = number,
				   .host = json_get_text(manifest, "host", ""),
				   .start_ns = start_ns,
				   .last_ns = start_ns };
	if ((uint64_t)json_integer_value(end_ns) > start_ns)
		rank->last_ns = json_integer_value(end_ns);
	run->simulated |= json_is_true(json_object_get(manifest, "simulated"));
	merge_notes(run, manifest);
	return 0;
}

static int rank_of(const char *name)
{
	uint64_t rank;

	name = text_after(name, RUN_RANK_PREFIX);
	if (!name || text_take_u64(&name, &rank) || rank > INT32_MAX ||
	    strcmp(name, "." RUN_MANIFEST) != 0)
		return RUN_UNKNOWN;
	return (int)rank;
}

static int is_rank_manifest(const struct dirent *entry)
{
	return rank_of(entry->d_name) != RUN_UNKNOWN;
}

static int add_ranks(struct run *run, const json_t *job, struct error *error)
{
	json_int_t size = json_integer_value(json_object_get(job, "size"));
	struct dirent **entries = NULL;
	int count = scandirat(run->fd, ".", &entries, is_rank_manifest, versionsort);
	struct error why;
	json_t *manifest;
	int err = 0;

	for (int i = 0; i < count; i++) {
		const char *name = entries[i]->d_name;

		if (load(run, name, &manifest, &why))
			run_note_damage(run, name, why.text);
		else if (!err)
			err = add_rank(run, manifest, rank_of(name), error);
		else
			json_decref(manifest);
		free(entries[i]);
	}
	free(entries);

	if (!err && !run->ranks.count)
		return error_set(error, -ENOENT, "%s is a job's folder, but has no readable %sN.%s",
				 run->path, RUN_RANK_PREFIX, RUN_MANIFEST);
	if (size > (json_int_t)run->ranks.count) {
		error_set(&why, 0, "%s holds %zu of the job's %lld ranks", run->path,
			  run->ranks.count, size);
		run_note_damage(run, "some ranks", why.text);
	}
	return err;
}

int run_read_manifests(struct run *run, struct error *error)
{
	int err = load(run, RUN_MANIFEST, &run->manifest, error);
	const json_t *job = json_object_get(run->manifest, "job");

	if (err)
		return err;
	if (json_is_object(job))
		return add_ranks(run, job, error);
	return add_rank(run, json_incref(run->manifest), RUN_UNKNOWN, error);
}
