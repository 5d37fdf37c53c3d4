# SPDX-License-Identifier: GPL-2.0-or-later

runfile_read_needs = [runfile, tacvar]
runfile_read = declare_dependency(dependencies: runfile_read_needs,
  link_with: static_library('runfile_read',
    'block_reader.c',
    'counters.c',
    'decision_row.c',
    'decisions.c',
    'delays.c',
    'energy.c',
    'file.c',
    'interrupts.c',
    'journal_stream.c',
    'manifest.c',
    'metrics.c',
    'regions.c',
    'run.c',
    'site_labels.c',
    'stacks.c',
    'steps.c',
    'stream.c',
    'tacvar.c',
    dependencies: runfile_read_needs))
