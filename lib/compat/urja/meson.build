# SPDX-License-Identifier: GPL-2.0-or-later

urja_session = files('mailbox.c', 'session.c')
urja_preload_sources = [files('preload.c'), urja_session]

urja = declare_dependency(dependencies: record, compile_args: tree_paths,
  link_with: static_library('urja_monitor',
    'inbox.c',
    'log.c',
    'monitor.c',
    'policy_log.c',
    'settings.c',
    'log_file.c',
    urja_session, c_args: tree_paths, dependencies: record))
