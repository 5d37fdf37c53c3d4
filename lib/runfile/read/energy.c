// SPDX-License-Identifier: GPL-2.0-or-later
/* Reads energy.csv. Ranks that share a host take turns; if they did not, one of them counts. */

#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/json.h"
#include "runfile/read/file.h"

#define MAX_DOMAINS 1024
#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyz0123456789-"

struct energy_column {
	int column;
	size_t domain;
	uint64_t uj;
	uint64_t known_ns;
	/* The present row's, until all of the row has proved good. */
	uint64_t row_uj;
	bool row_known;
};

struct energy_reader {
	struct run_file file;
	int begin, end;
	DECLARE_ARRAY(struct energy_column, columns);
};

static struct run_domain *get_domain(struct run *run, const char *name)
{
	struct run_domain *added;

	array_for_each(domain, &run->domains)
		if (!strcmp(domain->name, name))
			return domain;

	added = array_push(&run->domains);
	if (!added)
		return NULL;

	snprintf(added->name, sizeof(added->name), "%s", name);
	added->in_total = domain_is_in_total(name);
	return added;
}

static int add_column(struct energy_reader *reader, const struct table *table, const char *name,
		      struct error *error)
{
	char heading[DOMAIN_NAME_SIZE + sizeof(RUN_ENERGY_SUFFIX)];
	struct run *run = reader->file.run;
	struct energy_column *column;
	struct run_domain *domain;

	if (strlen(name) >= DOMAIN_NAME_SIZE || name[strspn(name, NAME_CHARACTERS)] ||
	    run->domains.count == MAX_DOMAINS)
		return error_set(error, -EINVAL,
				 "the run has over %d domains, or one with a bad name",
				 MAX_DOMAINS);

	domain = get_domain(run, name);
	column = domain ? array_push(&reader->columns) : NULL;
	if (!column)
		return error_no_memory(error);

	column->domain = domain - run->domains.items;
	snprintf(heading, sizeof(heading), "%s" RUN_ENERGY_SUFFIX, name);
	return table_require(table, heading, &column->column, error);
}

/* The manifest lists the domains, so that a lost column cannot pass for a lower total. */
static int read_header(void *data, const struct table *table, struct error *error)
{
	struct energy_reader *reader = data;
	const json_t *names = json_object_get(reader->file.writer->manifest, "domains"), *name;
	size_t i;
	int err;

	err = table_require(table, "begin_ns", &reader->begin, error);
	if (!err)
		err = table_require(table, "end_ns", &reader->end, error);
	json_array_foreach(names, i, name)
		err = err ?: add_column(reader, table, json_string_value(name) ?: "", error);
	return err;
}

static int read_row(void *data, const struct table *table, struct error *error)
{
	struct energy_reader *reader = data;
	uint64_t begin_ns, end_ns;
	int err;

	err = table_number(table, reader->begin, &begin_ns, error);
	if (!err)
		err = table_number(table, reader->end, &end_ns, error);
	if (err)
		return err;
	if (end_ns < begin_ns)
		return error_set(error, -EINVAL, "line %lu ends before it begins",
				 table->line_number);

	array_for_each(column, &reader->columns) {
		column->row_known = *table_text(table, column->column);
		err = column->row_known ?
			      table_number(table, column->column, &column->row_uj, error) :
			      0;
		if (err)
			return err;
	}

	run_file_saw_time(&reader->file, end_ns);
	array_for_each(column, &reader->columns) {
		if (column->row_known) {
			column->uj += column->row_uj;
			column->known_ns += end_ns - begin_ns;
		} else {
			reader->file.run->domains.items[column->domain].has_gaps = true;
		}
	}
	return 0;
}

static void add_energy(struct run_domain *sum, uint64_t uj, double watts)
{
	sum->uj += uj;
	sum->watts += watts;
	sum->known = true;
}

static int read_file(struct run *run, struct run_writer *writer)
{
	static const struct run_table_reader format = { "begin_ns", read_header, read_row };
	struct energy_reader reader = { 0 };
	bool is_whole;
	int err;

	if (!run_file_open(&reader.file, run, writer, RUN_ENERGY)) {
		run->energy_total.has_gaps = true;
		return 0;
	}

	err = run_file_read_table(&reader.file, &format, &reader);
	is_whole = run_file_close(&reader.file);

	array_for_each(column, &reader.columns) {
		struct run_domain *domain = &run->domains.items[column->domain];

		domain->has_gaps |= !is_whole;
		domain->host_uj += column->uj;
		domain->host_ns += column->known_ns;
	}
	free(reader.columns.items);
	return err;
}

static uint64_t duration_ns(const struct run_writer *writer)
{
	return writer->last_ns - writer->start_ns;
}

/* Returns an object from each host's name to the indices of the writers that count. */
static json_t *choose_writers(const struct run *run)
{
	json_t *chosen = json_object();

	array_for_each(writer, &run->writers) {
		const json_t *job = json_object_get(writer->manifest, "job");
		json_t *indices = json_object_get(chosen, writer->host);
		json_int_t index = writer - run->writers.items;

		if (!json_get_text(json_object_get(writer->manifest, "sources"), "energy", NULL))
			continue;
		if (indices && json_is_true(json_object_get(job, "takes_turns")))
			json_array_append_new(indices, json_integer(index));
		else if (!indices ||
			 duration_ns(writer) > duration_ns(&run->writers.items[json_integer_value(
						       json_array_get(indices, 0))]))
			json_object_set_new(chosen, writer->host, json_pack("[I]", index));
	}
	return chosen;
}

static int read_host(struct run *run, const json_t *indices)
{
	const json_t *index;
	int err = 0;
	size_t i;

	json_array_foreach(indices, i, index)
		err = err ?: read_file(run, &run->writers.items[json_integer_value(index)]);

	array_for_each(domain, &run->domains) {
		if (domain->host_ns)
			add_energy(domain, domain->host_uj,
				   1000.0 * (double)domain->host_uj / (double)domain->host_ns);
		domain->host_uj = 0;
		domain->host_ns = 0;
	}
	return err;
}

int run_read_energy(struct run *run)
{
	json_t *chosen = choose_writers(run), *indices;
	int err = chosen ? 0 : -ENOMEM;
	const char *host;

	json_object_foreach(chosen, host, indices)
		err = err ?: read_host(run, indices);
	json_decref(chosen);

	array_for_each(domain, &run->domains) {
		if (domain->in_total && domain->known)
			add_energy(&run->energy_total, domain->uj, domain->watts);
		run->energy_total.has_gaps |= domain->in_total && domain->has_gaps;
	}
	return err;
}
