# SPDX-License-Identifier: GPL-2.0-or-later

urja_session = files('mailbox.c', 'session.c')
urja_preload_sources = [files('preload.c'), urja_session, installation_sources]

urja = declare_dependency(dependencies: record,
  link_with: static_library('urja_monitor',
    'inbox.c',
    'launch.c',
    'log.c',
    'log_file.c',
    'monitor.c',
    'policy_log.c',
    'settings.c',
    urja_session, dependencies: record))
