# SPDX-License-Identifier: GPL-2.0-or-later
"""Prints the nanoseconds of one use of perfvar.region, with its loop.

The first figure is for a "with" block, and the second for a decorated
function.
"""

import time

import perfvar

USES = 300000


@perfvar.region
def decorated() -> None:
    pass


def main() -> None:
    decorated()
    start = time.perf_counter_ns()
    for _ in range(USES):
        with perfvar.region("block"):
            pass
    middle = time.perf_counter_ns()
    for _ in range(USES):
        decorated()
    print((middle - start) / USES, (time.perf_counter_ns() - middle) / USES)


main()
