// SPDX-License-Identifier: GPL-2.0-or-later
/* Says how much the policy "budget" has slowed the program, and whether its budget held. */

#include <string.h>

#include "governors/config.h"
#include "report/sections/sections.h"

/* The slowdown swings about the budget, so it may end this far above. */
#define HELD_WITHIN_POINTS 1
#define UJ_PER_J 1e6

static const char *tunable_of(const struct dvfs_summary *dvfs, const char *name)
{
	return json_get_text(json_object_get(dvfs->description, "tunables"), name, "");
}

/* Returns the slowdown that the policy "budget" was allowed, or NAN for any other policy. */
static double budget_percent(const struct dvfs_summary *dvfs)
{
	uint64_t slowdown;

	if (governor_parse_number(&slowdown, GOVERNOR_PERCENT, tunable_of(dvfs, "slowdown")))
		return NAN;
	return (double)slowdown / GOVERNOR_ONE;
}

/* The budget is said to have held only if even @highest is within it. All are in percent. */
static const char *write_verdict(struct document *document, double budget, double lowest,
				 double highest)
{
	bool has_held = highest <= budget + HELD_WITHIN_POINTS;
	bool is_broken = lowest > budget + HELD_WITHIN_POINTS;

	document_member(document, "budget_held",
			value_if(has_held || is_broken, value_truth(has_held)));
	return has_held ? "held" : is_broken ? "did NOT hold" : NULL;
}

static void write_estimate(struct document *document, const struct dvfs_summary *dvfs,
			   double budget)
{
	bool has_estimate = !isnan(budget) && dvfs->frequencies.count;
	double estimate = has_estimate ? 100.0 * (double)dvfs->slowdown_ppm / PPM : NAN;
	double bound = 100.0 * (double)dvfs->slowdown_bound_ppm / PPM;
	const char *verdict;

	/* Without a bound, as in a run of the first release, the estimate may be far too low. */
	if (!has_estimate || !dvfs->has_slowdown_bound)
		bound = NAN;
	document_member(document, "estimated_slowdown_percent", value_real(estimate, UNIT_PLAIN));
	verdict = write_verdict(document, budget, estimate, bound);
	if (!has_estimate)
		return;

	document_member(document, "slowdown_bound_percent", value_real(bound, UNIT_PLAIN));
	if (isnan(bound))
		document_footnote(document, "The counters give an estimated slowdown of %.1f%%.",
				  estimate);
	else
		document_footnote(
			document,
			"The counters give an estimated slowdown of %.1f%%, and of at most %.1f%%.",
			estimate, bound);
	if (verdict)
		document_footnote(document, "By that estimate, the budget of %g%% %s.", budget,
				  verdict);
	else
		document_footnote(
			document,
			"That does not tell whether the budget of %g%% held. To measure the slowdown, add --progress.",
			budget);
	if (!verdict && !isnan(bound) && strcmp(tunable_of(dvfs, "polling"), "0") != 0)
		document_footnote(
			document,
			"If no thread polls a device, --set polling=0 may save more and narrow the estimate.");
}

static void write_step_energy(struct document *document, const struct progress_summary *progress)
{
	double used = progress->steps ? progress->step_uj : NAN;
	double top = progress->steps ? progress->top_step_uj : NAN;

	document_member(document, "energy_per_step_uj", value_real(used, UNIT_PLAIN));
	document_member(document, "top_energy_per_step_uj", value_real(top, UNIT_PLAIN));
	if (!isnan(top) && progress->nr_compared)
		document_footnote(
			document,
			"The packages and memory used %.4g J for each step, against %.4g J at the top frequency.",
			used / UJ_PER_J, top / UJ_PER_J);
	else if (!isnan(used))
		document_footnote(document, "The packages and memory used %.4g J for each step.",
				  used / UJ_PER_J);
}

static void write_measurement(struct document *document, const struct dvfs_summary *dvfs,
			      double budget)
{
	const struct progress_summary *progress = &dvfs->progress;
	const char *region = json_get_text(dvfs->description, "progress", "?"), *verdict;
	double estimate = progress->nr_compared ? 100 * progress->slowdown.estimate : NAN;
	double low = progress->steps ? 100 * progress->slowdown.low : NAN;
	double high = progress->steps ? 100 * progress->slowdown.high : NAN;

	document_member(document, "estimated_slowdown_percent", value_real(NAN, UNIT_PLAIN));
	verdict = write_verdict(document, budget, low, high);
	document_enter(document, "measured");
	document_member(document, "steps", value_whole(progress->steps, UNIT_PLAIN));
	document_member(document, "slowdown_percent", value_real(estimate, UNIT_PLAIN));
	document_member(document, "low_percent", value_real(low, UNIT_PLAIN));
	document_member(document, "high_percent", value_real(high, UNIT_PLAIN));

	if (!progress->steps)
		document_footnote(document, "No slowdown was measured, since `%s` had no steps.",
				  region);
	else if (!progress->nr_compared)
		document_footnote(
			document,
			"The run was too short to compare the steps of `%s`. The slowdown was at most %.1f%%.",
			region, high);
	else
		document_footnote(
			document,
			"The measured slowdown of `%s` was %.1f%% (95%% interval: %.1f%% to %.1f%%).",
			region, estimate, low, high);
	if (verdict)
		document_footnote(document, "The budget of %g%% %s.", budget, verdict);
	else if (progress->steps)
		document_footnote(
			document,
			"That does not tell whether the budget of %g%% held. A longer run narrows the interval.",
			budget);
	write_step_energy(document, progress);
	document_leave(document);
}

void write_budget(struct document *document, const struct dvfs_summary *dvfs)
{
	if (json_object_get(dvfs->description, "progress"))
		write_measurement(document, dvfs, budget_percent(dvfs));
	else
		write_estimate(document, dvfs, budget_percent(dvfs));
}
