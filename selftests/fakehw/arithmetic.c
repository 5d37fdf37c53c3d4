// SPDX-License-Identifier: GPL-2.0-only
/* The model's arithmetic is the policies'. Kbuild cannot put one object in two modules. */

/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "governors/arithmetic.c"
