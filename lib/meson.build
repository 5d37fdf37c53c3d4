# SPDX-License-Identifier: GPL-2.0-or-later
# Only the core and the drop-ins are installed. The others are linked into the tools.

subdir('runtime/core')
subdir('compat/tacvar')

base = declare_dependency(
  include_directories: [include_directories('.', '..', '../tools'), uapi_includes],
  dependencies: jansson)

util = declare_dependency(dependencies: base,
  link_with: static_library('util',
    'base/array.c', 'base/decoder.c', 'base/error.c', 'base/file.c', 'base/input.c',
    'base/program.c', 'base/staged.c', 'base/text.c',
    dependencies: [base, zlib]))

format = declare_dependency(dependencies: [util, governors],
  link_with: static_library('format',
    'runfile/domain.c', 'base/json.c', 'runfile/noise.c', 'base/notes.c',
    'runfile/policy.c', 'runfile/stored_notes.c', 'runfile/region_blocks.c',
    dependencies: [util, governors]))

control = declare_dependency(dependencies: [format, libnl],
  link_with: static_library('control',
    'dvfs/freq_request.c', 'platform/cpufreq.c', 'platform/device.c', 'dvfs/guardian.c',
    'dvfs/kernel_governor.c', 'dvfs/freq_cap.c',
    libnl.found() ? 'platform/netlink.c' : [],
    dependencies: [format, libnl]))

# With libc alone, since these end up in users' programs.
metrics_sources = files('runtime/metrics/file.c', 'runtime/metrics/metric.c', 'runtime/metrics/presets.c',
  'runtime/metrics/set.c', 'runtime/metrics/spec.c', 'runtime/metrics/value.c')
plugin_sources = [metrics_sources,
  files('compat/scorep/plugin.c', 'compat/scorep/series.c', 'base/array.c', 'base/error.c')]
shared_library('fileparser_plugin', plugin_sources, dependencies: threads,
  gnu_symbol_visibility: 'hidden', override_options: ['optimization=3'],
  c_args: cc.get_supported_arguments('-fno-plt'), install: true)

sampler_needs = [core, control, format]
sampler = declare_dependency(dependencies: sampler_needs,
  link_with: static_library('sampler',
    'record/sources/regions/collector.c', 'record/target/command.c', 'record/sources/counters/counter_log.c',
    'record/sources/counters/counters.c', 'record/target/task_events.c', 'record/sources/energy/energy.c',
    'record/sources/energy/energy_module.c', 'record/sources/energy/energy_perf.c',
    'record/sources/energy/energy_powercap.c', 'platform/events.c', 'record/folder.c',
    'dvfs/dvfs.c', 'dvfs/dvfs_module.c', 'dvfs/dvfs_sysfs.c',
    'dvfs/group_counters.c',
    'record/sources/interrupts.c', 'platform/launcher.c', 'platform/loop.c',
    'platform/machine.c', 'record/manifest.c', 'record/sources/counters/module_counters.c',
    'runfile/write/output.c', 'platform/perf.c', 'record/record.c',
    'runfile/write/region_log.c', 'record/sources/regions/ring_reader.c', 'record/sources/regions/row_sources.c',
    'record/sources/regions/process_rings.c', 'record/sources/regions/ring_notes.c', 'record/sources/regions/ring_schedule.c',
    'record/sources/regions/run_page.c', 'record/sources/regions/cut_off.c', 'platform/fault_cost.c',
    'record/end_time.c', 'record/warnings.c',
    'record/sampler.c', 'platform/task_stats.c', 'platform/task_tree.c',
    'platform/timer_cost.c', 'record/sources/energy/energy_script.c', 'record/target/node.c', 'record/sources/metric_log.c',
    'platform/papi_formula.c', 'platform/papi_names.c', metrics_sources,
    dependencies: sampler_needs))

# An installed tree may be moved, so its parts find each other by relative paths.
tree_paths = ['-DPERFVAR_BIN="@0@"'.format(get_option('prefix') / get_option('bindir'))]
foreach name, ends : {'BIN_FROM_LIB': ['libdir', 'bindir'], 'LIB_FROM_BIN': ['bindir', 'libdir']}
  way = get_option(ends[1])
  foreach _ : get_option(ends[0]).split('/')
    way = '..' / way
  endforeach
  tree_paths += '-DPERFVAR_@0@="@1@"'.format(name, way)
endforeach

if mpi.found()
  shared_module('perfvar-mpi', 'runtime/adapters/mpi/clocks.c', 'runtime/adapters/mpi/collectives.c', 'runtime/adapters/mpi/symbols.c',
    dependencies: [core_shared, dependency('dl')], gnu_symbol_visibility: 'hidden',
    link_args: '-Wl,-soname,libperfvar-mpi.so',
    install: true, install_rpath: '$ORIGIN')
endif

urja_session = files('compat/urja/mailbox.c', 'compat/urja/session.c')
shared_library('urja', 'compat/urja/preload.c', urja_session, c_args: tree_paths,
  include_directories: uapi_includes, dependencies: [threads, dependency('dl')],
  gnu_symbol_visibility: 'hidden', link_args: '-Wl,-z,now,-z,nodelete', install: true)

urja = declare_dependency(dependencies: sampler, compile_args: tree_paths,
  link_with: static_library('urja_monitor',
    'compat/urja/inbox.c', 'compat/urja/log.c', 'compat/urja/monitor.c', 'compat/urja/policy_log.c', 'compat/urja/settings.c',
    'compat/urja/sink.c', urja_session,
    c_args: tree_paths, dependencies: sampler))

if can_analyse
  analysis_needs = [format, tacvar, libcsv, gsl, math]
  # Its loops have to be vectorised.
  filter = static_library('filter',
    'analysis/filter/blur.c', 'analysis/filter/curve.c', 'analysis/filter/filter.c',
    'analysis/filter/fit.c', 'analysis/filter/histogram.c',
    dependencies: analysis_needs, override_options: ['optimization=3'])
  analysis = declare_dependency(dependencies: analysis_needs,
    link_with: static_library('analysis',
      'analysis/interrupt_rates.c', 'runfile/read/region_file.c', 'analysis/run.c',
      'analysis/run_counters.c', 'analysis/run_details.c', 'analysis/run_energy.c',
      'runfile/read/run_files.c', 'analysis/run_interrupts.c',
      'runfile/read/run_manifest.c', 'analysis/run_regions.c',
      'analysis/statistics.c', 'base/table.c', 'analysis/replay/row.c',
      'analysis/run_decisions.c', 'analysis/sweep.c', 'analysis/replay/input.c',
      'analysis/run_metrics.c', 'analysis/run_tacvar.c', 'analysis/run_steps.c',
      'analysis/run_timing.c', 'analysis/run_readings.c',
      'analysis/compare/change.c', 'analysis/compare/comparison.c', 'analysis/compare/set.c',
      'analysis/explain/causes.c', 'analysis/explain/explain.c', 'analysis/explain/region_analysis.c',
      'analysis/explain/period.c', 'analysis/explain/stragglers.c', 'analysis/explain/trends.c',
      'analysis/explain/concurrency.c', 'analysis/explain/faults.c',
      'analysis/explain/waiting.c',
      'analysis/explain/call_sampler.c', 'analysis/explain/slow_calls.c',
      'analysis/sample.c', 'analysis/verdict.c',
      link_whole: filter, dependencies: analysis_needs))

  export = declare_dependency(dependencies: [analysis, otf2],
    link_with: static_library('export',
      'report/export/columns.c', 'report/export/csv.c', 'report/export/lanes.c', 'report/export/perfetto.c',
      otf2.found() ? 'report/export/otf2.c' : [],
      dependencies: [analysis, otf2]))

  campaign = declare_dependency(dependencies: analysis,
    link_with: static_library('campaign',
      'campaign/cell.c', 'campaign/judge.c', 'campaign/plan.c', 'campaign/results.c',
      'campaign/check.c', 'campaign/histograms.c', 'campaign/spec.c',
      dependencies: analysis))

  timing = declare_dependency(dependencies: [analysis, sampler],
    link_with: static_library('timing',
      'timers/gauges.c', 'timers/lengths.c', 'timers/cache_kernels.c', 'timers/partes.c',
      'timers/skew.c', 'timers/stopwatch.c', 'timers/survey.c', 'timers/team_threads.c',
      'timers/vkern.c',
      dependencies: [analysis, sampler]))
endif
