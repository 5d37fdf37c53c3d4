// SPDX-License-Identifier: GPL-2.0-or-later

#include <stdlib.h>

#include "cli.h"
#include "report/sections/report_table.h"

static int heaviest_first(const void *left, const void *right)
{
	const struct ranked *a = left, *b = right;

	if (a->weight != b->weight)
		return a->weight > b->weight ? -1 : 1;
	return a->index < b->index ? -1 : 1;
}

struct ranked *report_rank(const struct run *run, size_t count, size_t shown,
			   uint64_t (*weigh)(const struct run *run, size_t index))
{
	struct ranked *order = cli_need(calloc(count, sizeof(*order)));

	for (size_t i = 0; i < count; i++)
		order[i] = (struct ranked){ i, weigh(run, i) };
	if (shown < count)
		qsort(order, count, sizeof(*order), heaviest_first);
	return order;
}

const char *report_heading(const struct run_event *event)
{
	if (!strcmp(event->name, "context-switches"))
		return "switches";
	return strcmp(event->name, "page-faults") ? event->name : "faults";
}

void report_count_cell(struct text_table *grid, const struct run_event *event, struct count count)
{
	struct number_text figure = (event->is_time ? format_time :
						      format_count)((double)count.value);

	if (!count.known)
		text_table_cell(grid, "-");
	else if (count.coverage_ppm < PPM)
		text_table_cell(grid, "%s (%u%%)", figure.text, count.coverage_ppm / (PPM / 100));
	else
		text_table_cell(grid, "%s", figure.text);
}
