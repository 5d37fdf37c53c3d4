// SPDX-License-Identifier: GPL-2.0-or-later
/* Converts between ticks and the seconds that files hold. */

#include <float.h>
#include <math.h>

#include "base/text.h"
#include "sim/model/ticks.h"

bool ticks_from_seconds(double seconds, int64_t *us)
{
	double exact = seconds * TICKS_PER_S, nearest = rint(exact);

	if (!(fabs(seconds) <= TICKS_MAX_S))
		return false;
	*us = (int64_t)nearest + (exact - nearest > 2 * DBL_EPSILON * fabs(exact));
	return true;
}

char *ticks_put(char *out, int64_t us)
{
	uint64_t magnitude = us < 0 ? -us : us, rest = magnitude % TICKS_PER_S;
	uint64_t place = TICKS_PER_S / 10;

	if (us < 0)
		*out++ = '-';
	out = text_put_u64(out, magnitude / TICKS_PER_S);
	*out++ = '.';
	do {
		*out++ = (char)('0' + rest / place);
		rest %= place;
		place /= 10;
	} while (rest && place);
	return out;
}
