# SPDX-License-Identifier: GPL-2.0-or-later
# Passes the benchmarks' output through, and fails if a line says MISSES and is not a known miss.
# The first file lists the known misses by how their lines start.

NR == FNR {
	if (NF && !/^#/)
		known[$0]
	next
}

/MISSES$/ {
	is_known = 0
	for (start in known)
		is_known += index($0, start) == 1
	if (is_known)
		$0 = $0 " (known)"
	else
		unknown++
}

{
	print
	fflush()
}

END {
	if (unknown)
		print "Targets that are missed and not listed in " ARGV[1] ": " unknown
	exit unknown > 0
}
