#!/bin/sh
# SPDX-License-Identifier: MIT
# Prints the energy counters of powercap's RAPL zones, for URJA's shell backend. The script may be
# run through sudo, so it takes no path and no setting from its caller.

usage="usage: ${0##*/} [-n | --name | -m | --max | -i | --instant]"

# show FILE: prints that file of the zone in $zone, without a newline.
show() {
	read -r value <"$zone/$1" && printf '%s' "$value"
}

row() {
	printf '%-20s; %-20s; %-15s; %20s; %20s\n' "$@"
}

case ${1-} in
'') row name socket:domain_id domain energy_uj max_energy_uj ;;
-n | --name | -m | --max | -i | --instant) ;;
-h | --help)
	echo "$usage"
	echo 'Prints for each zone its name, the range of its counter, or its count in microjoules.'
	exit 0
	;;
*)
	echo "$usage" >&2
	exit 1
	;;
esac

for zone in /sys/class/powercap/intel-rapl:*; do
	[ -d "$zone" ] || continue
	id=${zone##*/}
	case ${1-} in
	'') row "$id" "${id#*:}" "$(show name)" "$(show energy_uj)" "$(show max_energy_range_uj)" ;;
	-n | --name) echo "$id-$(show name | tr ' ' -)" ;;
	-m | --max) show max_energy_range_uj && echo ;;
	*) show energy_uj && echo ;;
	esac
done
