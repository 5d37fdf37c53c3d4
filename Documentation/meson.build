# SPDX-License-Identifier: GPL-2.0-or-later

pages = {'perfvar.4': 'perfvar.4'}
foreach name : ['perfvar', 'perfvar-campaign', 'perfvar-config', 'perfvar-doctor', 'perfvar-filter',
                'perfvar-governor', 'perfvar-metrics', 'perfvar-partes', 'perfvar-report', 'perfvar-run',
                'perfvar-sim', 'perfvar-timers', 'perfvar-vkern', 'perfvar-watch', 'urja']
  pages += {name + '.1': name}
endforeach

foreach page, source : pages
  custom_target(page,
    input: 'man' / source + '.rst',
    output: page,
    command: [rst2man, '@INPUT@', '@OUTPUT@'],
    install: true,
    install_dir: get_option('mandir') / 'man' + page.split('.')[-1])
endforeach
