// SPDX-License-Identifier: GPL-2.0-or-later
/* A comparison as a page. */

#include <math.h>
#include <sys/param.h>

#include "base/json.h"
#include "report/render/html.h"
#include "report/sections/compare.h"

#define MAX_TABLE_ROWS 200
#define MAX_BARS 20
#define MAX_DRAWN 6
#define MAX_CURVES 20
#define MAX_DOTS 500
#define MAX_WARNINGS 20

static void add_table(struct html *html, const struct comparison *comparison)
{
	size_t nr_regions = 0;

	html_table(html, COMPARE_HEADINGS, NULL);
	array_for_each(row, &comparison->rows) {
		struct compare_cells cells = compare_cells(row);
		char tag[32];

		nr_regions += row->sides[0]->kind == QUANTITY_REGION;
		if (nr_regions > MAX_TABLE_ROWS && row->sides[0]->kind <= QUANTITY_SUM)
			continue;
		fputs("<tr>", html->out);
		html_element(html, row->sides[0]->kind == QUANTITY_SUM ? "td class=part" : "td",
			     "%s", compare_label(row));
		snprintf(tag, sizeof(tag), "td class=%s", change_verdict_name(row->change.verdict));
		for (size_t i = 0; i < COMPARE_NR_CELLS; i++)
			html_element(html, i + 1 < COMPARE_NR_CELLS ? "td" : tag, "%s",
				     cells.texts[i]);
	}
	fputs("</table>\n", html->out);
	html_element(html, "p class=aside", COMPARE_LEGEND "%s", 100 * comparison->tolerance,
		     nr_regions > MAX_TABLE_ROWS ? " The text and the JSON have further regions." :
						   "");
}

/* Counts of rare events change by factors, and would dwarf the rest. */
static void draw_changes(struct html *html, const struct comparison *comparison)
{
	static const uint32_t colors[] = { [CHANGE_INCONCLUSIVE] = 0x888888,
					   [CHANGE_SAME] = 0x0072b2,
					   [CHANGE_FASTER] = 0x009e73,
					   [CHANGE_SLOWER] = 0xd55e00 };
	struct plot plot = { .name = "changes",
			     .x_label = "change from A to B (%)",
			     .width = HTML_WIDTH };
	struct plot_panel *panel = plot_add_panel(&plot, "%s", "");
	struct plot_series *series = plot_add_series(panel, "", PLOT_THIN_LINE, 0);
	const struct compared *rows[MAX_BARS];
	const char *names[MAX_BARS];
	double reach = comparison->tolerance;
	size_t count = 0;

	array_for_each(row, &comparison->rows)
		if (count < MAX_BARS && row->sides[0]->kind != QUANTITY_SUM &&
		    (row->sides[0]->is_time || row->sides[0]->kind == QUANTITY_ENERGY))
			rows[count++] = row;
	plot_add_point(series, 0, 0);
	plot_add_point(series, 0, (double)count);
	for (size_t verdict = 0; verdict < ARRAY_SIZE(colors); verdict++) {
		series = plot_add_series(panel, change_verdict_name(verdict), PLOT_RANGES,
					 colors[verdict]);
		for (size_t i = 0; i < count; i++) {
			const struct change *change = &rows[count - 1 - i]->change;

			names[i] = rows[count - 1 - i]->sides[0]->name;
			reach = fmax(reach, fmin(fmax(change->high, -change->low),
						 1 + fabs(change->estimate)));
			if (change->verdict == verdict)
				*plot_add_point(series, 0, 0) =
					(struct plot_point){ 100 * change->estimate,
							     (double)i + 0.5, 100 * change->low,
							     100 * change->high };
		}
	}
	panel->row_names = names;
	panel->nr_rows = count;
	panel->y_max = (double)count;
	plot.x_max = 105 * reach + 0.1;
	plot.x_min = -fmin(plot.x_max, 100);
	plot.height = 110 + 28 * (int)MAX(count, 3);
	html_figure(html, &plot, "Each change of time or energy, with its interval.");
}

static void draw_row(struct html *html, const struct compared *row, size_t number, bool as_curves)
{
	struct plot_unit unit = plot_time_unit(row->values[0]);
	char name[32];
	struct plot plot = { .name = name,
			     .title = row->sides[0]->name,
			     .x_label = as_curves ? "percentile" : "run",
			     .width = HTML_WIDTH / 2,
			     .height = 320,
			     .x_max = as_curves ? 100 : 0 };
	struct plot_panel *panel = plot_add_panel(&plot, "%s (%s)",
						  as_curves ? "time of a call" :
						  row->sides[0]->kind == QUANTITY_REGION ?
							      "median call" :
							      "time",
						  unit.name);

	for (int side = 0; side < 2; side++) {
		const struct quantity *quantity = row->sides[side];
		size_t step = howmany(quantity->runs.count, as_curves ? MAX_CURVES : MAX_DOTS);
		struct plot_series *series =
			plot_add_series(panel, side ? "B" : "A",
					as_curves ? PLOT_THIN_LINE : PLOT_MARKS, plot_color(side));

		for (size_t run = 0; run < quantity->runs.count; run += step) {
			const struct observed *observed = &quantity->runs.items[run];

			for (size_t i = 0; as_curves && i < SET_NR_QUANTILES; i++)
				plot_add_point(series, 100 * ((double)i + 0.5) / SET_NR_QUANTILES,
					       observed->quantiles_ns[i] / unit.ns);
			plot_add_point(series, (double)observed->run + 1,
				       as_curves ? NAN : observed->value / unit.ns);
			if (!as_curves)
				plot.x_max = fmax(plot.x_max, (double)observed->run + 2);
		}
	}
	panel->is_logarithmic = true;
	snprintf(name, sizeof(name), "row-%zu-%s", number, as_curves ? "quantiles" : "runs");
	html_figure(html, &plot, as_curves ? "Each run's inverse CDF." : "Run by run.");
}

/* Those that have changed come first. */
static void draw_rows(struct html *html, const struct comparison *comparison)
{
	size_t count = 0;

	for (int has_changed = 1; has_changed >= 0; has_changed--) {
		array_for_each(row, &comparison->rows) {
			if (count == MAX_DRAWN || row->sides[0]->kind > QUANTITY_REGION ||
			    (row->change.verdict >= CHANGE_FASTER) != has_changed)
				continue;
			html_element(html, "h2", "%s", row->sides[0]->name);
			fputs("<div class=row>\n", html->out);
			draw_row(html, row, ++count, false);
			if (row->sides[0]->kind == QUANTITY_REGION)
				draw_row(html, row, count, true);
			fputs("</div>\n", html->out);
		}
	}
}

int compare_write_html(const struct comparison *comparison, const char *path, const char *figures,
		       struct error *error)
{
	struct html html;
	char text[512];
	int err;

	snprintf(text, sizeof(text), "%.200s against %.200s", comparison->sets[1].path,
		 comparison->sets[0].path);
	err = html_open(&html, path, figures, text, error);
	if (err)
		return err;
	for (int side = 0; side < 2; side++)
		html_element(&html, "p class=aside", "%s",
			     compare_describe(text, sizeof(text), comparison, side));
	for (size_t i = 0; i < MIN(notes_count(comparison->warnings), MAX_WARNINGS); i++)
		html_element(&html, "p class=warning", "Warning: %s.",
			     notes_get(comparison->warnings, i)->why);
	html_element(&html, "h2", "Changes");
	add_table(&html, comparison);
	draw_changes(&html, comparison);
	draw_rows(&html, comparison);
	return html_close(&html, error);
}
