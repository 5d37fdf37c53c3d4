// SPDX-License-Identifier: GPL-2.0-or-later

#include <math.h>

#include "analysis/filter/blur.h"

void blur_init(struct blur *blur, const struct curve *noise)
{
	double area = 0;

	blur->count = noise->count;
	for (size_t i = 0; i < noise->count; i++) {
		const struct knot *knot = &noise->knots[i], *next = knot + 1;

		blur->pieces[i] = (struct blur_piece){ knot->x, knot->p, 0, area };
		if (i + 1 == noise->count)
			break;
		blur->pieces[i].half_density = (next->p - knot->p) / (next->x - knot->x) / 2;
		area += (next->x - knot->x) * (knot->p + next->p) / 2;
	}
}

void blur_chances(const struct blur *blur, const struct curve *times, double measured,
		  double *chances)
{
	const struct blur_piece *piece = &blur->pieces[blur->count - 1], *piece_before = NULL;
	double area_before = 0, offset_before = 0;

	for (size_t i = 0; i < times->count; i++) {
		double noise = measured - times->knots[i].x, offset, area;

		while (piece > blur->pieces && piece->x > noise)
			piece--;
		offset = noise > piece->x ? noise - piece->x : 0;
		area = piece->area + offset * (piece->p + offset * piece->half_density);

		/* Within one piece, the difference of two large areas would lose its digits. */
		if (piece == piece_before && offset > 0)
			chances[i - 1] = piece->p + (offset + offset_before) * piece->half_density;
		else if (i)
			chances[i - 1] = (area_before - area) /
					 (times->knots[i].x - times->knots[i - 1].x);
		piece_before = piece;
		area_before = area;
		offset_before = offset;
	}
}
