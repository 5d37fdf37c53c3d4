// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Computes the convolution exactly, from the integral of the noise's curve.
 *
 * Let F be the noise's cumulative probability. A true time t is measured as less than m with
 * probability F(m - t). Within one piece of a curve, the times are spread evenly from some a to
 * some b, so the probability for that piece is the mean of F from m - b to m - a. With A as the
 * integral of F, that is
 *
 *     (A(m - a) - A(m - b)) / (b - a)
 *
 * F is made of straight pieces, so A is made of parabolas.
 */

#include <math.h>

#include "analysis/filter/convolution.h"

void convolution_init(struct convolution *convolution, const struct curve *noise)
{
	double area = 0;

	convolution->count = noise->count;
	for (size_t i = 0; i < noise->count; i++) {
		const struct knot *knot = &noise->knots[i], *next = knot + 1;

		convolution->pieces[i] = (struct convolution_piece){ knot->x, knot->p, 0, area };
		if (i + 1 == noise->count)
			break;
		convolution->pieces[i].half_density = (next->p - knot->p) / (next->x - knot->x) / 2;
		area += (next->x - knot->x) * (knot->p + next->p) / 2;
	}
}

void convolution_shares_below(const struct convolution *convolution, const struct curve *times,
			      double measured, double *shares_below)
{
	const struct convolution_piece *piece = &convolution->pieces[convolution->count - 1],
				       *previous_piece = NULL;
	double previous_area = 0, previous_offset = 0;

	for (size_t i = 0; i < times->count; i++) {
		double noise = measured - times->knots[i].x, offset, area;

		/* The times rise, so the noise that leads from them to @measured falls. */
		while (piece > convolution->pieces && piece->x > noise)
			piece--;
		offset = noise > piece->x ? noise - piece->x : 0;
		area = piece->area + offset * (piece->p + offset * piece->half_density);

		/*
		 * If both ends lie in one piece of the noise, the mean of F is its value in the
		 * middle. Subtracting two large areas would lose digits there.
		 */
		if (piece == previous_piece && offset > 0)
			shares_below[i - 1] = piece->p +
					      (offset + previous_offset) * piece->half_density;
		else if (i)
			shares_below[i - 1] = (previous_area - area) /
					      (times->knots[i].x - times->knots[i - 1].x);
		previous_piece = piece;
		previous_area = area;
		previous_offset = offset;
	}
}
