# SPDX-License-Identifier: GPL-2.0-or-later

foreach page : ['perfvar', 'perfvar-doctor', 'perfvar-report', 'perfvar-run', 'perfvar-watch']
  custom_target(page + '.1',
    input: 'man' / page + '.rst',
    output: page + '.1',
    command: [rst2man, '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man1')
endforeach
