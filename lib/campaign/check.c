// SPDX-License-Identifier: GPL-2.0-or-later
/* Fills in a campaign's defaults, and lists everything that is wrong with it. */

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>
#include <sys/utsname.h>

#include "base/notes.h"
#include "base/text.h"
#include "campaign/spec.h"
#include "compat/tacvar/config.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
/* Past this many faults, the checks that could find very many more stop. */
#define MAX_PROBLEMS 50

/* Each field has a value of the type that it must have. An optional field has its default. */
static const char required[] =
	"{\"hostname\":\"\",\"cores\":1,\"kernels\":[],\"timers\":[],\"counter_profiles\":[],"
	"\"class\":\"\",\"mpi_home\":\"\",\"papi_home\":\"\"}";
static const char optional[] =
	"{\"bind_args\":[\"--map-by\",\"core\",\"--bind-to\",\"core\"],\"kernel_np\":{},"
	"\"workspace\":\"\",\"suite_root\":\"\",\"per_step\":true,\"npb_timer_flag\":true,"
	"\"pretest_np\":4,\"pretest_kernel\":\"MG\",\"pretest_class\":\"S\",\"tacvar_nstp\":10,"
	"\"arch\":\"\",\"commands\":{},\"repeats\":5,\"seed\":1,\"timeout_s\":0}";

static const char *describe_type(const json_t *model)
{
	if (json_is_integer(model))
		return "a whole number, 0 or more";
	if (json_is_boolean(model))
		return "true or false";
	return json_is_string(model) ? "text" : json_is_array(model) ? "a list" : "an object";
}

static bool has_type_of(const json_t *given, const json_t *model)
{
	if (json_is_boolean(model))
		return json_is_boolean(given);
	return given && json_typeof(given) == json_typeof(model) && json_integer_value(given) >= 0;
}

/*
 * Users may write a field's name in any letter case, and a whole number as 4.0 or 1e2. This brings
 * the names into lower case, and makes integers of such numbers.
 */
static void normalise_fields(json_t *spec)
{
	json_t *given = json_copy(spec), *value;
	char lower[CAMPAIGN_NAME_SIZE];
	const char *key;

	json_object_foreach(given, key, value) {
		double real = json_real_value(value);
		/* The loop finds its next member through @key, so @key must not change. */
		const char *name = key;

		campaign_lower_case(lower, key);
		if (strcmp(lower, key) != 0 && !json_object_get(spec, lower)) {
			json_object_set(spec, lower, value);
			json_object_del(spec, key);
			name = lower;
		}
		if (json_is_real(value) && fabs(real) < INT32_MAX && real == floor(real))
			json_put(spec, name, json_integer((json_int_t)real));
	}
	json_decref(given);
}

/*
 * Adds the @defaults, and checks that every field is known, present and of its type. A note's
 * subject is the field, or the entry of a list, so that each gets one note at most.
 */
static void check_fields(json_t *spec, json_t *models, json_t *defaults, struct notes *problems)
{
	const char *key;
	json_t *value;
	size_t i;

	normalise_fields(spec);
	json_array_foreach(json_object_get(spec, "counter_profiles"), i, value)
		normalise_fields(value);
	json_object_update_missing(spec, defaults);
	json_object_update(models, defaults);
	json_object_foreach(models, key, value) {
		const json_t *given = json_object_get(spec, key);

		if (!has_type_of(given, value))
			notes_add(problems, NOTE_INPUT, key, "\"%s\" must be given as %s", key,
				  describe_type(value));
	}
	json_object_foreach(spec, key, value) {
		struct text_match match = { .wanted = key };

		for (void *model = json_object_iter(models); model && !json_object_get(models, key);
		     model = json_object_iter_next(models, model))
			text_match_offer(&match, json_object_iter_key(model));
		if (match.nearest && notes_count(problems) < MAX_PROBLEMS)
			notes_add(problems, NOTE_INPUT, key,
				  "unknown field \"%.100s\"; did you mean \"%s\"?", key,
				  match.nearest);
	}
}

/* Returns an entry's name: the entry itself if it is text, and otherwise its member "name". */
static const char *name_at(const json_t *list, size_t index)
{
	const json_t *item = json_array_get(list, index);

	return json_string_value(item) ?: json_get_text(item, "name", "");
}

/*
 * Checks the names in the list @key, whose entries are of @entry_type. The names become parts of
 * paths, so their characters are limited, and they must differ in more than case.
 */
static void check_names(const json_t *spec, const char *key, json_type entry_type,
			struct notes *problems)
{
	const json_t *list = json_object_get(spec, key);
	char entry[CAMPAIGN_NAME_SIZE];

	if (!json_array_size(list) || json_array_size(list) > 1000) {
		notes_add(problems, NOTE_INPUT, key, "\"%s\" must have from 1 to 1000 entries",
			  key);
		return;
	}

	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *name = name_at(list, i);
		bool is_good = *name && strlen(name) < CAMPAIGN_NAME_SIZE &&
			       !name[strspn(name, NAME_CHARACTERS)] &&
			       json_typeof(json_array_get(list, i)) == entry_type;

		for (size_t j = 0; j < i; j++)
			is_good &= strcasecmp(name, name_at(list, j)) != 0;
		snprintf(entry, sizeof(entry), "%s %zu", key, i);
		if (!is_good)
			notes_add(problems, NOTE_INPUT, entry,
				  "\"%s\", entry %zu: it needs a name that no other entry has, "
				  "of up to 63 letters, digits, - and _",
				  key, i + 1);
	}
}

static bool is_list_of_texts(const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!json_is_string(json_array_get(list, i)))
			return false;
	return json_is_array(list);
}

/* Checks that a kernel has a command, or else can run as one of NPB's. */
static void check_kernel(const json_t *spec, const char *name, struct notes *problems)
{
	const json_t *command = json_object_get(json_object_get(spec, "commands"), name);
	const json_t *ranks = json_object_get(json_object_get(spec, "kernel_np"), name);
	json_int_t count = json_integer_value(ranks ?: json_object_get(spec, "cores")), side = 1;
	char entry[2 * CAMPAIGN_NAME_SIZE];

	snprintf(entry, sizeof(entry), "kernel %s", name);
	if (command && !json_is_string(command) &&
	    !(is_list_of_texts(command) && json_array_size(command)))
		notes_add(problems, NOTE_INPUT, entry,
			  "\"commands\", %s: give a list of words, or a line for the shell", name);
	if (!command && !*json_get_text(spec, "suite_root", ""))
		notes_add(problems, NOTE_INPUT, entry,
			  "%s needs an entry in \"commands\", or the \"suite_root\" of NPB-MPI",
			  name);
	if (command || (!ranks && notes_find(problems, "cores")))
		return;

	while (side * side < count && side < INT_MAX)
		side++;
	if (count < 1 ||
	    ((!strcasecmp(name, "bt") || !strcasecmp(name, "sp")) && side * side != count))
		notes_add(problems, NOTE_INPUT, entry,
			  "%s cannot run on %lld ranks; give it another number in \"kernel_np\", "
			  "which for BT and SP must be a square",
			  name, count);
}

/*
 * Checks a timer and a profile by the rules of TacVar's configuration. Some timers are only for one
 * consumer, such as npb-mpi. Which consumer a workload is shows only when it runs, so the setting
 * is good if any consumer takes it.
 */
static void check_setting(const json_t *spec, const char *timer, const json_t *profile,
			  struct notes *problems)
{
	static const char *const consumers[] = { "npb-omp", "lmbench", "npb-mpi" };
	char *events = campaign_events_of(profile);
	struct tacvar_config config = { 0 };
	bool is_good = false;

	snprintf(config.values[TACVAR_KEY_TIMER].text, TACVAR_VALUE_SIZE, "%s", timer);
	snprintf(config.values[TACVAR_KEY_NSTP].text, TACVAR_VALUE_SIZE, "%lld",
		 json_integer_value(json_object_get(spec, "tacvar_nstp")));
	snprintf(config.values[TACVAR_KEY_BACKEND].text, TACVAR_VALUE_SIZE, "%s",
		 json_get_text(profile, "backend", "?"));
	snprintf(config.values[TACVAR_KEY_NAMES].text, TACVAR_VALUE_SIZE, "%s", events ?: "");
	free(events);

	for (size_t i = 0; !is_good && i < ARRAY_SIZE(consumers); i++)
		is_good = tacvar_config_check(&config, consumers[i],
					      json_get_text(spec, "arch", ""));
	/* The fault is also the subject of the note, so that it is told only once. */
	if (!is_good)
		notes_add(problems, NOTE_INPUT, config.error, "timer %s with profile %s: %.500s",
			  timer, json_get_text(profile, "name", ""), config.error);
}

/* Checks the number of cells, each kernel, and each pair of a timer and a profile. */
static void check_matrix(const json_t *spec, struct notes *problems)
{
	const json_t *kernels = json_object_get(spec, "kernels"),
		     *timers = json_object_get(spec, "timers");
	const json_t *profiles = json_object_get(spec, "counter_profiles"), *profile;
	double repeats = json_number_value(json_object_get(spec, "repeats"));
	double nr_cells = (double)MAX(json_array_size(kernels), 1) *
			  (double)json_array_size(timers) * (double)json_array_size(profiles);
	size_t i;

	if (!is_list_of_texts(json_object_get(spec, "bind_args")))
		notes_add(problems, NOTE_INPUT, "bind_args",
			  "\"bind_args\" must be a list of words");
	if (repeats < 1 || repeats * nr_cells > CAMPAIGN_MAX_CELLS)
		notes_add(problems, NOTE_INPUT, "repeats",
			  "the campaign must have from 1 to %d runs; change \"repeats\", "
			  "or the kernels, timers or profiles",
			  CAMPAIGN_MAX_CELLS);
	if (nr_cells > CAMPAIGN_MAX_CELLS)
		return;

	for (i = 0; !notes_find(problems, "kernels") && i < json_array_size(kernels); i++)
		check_kernel(spec, name_at(kernels, i), problems);
	json_array_foreach(profiles, i, profile)
		for (size_t j = 0;
		     notes_count(problems) < MAX_PROBLEMS && j < json_array_size(timers); j++)
			check_setting(spec, name_at(timers, j), profile, problems);
}

struct notes *campaign_complete(json_t *spec)
{
	json_t *models = json_loads(required, 0, NULL), *defaults = json_loads(optional, 0, NULL);
	struct notes *problems = notes_new();
	struct utsname system;

	uname(&system);
	json_put(defaults, "arch", json_text(system.machine));
	if (json_is_object(spec)) {
		check_fields(spec, models, defaults, problems);
		check_names(spec, "kernels", JSON_STRING, problems);
		check_names(spec, "timers", JSON_STRING, problems);
		check_names(spec, "counter_profiles", JSON_OBJECT, problems);
		check_matrix(spec, problems);
	} else {
		notes_add(problems, NOTE_INPUT, "", "a campaign must be a JSON object");
	}
	json_decref(models);
	json_decref(defaults);
	return problems;
}
