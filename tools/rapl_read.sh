#!/bin/sh
# SPDX-License-Identifier: MIT
# Prints powercap's RAPL zones. It may be run through sudo, so it takes no path and no
# setting from its caller.

usage="usage: ${0##*/} [-n | --name | -m | --max | -i | --instant]"

# show FILE: of the present zone.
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
