// SPDX-License-Identifier: GPL-2.0-or-later
/* The tree of call paths: which regions were called inside which, and for how long. */

#include <stdlib.h>
#include <sys/param.h>

#include "report/sections/sections.h"

#define MAX_PATHS_IN_TEXT 20
/* A document is collected in memory, so even JSON and --all have a limit. */
#define MAX_PATHS_WRITTEN 10000
/* Deeper rows are not indented further, and give their depth as a number. */
#define MAX_INDENT 12

/* A path's place in the tree that is written. The lists end with PATH_NONE. */
struct branch {
	/* The largest sum on this path or below it, so that no path outweighs its parent. */
	uint64_t weight_ns;
	uint32_t first_child, next_sibling;
	size_t row;
};

static int heaviest_first(const void *left, const void *right, void *data)
{
	uint32_t a = *(const uint32_t *)left, b = *(const uint32_t *)right;
	const struct branch *branches = data;

	if (branches[a].weight_ns != branches[b].weight_ns)
		return branches[a].weight_ns > branches[b].weight_ns ? -1 : 1;
	return (a > b) - (a < b);
}

/* Links the @count heaviest paths, and returns the first outermost one. @order is scratch space. */
static uint32_t link_heaviest(const struct nesting *nesting, struct branch *branches,
			      uint32_t *order, size_t count)
{
	uint32_t first = PATH_NONE;

	for (size_t i = nesting->paths.count; i--;) {
		const struct call_path *path = &nesting->paths.items[i];

		order[i] = i;
		branches[i].first_child = PATH_NONE;
		branches[i].weight_ns = MAX(branches[i].weight_ns, path->sum_ns);
		if (path->parent != PATH_NONE)
			branches[path->parent].weight_ns = MAX(branches[path->parent].weight_ns,
							       branches[i].weight_ns);
	}
	qsort_r(order, nesting->paths.count, sizeof(*order), heaviest_first, branches);

	while (count--) {
		uint32_t index = order[count], parent = nesting->paths.items[index].parent;
		uint32_t *list = parent == PATH_NONE ? &first : &branches[parent].first_child;

		branches[index].next_sibling = *list;
		*list = index;
	}
	return first;
}

/* Returns the path that is written after @index, or PATH_NONE. */
static uint32_t next_path(const struct nesting *nesting, const struct branch *branches,
			  uint32_t index)
{
	if (branches[index].first_child != PATH_NONE)
		return branches[index].first_child;
	while (index != PATH_NONE && branches[index].next_sibling == PATH_NONE)
		index = nesting->paths.items[index].parent;
	return index == PATH_NONE ? PATH_NONE : branches[index].next_sibling;
}

static void write_path(const struct summary *summary, struct document *document,
		       const struct branch *branches, uint32_t index)
{
	const struct call_path *paths = summary->nesting.paths.items, *path = &paths[index];
	const struct region_summary *region = &summary->regions.items[path->region];
	struct value label = value_text(region->label);
	double share = NAN;
	char deep[512];

	label.indent = MIN(path->depth, MAX_INDENT);
	if (path->depth > MAX_INDENT) {
		snprintf(deep, sizeof(deep), "[%u] %s", path->depth, region->label);
		label.shown = deep;
		document_footnote(document, "A region that is marked [N] lies inside N others.");
	}

	document_row(document, "nesting", branches[index].row);
	document_member(document, "name", value_text(region->name));
	document_cell(document, "label", "Nesting", label);
	document_member(document, "depth", value_whole(path->depth, UNIT_PLAIN));
	document_json(document, "parent", NULL);
	if (path->parent != PATH_NONE) {
		document_member(document, "parent",
				value_whole(branches[path->parent].row, UNIT_PLAIN));
		share = (double)path->sum_ns / (double)paths[path->parent].sum_ns;
	}
	document_cell(document, "count", "calls", value_whole(path->calls, UNIT_PLAIN));
	document_cell(document, "sum_ns", "sum", value_whole(path->sum_ns, UNIT_NS));
	document_cell(document, "own_ns", "own",
		      value_if(!path->has_gap, value_whole(path->own_ns, UNIT_NS)));
	document_cell(document, NULL, "of parent",
		      value_shown_as(path->depth ? NULL : "", value_real(share, UNIT_SHARE)));
}

static void write_limits(const struct summary *summary, struct document *document, size_t count)
{
	const struct nesting *nesting = &summary->nesting;
	size_t nr_left_out = nesting->paths.count - count;

	if (nr_left_out)
		document_footnote(document, "%zu smaller path%s left out%s.", nr_left_out,
				  nr_left_out == 1 ? " is" : "s are",
				  count < MAX_PATHS_WRITTEN ? "; --all lists more" : "");
	if (nesting->depth_limit)
		document_footnote(
			document,
			"There are too many paths, so they are followed only to a depth of %u.",
			nesting->depth_limit - 1);
	if (nesting->has_overlap)
		document_footnote(
			document,
			"Some calls overlap without nesting, and the time that they share counts for both.");
	if (summary->region_gaps)
		document_footnote(
			document,
			"Dropped calls are missing from this tree, so the calls inside them appear higher up.");
}

void write_nesting(const struct report *report, struct document *document)
{
	const struct summary *summary = report->summary;
	const struct nesting *nesting = &summary->nesting;
	size_t count = MIN(MIN(nesting->paths.count, MAX_PATHS_WRITTEN),
			   report_row_limit(report, document, MAX_PATHS_IN_TEXT));
	struct branch *branches = calloc(nesting->paths.count + 1, sizeof(*branches));
	uint32_t *order = calloc(nesting->paths.count + 1, sizeof(*order));
	bool is_whole = count == nesting->paths.count && !nesting->depth_limit &&
			!summary->region_gaps;
	size_t row = 0;

	document_json(document, "nesting", nesting->obstacle ? NULL : json_array());
	document_member(document, "nesting_complete", value_truth(is_whole && !nesting->obstacle));
	if (!branches || !order) {
		document_fail(document, -ENOMEM, NULL);
	} else if (count) {
		document_table(document, "How the regions nest");
		for (uint32_t index = link_heaviest(nesting, branches, order, count);
		     index != PATH_NONE; index = next_path(nesting, branches, index)) {
			branches[index].row = row++;
			write_path(summary, document, branches, index);
		}
		write_limits(summary, document, count);
		document_end_table(document);
	}
	free(branches);
	free(order);
}
