// SPDX-License-Identifier: GPL-2.0-or-later

#include <ctype.h>
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "campaign/spec.h"
#include "tacvar/config.h"
#include "util/file.h"
#include "util/program.h"
#include "util/input.h"
#include "util/staged.h"
#include "util/text.h"

#define NAME_CHARACTERS "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-"
#define MAX_SPEC_SIZE (1 << 20)

/* Each field with a value of its type. Those of the second have that value by default. */
static const char required[] =
	"{\"hostname\":\"\",\"cores\":1,\"kernels\":[],\"timers\":[],\"counter_profiles\":[],"
	"\"class\":\"\",\"mpi_home\":\"\",\"papi_home\":\"\"}";
static const char optional[] =
	"{\"bind_args\":[\"--map-by\",\"core\",\"--bind-to\",\"core\"],\"kernel_np\":{},"
	"\"workspace\":\"\",\"suite_root\":\"\",\"per_step\":true,\"npb_timer_flag\":true,"
	"\"pretest_np\":4,\"pretest_kernel\":\"MG\",\"pretest_class\":\"S\",\"tacvar_nstp\":10,"
	"\"arch\":\"\",\"commands\":{},\"repeats\":1,\"seed\":1,\"timeout_s\":0}";

json_t *campaign_read_json(const char *path, struct error *error)
{
	char *text = input_read_all(path, MAX_SPEC_SIZE, error);
	json_error_t problem;
	json_t *json;

	if (!text)
		return NULL;
	json = json_loads(text, JSON_REJECT_DUPLICATES, &problem);
	if (!json)
		error_set(error, 0, "%s: line %d, column %d: %s; it must be JSON", path,
			  problem.line, problem.column, problem.text);
	free(text);
	return json;
}

void campaign_lower_case(char out[CAMPAIGN_NAME_SIZE], const char *kernel)
{
	snprintf(out, CAMPAIGN_NAME_SIZE, "%s", kernel);
	for (char *c = out; *c; c++)
		*c = (char)tolower(*c);
}

char *campaign_events_of(const json_t *profile)
{
	const json_t *event;
	char *list = NULL;
	size_t i, size;
	FILE *out = open_memstream(&list, &size);

	if (!out)
		return NULL;
	json_array_foreach(json_object_get(profile, "events"), i, event)
		fprintf(out, "%s%s", i ? "," : "", json_string_value(event) ?: "?");
	fclose(out);
	return list;
}

static const char *describe_type(const json_t *model)
{
	if (json_is_integer(model))
		return "a whole number, from 0";
	if (json_is_boolean(model))
		return "true or false";
	return json_is_string(model) ? "text" : json_is_array(model) ? "a list" : "an object";
}

/* Fields may be in any letter case, and whole numbers written as 4.0 or 1e2. */
static void mend_fields(json_t *spec)
{
	json_t *given = json_copy(spec), *value;
	char lower[CAMPAIGN_NAME_SIZE];
	const char *key;

	json_object_foreach(given, key, value) {
		double real = json_real_value(value);
		/* The loop finds its place by @key, which therefore stays. */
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

static int check_fields(json_t *spec, json_t *models, json_t *defaults, struct error *error)
{
	const char *key;
	json_t *value;
	size_t i;

	mend_fields(spec);
	json_array_foreach(json_object_get(spec, "counter_profiles"), i, value)
		mend_fields(value);
	json_object_update_missing(spec, defaults);
	json_object_update(models, defaults);
	json_object_foreach(models, key, value) {
		const json_t *given = json_object_get(spec, key);

		if (!given || describe_type(given) != describe_type(value) || json_is_null(given) ||
		    json_is_real(given) || json_integer_value(given) < 0)
			return error_set(error, -EINVAL, "\"%s\" must be given as %s", key,
					 describe_type(value));
	}
	json_object_foreach(spec, key, value) {
		struct text_match match = { .wanted = key };

		for (void *model = json_object_iter(models); model && !json_object_get(models, key);
		     model = json_object_iter_next(models, model))
			text_match_offer(&match, json_object_iter_key(model));
		if (match.nearest)
			return error_set(error, -EINVAL,
					 "unknown field \"%.100s\"; did you mean \"%s\"?", key,
					 match.nearest);
	}
	return 0;
}

static const char *name_at(const json_t *list, size_t index)
{
	const json_t *item = json_array_get(list, index);

	return json_string_value(item) ?: json_get_text(item, "name", "");
}

/* They become parts of paths. */
static int check_names(const json_t *spec, const char *key, struct error *error)
{
	const json_t *list = json_object_get(spec, key);

	if (!json_array_size(list) || json_array_size(list) > 1000)
		return error_set(error, -EINVAL, "\"%s\" must have from 1 to 1000 entries", key);

	for (size_t i = 0; i < json_array_size(list); i++) {
		const char *name = name_at(list, i);
		bool is_good = *name && strlen(name) < CAMPAIGN_NAME_SIZE &&
			       !name[strspn(name, NAME_CHARACTERS)] &&
			       json_is_string(json_array_get(list, i)) == (*key != 'c');

		for (size_t j = 0; j < i; j++)
			is_good &= strcasecmp(name, name_at(list, j)) != 0;
		if (!is_good)
			return error_set(
				error, -EINVAL,
				"\"%s\", entry %zu: it needs a name of its own, of up to 63 letters, digits, - and _",
				key, i + 1);
	}
	return 0;
}

static bool are_words(const json_t *list)
{
	for (size_t i = 0; i < json_array_size(list); i++)
		if (!json_is_string(json_array_get(list, i)))
			return false;
	return json_is_array(list);
}

static int check_kernel(const json_t *spec, const char *name, struct error *error)
{
	const json_t *command = json_object_get(json_object_get(spec, "commands"), name);
	const json_t *ranks = json_object_get(json_object_get(spec, "kernel_np"), name);
	json_int_t count = json_integer_value(ranks ?: json_object_get(spec, "cores")), side = 1;

	if (command && !json_is_string(command) &&
	    !(are_words(command) && json_array_size(command)))
		return error_set(error, -EINVAL,
				 "\"commands\", %s: give a list of words, or a line for the shell",
				 name);
	if (command)
		return 0;
	if (!*json_get_text(spec, "suite_root", ""))
		return error_set(
			error, -EINVAL,
			"%s needs an entry in \"commands\", or the \"suite_root\" of NPB-MPI",
			name);

	while (side * side < count && side < INT_MAX)
		side++;
	if (count < 1 ||
	    ((!strcasecmp(name, "bt") || !strcasecmp(name, "sp")) && side * side != count))
		return error_set(
			error, -EINVAL,
			"%s cannot run on %lld ranks; set its \"kernel_np\", to a square for BT and SP",
			name, count);
	return 0;
}

/* Whether a timer suits a workload's consumer is for the workload to say. */
static int check_setting(const json_t *spec, const char *timer, const json_t *profile,
			 struct error *error)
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
	return is_good ? 0 :
			 error_set(error, -EINVAL, "timer %s with profile %s: %.500s", timer,
				   json_get_text(profile, "name", ""), config.error);
}

static int check_matrix(const json_t *spec, struct error *error)
{
	const json_t *kernels = json_object_get(spec, "kernels"),
		     *timers = json_object_get(spec, "timers");
	const json_t *profiles = json_object_get(spec, "counter_profiles"), *profile;
	double repeats = json_number_value(json_object_get(spec, "repeats"));
	int err = 0;
	size_t i;

	if (repeats < 1 || repeats * (double)(json_array_size(kernels) * json_array_size(timers) *
					      json_array_size(profiles)) >
				   CAMPAIGN_MAX_CELLS)
		return error_set(error, -EINVAL,
				 "with its \"repeats\", it must have from 1 to %d runs",
				 CAMPAIGN_MAX_CELLS);
	if (!are_words(json_object_get(spec, "bind_args")))
		return error_set(error, -EINVAL, "\"bind_args\" must be a list of words");

	for (i = 0; !err && i < json_array_size(kernels); i++)
		err = check_kernel(spec, name_at(kernels, i), error);
	json_array_foreach(profiles, i, profile)
		for (size_t j = 0; !err && j < json_array_size(timers); j++)
			err = check_setting(spec, name_at(timers, j), profile, error);
	return err;
}

int campaign_complete(json_t *spec, struct error *error)
{
	json_t *models = json_loads(required, 0, NULL), *defaults = json_loads(optional, 0, NULL);
	struct utsname system;
	int err;

	uname(&system);
	json_put(defaults, "arch", json_text(system.machine));
	err = json_is_object(spec) ? check_fields(spec, models, defaults, error) :
				     error_set(error, -EINVAL, "it must be an object");
	json_decref(models);
	json_decref(defaults);

	err = err ?: check_names(spec, "kernels", error);
	err = err ?: check_names(spec, "timers", error);
	err = err ?: check_names(spec, "counter_profiles", error);
	return err ?: check_matrix(spec, error);
}

static int find_digest(const json_t *spec, char digest[CAMPAIGN_DIGEST_SIZE], struct error *error)
{
	char *text = json_dumps(spec, JSON_COMPACT | JSON_SORT_KEYS | JSON_ENSURE_ASCII);
	int err = text ? program_filter((const char *[]){ "sha256sum", NULL }, NULL, text, digest,
					CAMPAIGN_DIGEST_SIZE, error) :
			 error_no_memory(error);

	free(text);
	return err;
}

int campaign_freeze(const char *folder, const json_t *spec, struct error *error)
{
	struct staged_files files = { .folder = folder };
	char digest[CAMPAIGN_DIGEST_SIZE];
	int err = file_open("%s/" CAMPAIGN_DIGEST, folder);
	FILE *out;

	if (err >= 0) {
		close(err);
		return error_set(error, -EEXIST,
				 "%s already holds a campaign; choose another folder", folder);
	}

	err = find_digest(spec, digest, error);
	out = err ? NULL : staged_open(&files, CAMPAIGN_SPEC);
	if (out) {
		json_dumpf(spec, out, JSON_INDENT(2) | JSON_SORT_KEYS);
		fputc('\n', out);
		out = staged_open(&files, CAMPAIGN_DIGEST);
	}
	if (out)
		fprintf(out, "%s\n", digest);
	return staged_finish(&files, err, error);
}

int campaign_open(struct campaign *campaign, const char *folder, struct error *error)
{
	char path[PATH_MAX], frozen[CAMPAIGN_DIGEST_SIZE];
	struct error why;
	int err;

	snprintf(path, sizeof(path), "%s/" CAMPAIGN_SPEC, folder);
	*campaign = (struct campaign){ .folder = realpath(folder, NULL),
				       .spec = campaign_read_json(path, error) };
	if (!campaign->spec || !campaign->folder)
		return -EINVAL;

	err = find_digest(campaign->spec, campaign->digest, error);
	if (err)
		return err;
	file_read(frozen, sizeof(frozen), "%s/" CAMPAIGN_DIGEST, folder);
	if (strcmp(frozen, campaign->digest) != 0)
		return error_set(
			error, -EINVAL,
			"%s has changed since it was frozen, or never was; fix: perfvar campaign init NEW_FOLDER --spec %s",
			path, path);
	err = campaign_complete(campaign->spec, &why);
	return err ? error_set(error, err, "%s: %s", path, why.text) : 0;
}

void campaign_close(struct campaign *campaign)
{
	free(campaign->folder);
	json_decref(campaign->spec);
}
