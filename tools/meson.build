# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources = files('config.c', 'doctor.c', 'metrics.c', 'perfvar.c', 'unavailable.c')
# These files are also part of perfvar-mpi, the program that is linked with MPI.
shared_sources = files('cli.c', 'options.c')
tool_needs = [declare_dependency(include_directories: include_directories('.')), checks, record, tacvar, tacvar_config, tuning]

subdir('governor')
subdir('run')

if can_analyse
  tool_sources += files('compare.c', 'export.c', 'filter.c', 'report.c', 'selfcheck.c')
  tool_needs += [campaign, report, timers]
  subdir('campaign')
  subdir('timers')
endif

if can_patch
  tool_sources += files('functions.c')
endif

if can_simulate
  tool_needs += sim
  subdir('sim')
endif

if libnl.found()
  tool_sources += files('watch.c')
  tool_needs += watch
endif

shared_tools = static_library('tools', shared_sources, dependencies: tool_needs)
executable('perfvar', tool_sources, link_with: shared_tools, dependencies: tool_needs,
  install: true)

executable('urja', 'urja.c', 'cli.c', 'options.c', dependencies: urja, install: true)
configure_file(input: 'rapl_read.sh', output: 'rapl_read.sh', copy: true,
  install_dir: get_option('bindir'))

if can_analyse and mpi.found()
  executable('perfvar-mpi', mpi_sources, link_with: shared_tools,
    dependencies: [tool_needs, mpi], install: true)
endif

# perfvar chooses its command by the name of the link.
foreach old_name : ['filt.x', 'partes-mpi.x', 'scorsa-sched', 'scorsa-plot', 'swf2workload',
                    'gen-layout', 'test-distance']
  install_symlink(old_name, pointing_to: 'perfvar', install_dir: get_option('bindir'))
endforeach

install_data('completion.bash', rename: 'perfvar',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')
