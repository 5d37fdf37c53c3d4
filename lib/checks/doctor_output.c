// SPDX-License-Identifier: GPL-2.0-or-later
/* Lays out the doctor's report as text and as JSON. */

#include "base/json.h"
#include "checks/doctor.h"

static const char *const status_names[] = {
	[DOCTOR_OK] = "ok",
	[DOCTOR_LIMITED] = "limited",
	[DOCTOR_MISSING] = "missing",
};

void doctor_print(const struct doctor_report *report, FILE *out)
{
	for (size_t i = 0; i < report->count; i++) {
		const struct doctor_result *result = &report->results[i];

		fprintf(out, "%-21s%-9s%s%s%s\n", result->name, status_names[result->status],
			result->detail, *result->fix ? "; fix: " : "", result->fix);
	}
	if (report->simulated)
		fputs("The PMU, RAPL and cpufreq above are simulated by perfvar_fakehw.ko.\n", out);
}

static json_t *result_to_json(const struct doctor_result *result)
{
	return json_pack("{s:s, s:s, s:o, s:o}", "name", result->name, "status",
			 status_names[result->status], "detail", json_text(result->detail), "fix",
			 json_text(*result->fix ? result->fix : NULL));
}

json_t *doctor_to_json(const struct doctor_report *report)
{
	json_t *checks = json_array();

	for (size_t i = 0; i < report->count; i++)
		json_array_append_new(checks, result_to_json(&report->results[i]));
	return json_pack("{s:b, s:o}", "simulated", report->simulated, "checks", checks);
}
