# SPDX-License-Identifier: GPL-2.0-or-later

# The tests build these in several ways, and for each MPI. This is so that the linters see them.
test_programs += static_library('mock_mpi', 'mock.c', 'mock_program.c', build_by_default: false)
if mpi.found()
  test_programs += [
    static_library('mpi_styles', 'styles.c', dependencies: [includes, mpi],
      build_by_default: false),
    executable('mpi_costs', 'costs.c', dependencies: mpi, build_by_default: false),
  ]
endif
