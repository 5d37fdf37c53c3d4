# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources = files(
  'config.c',
  'doctor.c',
  'doctor_checks.c',
  'governor.c',
  'governor_set.c',
  'governor_status.c',
  'metrics.c',
  'perfvar.c',
  'repeat.c',
  'run.c',
)
# Also for the program that is linked with MPI.
shared_sources = files('cli.c', 'options.c')
tool_needs = [record, tacvar]

if can_analyse
  tool_sources += files(
    'filter.c',
    'governor_replay.c',
    'governor_sweep.c',
    'governor_sweep_output.c',
    'report.c',
    'timers.c',
  )
  tool_sources += files(
    'compare.c',
    'export.c',
    'selfcheck.c',
  )
  tool_sources += files(
    'campaign.c',
    'campaign_analyze.c',
    'campaign_run.c',
    'campaign_tables.c',
  )
  shared_sources += files(
    'experiment.c',
    'filter_output.c',
    'partes.c',
    'partes_output.c',
    'vkern.c',
  )
  tool_needs += [campaign, report, timers]
endif

if can_simulate
  tool_sources += files(
    'sim.c',
    'sim_formats.c',
    'sim_json.c',
    'sim_options.c',
    'sim_plot.c',
    'sim_run.c',
    'sim_text.c',
  )
  tool_needs += sim
endif

if libnl.found()
  tool_sources += files('watch.c')
endif

shared_tools = static_library('tools', shared_sources, dependencies: tool_needs)
executable('perfvar', tool_sources, link_with: shared_tools, dependencies: [tool_needs, urja],
  install: true)

executable('urja', 'urja.c', 'cli.c', 'options.c', dependencies: urja, install: true)
configure_file(input: 'rapl_read.sh', output: 'rapl_read.sh', copy: true,
  install_dir: get_option('bindir'))

if can_analyse and mpi.found()
  executable('perfvar-mpi', 'mpi.c', '../lib/timers/team_ranks.c', link_with: shared_tools,
    dependencies: [tool_needs, mpi], install: true)
endif

foreach old_name : ['filt.x', 'partes-mpi.x', 'scorsa-sched', 'scorsa-plot', 'swf2workload',
                    'gen-layout', 'test-distance']
  install_symlink(old_name, pointing_to: 'perfvar', install_dir: get_option('bindir'))
endforeach

install_data('completion.bash', rename: 'perfvar',
  install_dir: get_option('datadir') / 'bash-completion' / 'completions')
