// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads TacVar's data folder as a run that has only regions. */

#include <dirent.h>
#include <errno.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <sys/mman.h>
#include <sys/param.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/notes.h"
#include "base/text.h"
#include "compat/tacvar/journal.h"
#include "runfile/read/file.h"

#define ROWS_PATTERN "*_r[0-9]*_t[0-9]*_p[0-9]*"
#define REGION_INFO "region_info.csv"
#define DELTA_SUFFIX "_delta"
#define LABEL_SIZE 512

struct tacvar_reader {
	struct run_file file;
	int id, elapsed, migrated, valid, timer, rank, name;
	int names[3];
	/* By the index in the run's region events; -1 if this file lacks it. */
	int deltas[RUN_MAX_REGION_EVENTS];
	/* From a label to its name in region_info.csv, and to its index in the run. */
	json_t *region_names, *indices;
	json_t *ranks;
	/* It may be null. Each file counts as a thread. */
	const struct revisit *revisit;
	uint32_t nr_files;
	int64_t file_ns;
};

static int is_rows_file(const struct dirent *entry)
{
	return !fnmatch(ROWS_PATTERN ".csv", entry->d_name, 0) ||
	       !fnmatch(ROWS_PATTERN TACVAR_JOURNAL_SUFFIX, entry->d_name, 0);
}

static int find_label_columns(void *data, const struct table *table, struct error *error)
{
	static const char *const headings[] = { "benchmark", "class", "test_tag" };
	struct tacvar_reader *reader = data;

	for (size_t i = 0; i < ARRAY_SIZE(headings); i++)
		reader->names[i] = table_column(table, headings[i]);
	reader->name = table_column(table, "region_name");
	return table_require(table, "region_id", &reader->id, error);
}

/* As in "dt.S.BH 1000". Returns the length of what comes before the number. */
static int label_of(const struct tacvar_reader *reader, const struct table *table,
		    char label[LABEL_SIZE])
{
	int length = 0;

	for (size_t i = 0; i < ARRAY_SIZE(reader->names); i++) {
		const char *text = table_text(table, reader->names[i]);

		if (*text && strcmp(text, "X") != 0)
			length += sprintf(label + length, "%s%.100s", length ? "." : "", text);
	}
	sprintf(label + length, " %.100s", table_text(table, reader->id));
	return length;
}

static int read_info_row(void *data, const struct table *table, struct error *error)
{
	struct tacvar_reader *reader = data;
	char label[LABEL_SIZE];

	label_of(reader, table, label);
	json_object_set_new_nocheck(reader->region_names, label,
				    json_text(table_text(table, reader->name)));
	return 0;
}

static size_t get_event(struct run *run, const char *heading)
{
	char name[RUN_EVENT_NAME_SIZE], escaped[TEXT_ESCAPED_SIZE(sizeof(name))];
	size_t index = 0;

	snprintf(name, sizeof(name), "%.*s", (int)(strlen(heading) - strlen(DELTA_SUFFIX)),
		 heading);
	text_escape(escaped, name)[sizeof(name) - 1] = '\0';
	while (index < run->nr_region_events &&
	       strcmp(run->region_events[index].name, escaped) != 0)
		index++;
	if (index == run->nr_region_events && index < RUN_MAX_REGION_EVENTS)
		memcpy(run->region_events[run->nr_region_events++].name, escaped,
		       strlen(escaped) + 1);
	return index;
}

static int read_header(void *data, const struct table *table, struct error *error)
{
	struct tacvar_reader *reader = data;
	const char *heading;

	memset(reader->deltas, -1, sizeof(reader->deltas));
	for (int column = 0; (heading = table_heading(table, column)); column++) {
		size_t index = text_ends_with(heading, DELTA_SUFFIX) ?
				       get_event(reader->file.run, heading) :
				       SIZE_MAX;

		if (index < RUN_MAX_REGION_EVENTS)
			reader->deltas[index] = column;
	}
	reader->migrated = table_column(table, "migrated");
	reader->valid = table_column(table, "valid");
	reader->timer = table_column(table, "timer");
	reader->rank = table_column(table, "rank");
	return find_label_columns(data, table, error) ?:
		       table_require(table, "elapsed_ns", &reader->elapsed, error);
}

static struct run_region *get_region(struct tacvar_reader *reader, const struct table *table)
{
	char label[LABEL_SIZE], name[2 * LABEL_SIZE];
	int length = label_of(reader, table, label);
	const json_t *index = json_object_get(reader->indices, label);
	const char *known = json_get_text(reader->region_names, label, "");
	struct run *run = reader->file.run;
	struct run_region *region;

	if (index)
		return &run->regions.items[json_integer_value(index)];

	region = array_push(&run->regions);
	if (!region)
		return NULL;
	snprintf(name, sizeof(name), "%.*s %.256s%s", length, label, *known ? known : "region",
		 *known ? "" : label + length);
	region->name = text_escape_dup(name + !length);
	region->is_step = strtol(table_text(table, reader->id), NULL, 10) == TACVAR_REGION_STEP;
	region->noise_uncounted = UINT32_MAX;
	json_object_set_new_nocheck(reader->indices, label,
				    json_integer(region - run->regions.items));
	return region->name ? region : NULL;
}

static int visit_row(struct tacvar_reader *reader, size_t region, uint64_t ns,
		     const uint64_t *deltas)
{
	struct call_visitor *visitor = reader->revisit->visitor;
	struct run_region details = { .noise_uncounted = UINT32_MAX };
	struct call call = { .writer = reader->revisit->loaded->writers.items,
			     .region = region,
			     .tid = reader->nr_files,
			     .begin_cpu = RUN_UNKNOWN,
			     .end_cpu = RUN_UNKNOWN,
			     .begin_ns = reader->file_ns,
			     .end_ns = (int64_t)((reader->file_ns + ns) & INT64_MAX),
			     .length_ns = ns,
			     .details = &details };

	reader->file_ns = call.end_ns;
	/* The folder may have grown since it was loaded. */
	if (region >= reader->revisit->loaded->regions.count ||
	    (visitor->wants && !visitor->wants(visitor, region, ns)))
		return 0;
	for (size_t i = 0; i < reader->file.run->nr_region_events; i++)
		details.counters[i] = (struct run_region_counter){
			.value = deltas[i], .calls = deltas[i] != TACVAR_UNKNOWN
		};
	return visitor->take(visitor, &call);
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct tacvar_reader *reader = data;
	struct run *run = reader->file.run;
	/* TacVar's own counters do not follow a thread to another CPU. */
	bool has_counts = strcmp(table_text(table, reader->valid), "0") != 0;
	uint64_t ns, deltas[RUN_MAX_REGION_EVENTS] = { 0 }, *slot;
	struct run_region *region;
	int err = table_number(table, reader->elapsed, &ns, error);

	for (size_t i = 0; i < run->nr_region_events; i++) {
		deltas[i] = TACVAR_UNKNOWN;
		if (!err && has_counts && *table_text(table, reader->deltas[i]))
			err = table_number(table, reader->deltas[i], &deltas[i], error);
	}
	if (err)
		return err;

	region = get_region(reader, table);
	if (region && reader->revisit)
		return visit_row(reader, region - run->regions.items, ns, deltas);
	slot = region ? array_push(&region->lengths_ns) : NULL;
	if (!slot)
		return error_no_memory(error);
	*slot = ns;
	region->sum_ns += ns;
	region->max_ns = MAX(region->max_ns, ns);
	region->migrated += !strcmp(table_text(table, reader->migrated), "1");
	for (size_t i = 0; i < run->nr_region_events; i++) {
		struct run_region_counter *counter = &region->counters[i];

		*(deltas[i] == TACVAR_UNKNOWN ? &counter->uncounted_ns :
						&counter->running_ns) += ns;
		counter->value += deltas[i] == TACVAR_UNKNOWN ? 0 : deltas[i];
		counter->calls += deltas[i] != TACVAR_UNKNOWN;
	}

	if (!reader->file.rows) {
		json_put(run->manifest, "timer", json_text(table_text(table, reader->timer)));
		json_object_set_nocheck(reader->ranks, table_text(table, reader->rank),
					json_true());
	}
	return 0;
}

/* Puts its rows, as CSV, in place of the file's stream. */
static int recover(struct run_file *file, char **text)
{
	int fd = fileno(file->stream), err = -EINVAL;
	struct stat status = { 0 };
	FILE *out, *rows;
	void *journal;
	size_t size;

	out = open_memstream(text, &size);
	if (!out)
		return -ENOMEM;
	fstat(fd, &status);
	journal = mmap(NULL, status.st_size, PROT_READ, MAP_PRIVATE, fd, 0);
	if (journal != MAP_FAILED) {
		err = tacvar_journal_print(journal, status.st_size, out);
		munmap(journal, status.st_size);
	}
	rows = fclose(out) ? NULL : fmemopen(*text, size, "r");
	if (!rows)
		return -ENOMEM;

	fclose(file->stream);
	file->stream = rows;
	if (err)
		error_set(&file->problem, 0, "%s",
			  err == -EPROTO ? "it has a later format; update perfvar" :
					   "it is cut off, or no journal");
	run_note_damage(file->run, "the end of some processes",
			"they crashed or are still running, so their rows are from their journals");
	return 0;
}

static int read_file(struct tacvar_reader *reader, struct run *run, const char *name,
		     const struct run_table_reader *format)
{
	struct run_file *file = &reader->file;
	char *text = NULL;
	int err = 0;

	if (!run_file_open(file, run, run->writers.items, name))
		return 0;
	reader->nr_files++;
	reader->file_ns = 0;
	if (text_ends_with(name, TACVAR_JOURNAL_SUFFIX))
		err = recover(file, &text);
	if (!err)
		err = run_file_read_table(file, format, reader);
	run_file_close(file);
	free(text);
	return err;
}

/* A crash between the two steps of its end leaves both. */
static bool is_superseded(const struct run *run, const char *name)
{
	char csv[NAME_MAX + sizeof(".csv")];

	if (!text_ends_with(name, TACVAR_JOURNAL_SUFFIX))
		return false;
	snprintf(csv, sizeof(csv), "%.*s.csv", (int)(strrchr(name, '.') - name), name);
	return !faccessat(run->fd, csv, F_OK, 0);
}

static int read_files(struct run *run, struct dirent **entries, int count,
		      const struct revisit *revisit)
{
	static const struct run_table_reader info = { "region_id", find_label_columns,
						      read_info_row };
	static const struct run_table_reader rows = { "region_id", read_header, read_row };
	struct tacvar_reader reader = { .region_names = json_object(),
					.indices = json_object(),
					.ranks = json_object(),
					.revisit = revisit };
	int err = 0;

	if (!faccessat(run->fd, REGION_INFO, F_OK, 0))
		err = read_file(&reader, run, REGION_INFO, &info);
	for (int i = 0; !err && i < count; i++)
		if (!is_superseded(run, entries[i]->d_name))
			err = read_file(&reader, run, entries[i]->d_name, &rows);

	run->tacvar_ranks = MAX(json_object_size(reader.ranks), 1);
	json_decref(reader.region_names);
	json_decref(reader.indices);
	json_decref(reader.ranks);
	return err;
}

int run_read_tacvar(struct run *run, const struct revisit *revisit)
{
	struct dirent **entries = NULL;
	int count = scandirat(run->fd, ".", &entries, is_rows_file, versionsort);
	int err = count > 0 ? -ENOMEM : -ENOENT;

	if (count > 0 && array_push(&run->writers)) {
		run->manifest = json_object();
		*run->writers.items = (struct run_writer){ .manifest = json_incref(run->manifest),
							   .rank = RUN_UNKNOWN,
							   .host = "" };
		err = read_files(run, entries, count, revisit);
	}
	while (count-- > 0)
		free(entries[count]);
	free(entries);

	run->exit_status = RUN_UNKNOWN;
	run->timer = json_get_text(run->manifest, "timer", NULL);
	if (!err)
		run_describe_regions(run);
	return err;
}
