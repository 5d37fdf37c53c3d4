#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# Builds as users make them, each from a clone that is then deleted.
# shellcheck disable=SC2016,SC2154 # inner shells expand; helpers sets top

load ../helpers

setup() {
	work=$(mktemp -d)
	cd "$work" || return
	git clone -q "$top" clone
	as_user=(env -i HOME="$work" PATH=/usr/bin:/bin)
	[ "$(id -u)" -ne 0 ] || {
		chown -R 65534 .
		as_user=(setpriv --reuid 65534 --regid 65534 --clear-groups "${as_user[@]}")
	}
}

teardown() {
	rm -rf "$work"
}

@test "an ordinary user installs with clang, and runs the main job" {
	"${as_user[@]}" CC=clang CFLAGS=-Werror make -s -C clone install PREFIX="$work/prefix"
	rm -rf clone
	"${as_user[@]}" prefix/bin/perfvar run -o run -- prefix/bin/perfvar-stencil -n 32 -s 50
	"${as_user[@]}" prefix/bin/perfvar report --json run >report.json
	holds 'region("step").count == 100'
	readelf -p .comment prefix/bin/perfvar | grep clang
}

@test "the recorder builds with Jansson alone, and says what it lacks" {
	mkdir only
	cp "$(pkg-config --path jansson)" only
	ln -s /bin/false only/mpicc
	ln -s /bin/false only/cmake
	"${as_user[@]}" PKG_CONFIG_LIBDIR="$work/only" PATH="$work/only:/usr/bin" \
		make -s -C clone install PREFIX="$work/prefix"
	rm -rf clone
	[ -z "$(find prefix -name '*-mpi')" ]
	run ! grep -E 'gsl|csv|libnl|inih|libz|trace-format' <(ldd prefix/bin/perfvar)
	"${as_user[@]}" prefix/bin/perfvar run -o run -- prefix/bin/perfvar-stencil -n 32 -s 50
	run -1 prefix/bin/perfvar report run
	says 'this build can only record'
	perfvar report --json run >report.json
	holds 'region("step").count == 100'
}
