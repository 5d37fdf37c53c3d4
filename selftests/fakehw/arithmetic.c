// SPDX-License-Identifier: GPL-2.0-only
/*
 * The model uses the policies' arithmetic. The source is included here, since Kbuild cannot put one
 * object into two modules.
 */

/* NOLINTNEXTLINE(bugprone-suspicious-include) */
#include "governors/arithmetic.c"
