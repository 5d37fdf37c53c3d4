# SPDX-License-Identifier: GPL-2.0-or-later

tool_sources = files('cli.c', 'doctor.c', 'doctor_checks.c', 'governor.c',
                     'governor_set.c', 'governor_status.c', 'perfvar.c', 'run.c')
tool_needs = [sampler]

if libcsv.found()
  tool_sources += files('layout.c', 'report.c', 'report_json.c', 'report_regions.c',
                        'report_table.c', 'report_text.c', 'report_dvfs.c',
                        'governor_replay.c', 'governor_sweep.c')
  tool_needs += analysis
endif

if libnl.found()
  tool_sources += files('watch.c')
endif

executable('perfvar', tool_sources, dependencies: tool_needs, install: true)
