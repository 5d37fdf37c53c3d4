// SPDX-License-Identifier: GPL-2.0-or-later

#include <dirent.h>
#include <errno.h>
#include <gsl/gsl_statistics_double.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "analysis/compare/set.h"
#include "analysis/explain/explain.h"
#include "base/json.h"
#include "base/notes.h"

#define KEY_SIZE 4200
#define NR_STAGES 8

static const char *key_of(char key[KEY_SIZE], enum quantity_kind kind, const char *name)
{
	snprintf(key, KEY_SIZE, "%d %s", kind, name);
	return key;
}

const struct quantity *run_set_find(const struct run_set *set, enum quantity_kind kind,
				    const char *name)
{
	char key[KEY_SIZE];
	const json_t *index = json_object_get(set->indices, key_of(key, kind, name));

	return index ? &set->quantities.items[json_integer_value(index)] : NULL;
}

/* Adds the present run's value. Null without memory. */
static struct quantity *observe(struct run_set *set, enum quantity_kind kind, const char *name,
				struct observed observed)
{
	struct quantity *quantity = (struct quantity *)run_set_find(set, kind, name);
	char key[KEY_SIZE];

	if (!quantity) {
		quantity = array_push(&set->quantities);
		if (!quantity)
			return NULL;
		*quantity = (struct quantity){ .kind = kind,
					       .name = strdup(name),
					       .is_time = kind <= QUANTITY_SUM };
		if (!quantity->name ||
		    json_object_set_new_nocheck(set->indices, key_of(key, kind, name),
						json_u64(set->quantities.count - 1)))
			return NULL;
	}
	observed.run = set->starts_s.count;
	if (quantity->runs.count &&
	    quantity->runs.items[quantity->runs.count - 1].run == observed.run)
		return quantity;
	if (!array_push(&quantity->runs))
		return NULL;
	quantity->runs.items[quantity->runs.count - 1] = observed;
	return quantity;
}

/* Calls near each other are alike, so it is the stages' medians that count, and not the calls. */
static double deviation_within(const struct explanation *explanation, double *lengths)
{
	double medians[NR_STAGES];
	size_t count = 0, nr_stages;

	array_for_each(sighting, &explanation->sightings)
		if (sighting->is_even)
			lengths[count++] = log(fmax(sighting->values[FIELD_LENGTH], 1));
	nr_stages = count < NR_STAGES ? count : NR_STAGES;
	for (size_t i = 0; i < nr_stages; i++) {
		size_t first = i * count / nr_stages;

		medians[i] = gsl_stats_median(lengths + first, 1,
					      (i + 1) * count / nr_stages - first);
	}
	return nr_stages > 1 ? gsl_stats_sd(medians, 1, nr_stages) / sqrt(2) : 0;
}

static int observe_region(struct run_set *set, const struct run_region *region,
			  const struct explanation *explanation)
{
	struct observed observed = { .value = region->distribution.median };
	struct quantity *quantity = NULL;
	struct sample lengths = { 0 };

	if (!sample_add_all(&lengths, region->lengths_ns.items, region->lengths_ns.count) &&
	    !sample_sort(&lengths)) {
		for (size_t i = 0; i < SET_NR_QUANTILES; i++)
			observed.quantiles_ns[i] =
				(float)sample_quantile(&lengths,
						       ((double)i + 0.5) / SET_NR_QUANTILES);
		if (explanation && explanation->sightings.count <= lengths.values.count)
			observed.within = deviation_within(explanation, lengths.values.items);
		quantity = observe(set, QUANTITY_REGION, region->name, observed);
	}
	free(lengths.values.items);
	if (!quantity)
		return -ENOMEM;
	quantity->sum_ns += (double)region->sum_ns;

	/* The calls that --every has skipped are taken to be like the others. */
	observed.value = (double)region->sum_ns * (double)run_region_calls(region) /
			 (double)(run_region_calls(region) - region->skipped);
	quantity = observe(set, QUANTITY_SUM, region->name, observed);
	if (!quantity)
		return -ENOMEM;
	quantity->sum_ns += (double)region->sum_ns;
	return 0;
}

static int observe_run(struct run_set *set, struct run *run, bool is_alone)
{
	const struct run_domain *energy = &run->energy_total;
	struct observed elapsed = { .value = (double)run->elapsed_ns };
	struct observed used = { .value = (double)energy->uj };
	struct diagnosis diagnosis = { 0 };
	int err = is_alone ? diagnosis_sample(&diagnosis, run) : 0;

	if (!run->tacvar_ranks && !observe(set, QUANTITY_TIME, "total time", elapsed))
		err = -ENOMEM;
	for (size_t i = 0; !err && i < run->regions.count; i++)
		if (run->regions.items[i].lengths_ns.count)
			err = observe_region(set, &run->regions.items[i],
					     is_alone ? &diagnosis.regions[i] : NULL);
	diagnosis_free(&diagnosis);

	for (const struct run_event *event = run->events;
	     !err && event < run->events + run->nr_events; event++) {
		struct quantity *quantity;

		if (!event->total.known)
			continue;
		quantity = observe(set, QUANTITY_COUNTER, event->name,
				   (struct observed){ .value = (double)event->total.value });
		if (!quantity)
			return -ENOMEM;
		quantity->is_time = event->is_time;
	}
	if (energy->known && !energy->has_gaps && !observe(set, QUANTITY_ENERGY, "energy", used))
		return -ENOMEM;
	return err;
}

static void add_condition(json_t *conditions, const char *name, const json_t *value)
{
	char *text = value && !json_is_string(value) ? json_dumps(value, JSON_ENCODE_ANY) : NULL;

	json_put(conditions, name, json_text(text ?: json_string_value(value) ?: "null"));
	free(text);
}

static json_t *conditions_of(const struct run *run)
{
	static const struct {
		const char *name, *section, *key;
	} kept[] = {
		{ "host", NULL, "host" },
		{ "kernel", NULL, "kernel" },
		{ "processor", "cpu", "model" },
		{ "number of CPUs", "cpu", "online" },
		{ "simulation", NULL, "simulated" },
		{ "number of ranks", "job", "size" },
		{ "interval", "settings", "interval_ns" },
		{ "--every", "settings", "every" },
		{ "timer", "settings", "timer" },
		{ "--calibrate", "settings", "calibrate" },
		{ "--region-events", "rows", "events" },
		{ "source of counters", "sources", "counters" },
		{ "source of noise", "sources", "noise" },
		{ "source of energy", "sources", "energy" },
		{ "governor", "governor", "policy" },
		{ "governor's tunables", "governor", "tunables" },
		{ "timer of TacVar's", NULL, "timer" },
	};
	json_t *conditions = json_object();

	for (size_t i = 0; i < ARRAY_SIZE(kept); i++)
		add_condition(conditions, kept[i].name,
			      json_object_get(kept[i].section ? json_object_get(run->manifest,
										kept[i].section) :
								run->manifest,
					      kept[i].key));
	return conditions;
}

void conditions_compare(json_t *first, json_t *second, const char *first_name,
			const char *second_name, struct notes *warnings)
{
	const json_t *value;
	const char *name;

	json_object_foreach(first, name, value)
		if (!json_equal(value, json_object_get(second, name)))
			notes_add(warnings, NOTE_INPUT, name,
				  "the %s differs: %.200s in %s, and %.200s in %s", name,
				  json_string_value(value), first_name,
				  json_get_text(second, name, "null"), second_name);
}

static void note_run(struct run_set *set, const struct run *run, struct notes *warnings)
{
	json_t *conditions = conditions_of(run),
	       *command = json_object_get(run->manifest, "command");
	char subject[KEY_SIZE];

	if (!set->conditions) {
		set->conditions = json_incref(conditions);
		set->command = json_incref(command);
	}
	conditions_compare(set->conditions, conditions, "the set's first run", run->path, warnings);
	json_decref(conditions);
	if (command && !json_equal(command, set->command))
		notes_add(warnings, NOTE_INPUT, set->path, "%s holds runs of different commands",
			  set->path);

	if (notes_find_kind(run->missing, NOTE_LEFT_RUNNING)) {
		snprintf(subject, sizeof(subject), "processes of %s", set->path);
		notes_add(
			warnings, NOTE_INPUT, subject,
			"the command of %s left processes running, so its time does not include their work, and they may have disturbed the next run; fix: have it wait for them; in sh, &> starts a command in the background",
			set->path);
	}

	set->simulated |= run->simulated;
	set->nr_faulty += run->exit_status > 0 || notes_count(run->damage);
	if (run->exit_status > 0)
		notes_add(warnings, NOTE_INPUT, run->path,
			  "the command of %s failed, with exit status %d", run->path,
			  run->exit_status);
	else if (notes_count(run->damage))
		notes_add(warnings, NOTE_INPUT, run->path, "%s", notes_get(run->damage, 0)->why);
}

static int add_run(struct run_set *set, struct run *run, bool is_alone, struct notes *warnings,
		   struct error *error)
{
	const json_t *offset_ns = json_object_get(json_object_get(run->manifest, "clock"),
						  "realtime_offset_ns");
	double start_ns = json_number_value(json_object_get(run->manifest, "start_ns"));
	double *start_s = observe_run(set, run, is_alone) ? NULL : array_push(&set->starts_s);

	if (!start_s)
		return error_no_memory(error);
	*start_s = offset_ns ? (json_number_value(offset_ns) + start_ns) / NS_PER_S : NAN;
	note_run(set, run, warnings);
	return 0;
}

static int add_member(struct run_set *set, const char *name, bool is_alone, struct notes *warnings,
		      struct error *error)
{
	char path[PATH_MAX];
	struct stat status;
	struct error why;
	struct run run;
	int err;

	snprintf(path, sizeof(path), "%s/%s", set->path, name);
	if (stat(path, &status) || !S_ISDIR(status.st_mode))
		return 0;
	err = run_load(&run, path, &why) ?: add_run(set, &run, is_alone, warnings, &why);
	run_free(&run);
	if (err == -ENOENT)
		notes_add(warnings, NOTE_INPUT, path, "%s holds no run, and is left out", path);
	else if (err)
		*error = why;
	return err == -ENOENT ? 0 : err;
}

static int is_visible(const struct dirent *entry)
{
	return *entry->d_name != '.';
}

int run_set_load(struct run_set *set, const char *path, struct notes *warnings, struct error *error)
{
	struct dirent **entries = NULL;
	struct run run;
	int err, count;

	*set = (struct run_set){ .path = path, .indices = json_object() };
	err = run_load(&run, path, error) ?: add_run(set, &run, true, warnings, error);
	count = err == -ENOENT && !run.manifest ? scandir(path, &entries, is_visible, versionsort) :
						  0;
	run_free(&run);
	if (count <= 0)
		return err;

	err = 0;
	for (int i = 0; i < count; i++) {
		err = err ?: add_member(set, entries[i]->d_name, count == 1, warnings, error);
		free(entries[i]);
	}
	free(entries);
	return err ?: set->starts_s.count ? 0 : -ENOENT;
}

void run_set_free(struct run_set *set)
{
	array_for_each(quantity, &set->quantities) {
		free(quantity->name);
		free(quantity->runs.items);
	}
	free(set->quantities.items);
	free(set->starts_s.items);
	json_decref(set->indices);
	json_decref(set->command);
	json_decref(set->conditions);
}
