# SPDX-License-Identifier: GPL-2.0-or-later
# Only the core is installed. The others are linked into the tools.

subdir('core')

base = declare_dependency(
  include_directories: [include_directories('.', '..'), uapi_includes],
  dependencies: jansson)

util = declare_dependency(dependencies: base,
  link_with: static_library('util',
    'util/array.c', 'util/error.c', 'util/file.c', 'util/staged.c', 'util/text.c',
    dependencies: base))

format = declare_dependency(dependencies: [util, governors],
  link_with: static_library('format',
    'format/domain.c', 'format/json.c', 'format/noise.c', 'format/notes.c',
    'format/policy.c', 'format/region_blocks.c',
    dependencies: [util, governors]))

control = declare_dependency(dependencies: [format, libnl],
  link_with: static_library('control',
    'control/ballot.c', 'control/cpufreq.c', 'control/device.c', 'control/guardian.c',
    'control/kernel_governor.c', 'control/limit.c',
    libnl.found() ? 'control/netlink.c' : [],
    dependencies: [format, libnl]))

sampler_needs = [core, control, format]
sampler = declare_dependency(dependencies: sampler_needs,
  link_with: static_library('sampler',
    'sampler/collector.c', 'sampler/command.c', 'sampler/counter_log.c',
    'sampler/counters.c', 'sampler/doorbell.c', 'sampler/energy.c',
    'sampler/energy_module.c', 'sampler/energy_perf.c',
    'sampler/energy_powercap.c', 'sampler/events.c', 'sampler/folder.c',
    'sampler/dvfs.c', 'sampler/dvfs_module.c', 'sampler/dvfs_sysfs.c',
    'sampler/group_counters.c',
    'sampler/interrupts.c', 'sampler/launcher.c', 'sampler/loop.c',
    'sampler/machine.c', 'sampler/manifest.c', 'sampler/module_counters.c',
    'sampler/output.c', 'sampler/perf.c', 'sampler/record.c',
    'sampler/region_log.c', 'sampler/ring_reader.c', 'sampler/row_sources.c',
    'sampler/sampler.c', 'sampler/task_stats.c', 'sampler/task_tree.c',
    'sampler/timer_cost.c',
    dependencies: sampler_needs))

if can_analyse
  analysis_needs = [format, libcsv, gsl, math]
  # Its loops have to be vectorised.
  filter = static_library('filter',
    'analysis/filter/blur.c', 'analysis/filter/curve.c', 'analysis/filter/filter.c',
    'analysis/filter/fit.c', 'analysis/filter/histogram.c',
    dependencies: analysis_needs, override_options: ['optimization=3'])
  analysis = declare_dependency(dependencies: analysis_needs,
    link_with: static_library('analysis',
      'analysis/interrupt_rates.c', 'analysis/region_file.c', 'analysis/run.c',
      'analysis/run_counters.c', 'analysis/run_details.c', 'analysis/run_energy.c',
      'analysis/run_files.c', 'analysis/run_interrupts.c',
      'analysis/run_manifest.c', 'analysis/run_regions.c',
      'analysis/statistics.c', 'analysis/table.c', 'analysis/interval.c',
      'analysis/run_decisions.c', 'analysis/sweep.c', 'analysis/trace.c',
      'analysis/run_timing.c', 'analysis/sample.c', 'analysis/verdict.c',
      link_whole: filter, dependencies: analysis_needs))

  timing = declare_dependency(dependencies: [analysis, sampler],
    link_with: static_library('timing',
      'timing/gauges.c', 'timing/lengths.c', 'timing/load.c', 'timing/partes.c',
      'timing/skew.c', 'timing/stopwatch.c', 'timing/survey.c', 'timing/team_threads.c',
      'timing/vkern.c',
      dependencies: [analysis, sampler]))
endif
