# SPDX-License-Identifier: GPL-2.0-or-later

watch = declare_dependency(dependencies: platform,
  link_with: static_library('watch', 'event_output.c', 'watch.c', dependencies: platform))
