# SPDX-License-Identifier: GPL-2.0-or-later

# The tests build these with several compilers. This is so that the linters see them.
test_programs += static_library('openmp_programs', 'constructs.c', 'other_tool.c',
  c_args: '-fopenmp', build_by_default: false)
