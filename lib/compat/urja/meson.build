# SPDX-License-Identifier: GPL-2.0-or-later

urja_session = files('mailbox.c', 'session.c')
shared_library('urja', 'preload.c', urja_session, c_args: tree_paths,
  dependencies: [includes, threads, dependency('dl')],
  gnu_symbol_visibility: 'hidden', link_args: '-Wl,-z,now,-z,nodelete', install: true)

urja = declare_dependency(dependencies: record, compile_args: tree_paths,
  link_with: static_library('urja_monitor',
    'inbox.c',
    'log.c',
    'monitor.c',
    'policy_log.c',
    'settings.c',
    'sink.c',
    urja_session, c_args: tree_paths, dependencies: record))
