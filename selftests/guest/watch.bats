#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Tests perfvar watch, with and without the energy right.
# shellcheck disable=SC2154 # guest.bash sets variables

load guest

@test "it shows power, labelled as simulated" {
	hardware
	load_module
	perfvar watch -i 1000 -n 2 --json | jq -s . >report.json
	holds "length == 2 and all(.event == \"power\" and .simulated and .lost == 0)"
	timed holds "all((.power_total_w | near($total_w; 0.1)) and (.power_w[\"package-1\"] | near($package_w; 0.1)))"
	run -0 perfvar watch -i 100 -n 1
	says 'simulated power  total '
}

# bats test_tags=x86
@test "without the energy right it shows changes only, until the module goes" {
	hardware
	load_module
	as_user perfvar watch -i 10 >log 2>messages 3>&- &
	wait_for watching messages
	echo hpet >"$clocksource"
	wait_for hpet log
	chcpu -d 3
	chcpu -e 3
	rmmod perfvar
	wait $! || echo "status $?" >>messages

	[ "$(cut -c12- log)" = $'clocksource hpet; the timestamp page is invalid\nCPU 3 offline\nCPU 3 online' ]
	run -0 cat messages
	says 'no power: the right is not granted'
	says $'perfvar.ko is not loaded; see perfvar doctor\nstatus 1'
}

@test "rights in modprobe.d apply at every load" {
	local modules
	modules=/lib/modules/$(uname -r)

	hardware
	install -D "$PERFVAR_KO" "$modules/updates/perfvar.ko"
	depmod 2>/dev/null
	mkdir -p /etc/modprobe.d
	echo 'options perfvar measure_gid=1000 energy_gid=1000' >/etc/modprobe.d/perfvar.conf
	modprobe perfvar
	run -0 as_user perfvar doctor
	says $'your rights: measure energy\n'
}
