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

if mpi.found()
  shared_module('perfvar-mpi',
    'adapters/mpi/clocks.c',
    'adapters/mpi/collectives.c',
    'adapters/mpi/symbols.c',
    dependencies: [includes, core_shared, dependency('dl')], gnu_symbol_visibility: 'hidden',
    link_args: '-Wl,-soname,libperfvar-mpi.so',
    install: true, install_rpath: '$ORIGIN')
endif
