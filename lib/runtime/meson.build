# SPDX-License-Identifier: GPL-2.0-or-later

subdir('core')

# These end up in users' programs, through the Score-P plugin, and so need only libc.
metrics_sources = files(
  'metrics/file.c',
  'metrics/metric.c',
  'metrics/presets.c',
  'metrics/set.c',
  'metrics/spec.c',
  'metrics/value.c',
)

mpi_adapter_sources = files(
  'adapters/mpi/clocks.c',
  'adapters/mpi/collectives.c',
  'adapters/mpi/symbols.c',
)
