#!/usr/bin/env bats
# SPDX-License-Identifier: GPL-2.0-or-later
# The Debian packages. Building the module in the guest takes up to half an hour.
# shellcheck disable=SC2154 # helpers sets top

load ../helpers

setup_file() {
	MAKEFLAGS='' make -s -C "$top" deb
}

@test "lintian finds no errors" {
	lintian --fail-on error "$top"/build/deb/*.changes
}

@test "in the guest they install, DKMS builds the module, a user records, and nothing stays" {
	# shellcheck source=selftests/vm/cache.sh
	. "$top/selftests/vm/cache.sh"
	cp "$top"/build/deb/{perfvar,perfvar-dkms,libperfvar1,libperfvar-dev}_*.deb "$top/selftests/release/in_guest" .
	apt-get -qq download dkms
	"$top/selftests/vm/run" --no-load --smp 1 --timeout 3600 -- ./in_guest "$cache/${guest_kernels[0]}-amd64/build" "$top"
}
