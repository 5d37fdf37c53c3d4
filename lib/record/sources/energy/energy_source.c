// SPDX-License-Identifier: GPL-2.0-or-later
/* Lists the groups of energy domains, and writes all their domains as the columns of energy.csv. */

#include <stdlib.h>
#include <sys/param.h>

#include "record/sampler.h"
#include "record/sources/energy/energy_source.h"

/*
 * The groups are read side by side, so their domains need names that differ. A domain counts
 * towards a run's total only if domain_is_in_total() says so.
 */
static const struct energy_group *const all_groups[] = { &energy_rapl, NULL };

static const struct energy_group *const only_rapl[] = { &energy_rapl, NULL };

/*
 * If the script fails, its failure is the one thing reported, so the other backends add no notes.
 */
static void open_with_script(struct energy_meter *meter, const char *script, struct error *failure)
{
	struct notes *missing = meter->missing;
	struct error why;

	meter->script = script;
	if (!energy_try(meter, &energy_from_script, &why))
		return;

	*failure = why;
	meter->missing = NULL;
	energy_open(meter, NULL);
	meter->missing = missing;
}

int energy_source_open_groups(struct source *source, const struct energy_group *const *groups,
			      struct error *error)
{
	const struct sampler *sampler = source->sampler;
	const char *script = sampler->settings->energy_script;
	struct energy_meters *meters = source->state;
	bool has_any = false;

	for (; *groups; groups++) {
		struct group_meter *added = array_push(&meters->groups);

		if (!added)
			return error_no_memory(error);

		added->group = *groups;
		energy_init(&added->meter, sampler->missing);
		if (script && *groups == &energy_rapl)
			open_with_script(&added->meter, script, &meters->script_failure);
		else
			energy_open_group(&added->meter, *groups, sampler->passed_over);
		has_any |= added->meter.backend != NULL;
	}
	return has_any ? 0 : SOURCE_UNUSED;
}

static int open_energy(struct source *source, struct error *error)
{
	return energy_source_open_groups(source,
					 source->sampler->settings->reads_only_rapl ? only_rapl :
										      all_groups,
					 error);
}

static void describe_energy(const struct source *source, json_t *manifest)
{
	const struct energy_meters *meters = source->state;
	json_t *names = json_array();

	array_for_each(each, &meters->groups) {
		const struct energy_backend *backend = each->meter.backend;

		json_put(json_object_get(manifest, "sources"), each->group->name,
			 json_text(backend ? backend->name : NULL));
		array_for_each(domain, &each->meter.domains)
			json_array_append_new(names, json_string(domain->name));
	}
	json_put(manifest, "domains", names);
}

static void write_row(struct energy_meters *meters, uint64_t now_ns)
{
	struct output *output = meters->take_data;

	output_number(output, meters->begin_ns);
	output_cell(output, now_ns);
	array_for_each(each, &meters->groups)
		array_for_each(domain, &each->meter.domains)
			output_cell_if(output, !domain->gap, domain->uj);
	output_end_row(output);
}

static void connect_file(struct source *source)
{
	struct energy_meters *meters = source->state;
	struct output *output = source->files;

	meters->take = write_row;
	meters->take_data = output;
	output_text(output, "begin_ns,end_ns");
	array_for_each(each, &meters->groups) {
		array_for_each(domain, &each->meter.domains) {
			output_text(output, ",");
			output_text(output, domain->name);
			output_text(output, RUN_ENERGY_SUFFIX);
		}
	}
	output_text(output, "\n");
}

static void read_meters(struct energy_meters *meters, uint64_t now_ns)
{
	array_for_each(each, &meters->groups)
		if (each->meter.backend)
			energy_read(&each->meter, now_ns);
}

static void begin_interval(struct energy_meters *meters, uint64_t now_ns)
{
	array_for_each(each, &meters->groups)
		energy_reset(&each->meter);
	meters->begin_ns = now_ns;
}

/* Discards the energy up to now, which was used before the run or is in another rank's file. */
static void start_energy(struct source *source, uint64_t now_ns)
{
	read_meters(source->state, now_ns);
	begin_interval(source->state, now_ns);
}

static uint64_t poll_energy(struct source *source, uint64_t now_ns)
{
	struct energy_meters *meters = source->state;
	uint64_t deadline_ns = LOOP_NEVER;

	/* A sample is about to read the meters anyway, and another poll follows it. */
	if (now_ns >= source->sampler->next_sample_ns)
		return LOOP_NEVER;

	array_for_each(each, &meters->groups) {
		uint64_t due_ns = each->meter.backend ? energy_poll(&each->meter, now_ns) :
							LOOP_NEVER;

		deadline_ns = MIN(deadline_ns, due_ns);
	}
	return deadline_ns;
}

static void sample_energy(struct source *source, uint64_t now_ns)
{
	struct energy_meters *meters = source->state;

	read_meters(meters, now_ns);
	meters->take(meters, now_ns);
	array_for_each(each, &meters->groups)
		energy_note_gaps(&each->meter);
	begin_interval(meters, now_ns);
}

static void close_energy(struct source *source)
{
	struct energy_meters *meters = source->state;

	array_for_each(each, &meters->groups)
		energy_close(&each->meter);
	free(meters->groups.items);
}

const struct source_ops energy_source = {
	.state_size = sizeof(struct energy_meters),
	.files = { RUN_ENERGY },
	.is_per_node = true,
	.open = open_energy,
	.describe = describe_energy,
	.connect_files = connect_file,
	.start = start_energy,
	.poll = poll_energy,
	.sample = sample_energy,
	.take_over = start_energy,
	.stop = sample_energy,
	.close = close_energy,
};
