// SPDX-License-Identifier: GPL-2.0-only OR MIT
/*
 * Regresses the pace and the density on the stretch. While the density does not follow the
 * frequency, instructions and misses agree, and the blend with the least noise is used. Once it
 * does, the one that shows the larger loss is believed, unless physics rules that one out.
 */

#include "blend.h"

#define NS_PER_US 1000

/* The time constant of the sums, in intervals. */
#define MEMORY 2048

/* The noise that is assumed until a few pairs of intervals have shown the real one. */
#define FIRST_NOISE FIXED_PERCENT(5)

/* A density this noisy is of a mixture of codes, whose instructions are not worth the same. */
#define MIXTURE_NOISE FIXED_PERCENT(40)

/* A smaller change of the stretch is only the error of measuring it. */
#define MIN_CHANGE (FIXED_ONE * 15 / 1000)

/* A thread that polls is taken to run up to this many instructions for each of its misses. */
#define POLL_INSTRUCTIONS 48
/* Even without polling, interrupts make up to this many misses in a microsecond. */
#define BACKGROUND_MISSES (FIXED_ONE / 4)
/* Polling is taken to run at most this share of the instructions. */
#define MAX_DILUTION FIXED_PERCENT(60)
/* The budget allows for less of that than the bound does, or spinning would save nothing. */
#define MIN_SAFE_BLEND (-FIXED_PERCENT(40))
/* A thread that polls and takes turns with the program gets up to this share of the CPU. */
#define POLL_SHARE FIXED_PERCENT(50)

/* By how much a count's time per event grows with the stretch, both as logarithms. */
struct slopes {
	int64_t instructions, misses;
};

static void accumulate(int64_t *sum, int64_t amount)
{
	*sum += amount - *sum / MEMORY;
}

static void add_pair(struct blend_estimate *sums, const struct observation *from,
		     const struct observation *to)
{
	int64_t stretch = fixed_change(from->stretch, to->stretch);
	int64_t pace = fixed_change(from->pace, to->pace);
	int64_t density = fixed_change(from->density, to->density);
	bool is_steady = governor_magnitude(stretch) < MIN_CHANGE;
	/* The choice between two lower states may have followed the misses, so it shows nothing. */
	bool is_test = !is_steady &&
		       (from->level != CLOCK_LEVEL_LOWER || to->level != CLOCK_LEVEL_LOWER);

	/* The noise comes from steady pairs alone, so that a curved response does not add to it. */
	accumulate(&sums->steady_pairs, is_steady * FIXED_ONE);
	accumulate(&sums->steady.pace_pace, is_steady * pace * pace);
	accumulate(&sums->steady.pace_density, is_steady * pace * density);
	accumulate(&sums->steady.density_density, is_steady * density * density);

	accumulate(&sums->stretch_stretch, is_test * stretch * stretch);
	accumulate(&sums->stretch_pace, is_test * stretch * pace);
	accumulate(&sums->stretch_density, is_test * stretch * density);
}

/* Returns the variance of a change, given the sum of its @squares over the steady pairs. */
static int64_t variance_of(const struct blend_estimate *sums, int64_t squares)
{
	return fixed_over(squares + FIRST_NOISE * FIRST_NOISE, sums->steady_pairs + FIXED_ONE);
}

/* Returns the standard error of that change's slope over the stretch. */
static int64_t standard_error(const struct blend_estimate *sums, int64_t squares)
{
	/* The variance grows by half, since two pairs share each interval at the top. */
	return (int64_t)governor_square_root(governor_scale(variance_of(sums, squares) * 3 / 2,
							    FIXED_ONE * FIXED_ONE,
							    sums->stretch_stretch));
}

/* Returns how sure it is that @value is above zero: not at all at two errors, and fully at four. */
static int64_t certainty(int64_t value, int64_t error)
{
	return governor_clamp(fixed_over(value, 2 * error + 1) - FIXED_ONE, 0, FIXED_ONE);
}

static bool is_one_cpu(const struct observation *mean)
{
	return mean->cpus < FIXED_PERCENT(110);
}

/*
 * The misses slow down less than the instructions. Either some instructions are spinning, or some
 * misses go with time. Returns whether there would have to be too many of those for interrupts.
 */
static bool exceeds_background(struct slopes slopes, const struct observation *mean)
{
	int64_t misses_per_us = fixed_over(NS_PER_US * FIXED_ONE, mean->cost);

	return governor_scale_signed(misses_per_us, slopes.instructions - slopes.misses,
				     slopes.instructions) > BACKGROUND_MISSES;
}

/* The share of the instructions that polling would run, if every miss came from polling. */
static int64_t polling_share(const struct observation *mean)
{
	return mean->density / FIXED_ONE * POLL_INSTRUCTIONS;
}

/*
 * A thread that polls also runs instructions for each miss, and those go with time too. They hide
 * a part of the loss even from the pace. Returns the negative blend that brings that part back.
 */
static int64_t blend_for_polling(const struct observation *mean)
{
	int64_t dilution = governor_min(polling_share(mean), MAX_DILUTION);

	return -fixed_over(dilution, FIXED_ONE - dilution);
}

/* No count tells polling from work that has about as many misses per instruction. */
static bool looks_like_polling(const struct observation *mean)
{
	return polling_share(mean) > MAX_DILUTION;
}

/*
 * The misses slow down more than the instructions. Either threads spin ever longer for one that
 * computes, or a prefetcher hides ever more misses. Returns how sure it is that the instructions
 * may be trusted. No real work slows down more than the clock. A single CPU that spins has nothing
 * to fear either, since the CPU that it waits for keeps the budget.
 */
static int64_t trust_in_instructions(struct slopes slopes, int64_t error,
				     const struct observation *mean)
{
	if (is_one_cpu(mean))
		return FIXED_ONE;
	return certainty(slopes.misses - FIXED_ONE, error + FIXED_PERCENT(1));
}

static int64_t between(int64_t from, int64_t to, int64_t share)
{
	return from + fixed_times(share, to - from);
}

void blend_learn(struct blend_estimate *progress, const struct observation *from,
		 const struct observation *to, const struct observation *mean)
{
	int64_t pace_slope, density_slope, quietest, sure, likely, safe, lowest;
	const struct moments *steady = &progress->steady;
	struct slopes slopes;

	add_pair(progress, from, to);
	pace_slope = fixed_over(progress->stretch_pace, progress->stretch_stretch);
	density_slope = fixed_over(progress->stretch_density, progress->stretch_stretch);
	slopes = (struct slopes){ pace_slope, pace_slope - density_slope };

	quietest = governor_clamp(fixed_over(steady->pace_density, steady->density_density), 0,
				  FIXED_ONE);
	sure = certainty(governor_magnitude(density_slope),
			 standard_error(progress, steady->density_density));
	progress->lowest_blend = 0;
	if (density_slope < 0) {
		int64_t error = standard_error(progress, moments_at(steady, FIXED_ONE));
		bool is_mixture = variance_of(progress, steady->density_density) >
				  MIXTURE_NOISE * MIXTURE_NOISE;

		likely = FIXED_ONE - trust_in_instructions(slopes, error, mean);
		safe = is_mixture ? FIXED_ONE : likely;
	} else {
		/* No count tells polling from spinning, so only the user can rule polling out. */
		likely = !to->may_poll && exceeds_background(slopes, mean) ? FIXED_ONE : 0;
		lowest = to->may_poll ? blend_for_polling(mean) : likely;
		safe = governor_max(lowest, MIN_SAFE_BLEND);
		progress->lowest_blend = fixed_times(sure, lowest);
	}
	progress->blend = between(quietest, likely, sure);
	progress->safe_blend = between(quietest, safe, sure);
	progress->hidden = to->may_poll && looks_like_polling(mean) ? POLL_SHARE : 0;
	progress->swings =
		sure ? 0 : variance_of(progress, fixed_times(quietest, steady->pace_density));
	progress->noise = variance_of(progress, moments_at(steady, progress->blend));
}
