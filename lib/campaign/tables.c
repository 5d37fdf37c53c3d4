// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Writes the CSV tables of a campaign's summary, with the names and columns that TacVar gives them.
 */

#include "base/cell.h"
#include "campaign/summary.h"
#include "compat/tacvar/journal.h"

/* Prints a comma and a cell of text. */
static void text_cell(FILE *out, const char *text)
{
	tacvar_print_cell(out, text, strlen(text));
}

static void begin_row(FILE *out, const struct result *result)
{
	cell_print(out, result->timer, strlen(result->timer));
	text_cell(out, result->profile);
	text_cell(out, result->kernel);
}

static void print_overall(FILE *out, const struct result *result)
{
	begin_row(out, result);
	text_cell(out, cell_outcome_names[result->outcome]);
	fputc(',', out);
	if (result->times.values.count)
		fprintf(out, "%.10g", sample_quantile(&result->times, 0.5));
	text_cell(out, result->klass);
	fprintf(out, result->nr_ranks ? ",%ld" : ",", result->nr_ranks);
	text_cell(out, result->backend);
	text_cell(out, result->events);
	fputc('\n', out);
}

static void print_distribution(FILE *out, const struct result *result, const struct sample *sample)
{
	if (!sample->values.count)
		return;

	begin_row(out, result);
	fprintf(out, ",%zu,%.15g,%.15g,%.15g,%.15g,%.15g,%.15g,%.6g\n", sample->values.count,
		sample_quantile(sample, 0), sample_quantile(sample, 0.5), results_mean(sample),
		sample_quantile(sample, 0.9), sample_quantile(sample, 0.99),
		sample_quantile(sample, 1), results_variation(sample));
}

static void print_totals(FILE *out, const struct result *result)
{
	print_distribution(out, result, &result->totals);
}

static void print_steps(FILE *out, const struct result *result)
{
	print_distribution(out, result, &result->steps);
}

static void print_details(FILE *out, const struct result *result)
{
	array_for_each(detail, &result->details) {
		begin_row(out, result);
		fprintf(out, ",%d", detail->id);
		text_cell(out, detail->name);
		fprintf(out, ",%.10g,%.10g,%.10g\n", detail->min_s, detail->max_s, detail->mean_s);
	}
}

void campaign_write_tables(struct staged_files *files, const struct results *results)
{
	static const struct {
		const char *name, *columns;
		void (*print)(FILE *out, const struct result *result);
	} tables[] = {
		{ "overall_runtime", "status,nas_time_s,nas_class,nas_np,backend,events",
		  print_overall },
		{ "total_dist_stats", "n,min,p50,mean,p90,p99,max,cv", print_totals },
		{ "step_dist_stats", "n,min,p50,mean,p90,p99,max,cv", print_steps },
		{ "detail_from_stdout", "timer_id,timer_name,min_s,max_s,avg_s", print_details },
	};

	for (size_t i = 0; i < ARRAY_SIZE(tables); i++) {
		FILE *out = staged_open(files, "summary/%s.csv", tables[i].name);

		if (!out)
			return;
		fprintf(out, "timer,profile,kernel,%s\n", tables[i].columns);
		array_for_each(result, &results->cells)
			tables[i].print(out, result);
	}
}
