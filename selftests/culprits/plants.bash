# SPDX-License-Identifier: GPL-2.0-or-later
# Plants troubles from outside. Each function runs its last words as a command, with the trouble
# beside it, so the functions can be stacked. Those that change the machine need root.

# beside WORD... -- COMMAND...: runs the first words in the background for as long as the command.
beside() {
	local words=() status=0 pid

	while [ "$1" != -- ]; do
		words+=("$1")
		shift
	done
	shift
	"${words[@]}" 3>&- &
	pid=$!
	"$@" || status=$?
	kill "$pid" 2>/dev/null || true
	wait "$pid" || true
	return "$status"
}

# with_rival CPU PAUSE_MS BUSY_MS COMMAND...
with_rival() {
	beside taskset -c "$1" intruder computes log-shipper "$2" "$3" -- "${@:4}"
}

# with_cron CPU PAUSE_MS BUSY_MS COMMAND...: a rival that is a new process each time.
with_cron() {
	beside taskset -c "$1" intruder forks cron-job "$2" "$3" -- "${@:4}"
}

# with_slow_peer MS COMMAND...: the command's descriptors 8 and 9 lead to and from a slow process.
with_slow_peer() {
	mkfifo -m 666 questions answers
	# shellcheck disable=SC2016 # the inner shell expands
	beside sh -c 'exec intruder answers slow-peer 0 "$0" <>questions 1<>answers' "$1" -- \
		"${@:2}" 8<>questions 9<>answers
	rm questions answers
}

# in_cgroup CONTROLLER V1_SETTING V2_SETTING COMMAND...: each setting is FILE=VALUE.
in_cgroup() {
	local folder=/sys/fs/cgroup/$1/planted-$$ setting=$2 status=0

	mountpoint -q /sys/fs/cgroup || mount -t cgroup2 cgroup2 /sys/fs/cgroup
	if [ -e /sys/fs/cgroup/cgroup.controllers ]; then
		folder=/sys/fs/cgroup/planted-$$ setting=$3
		echo "+${1/blkio/io}" >/sys/fs/cgroup/cgroup.subtree_control
	fi
	mkdir "$folder" || return
	echo "${setting#*=}" >"$folder/${setting%%=*}"
	(echo "$BASHPID" >"$folder/cgroup.procs" && "${@:4}") || status=$?
	# A daemon of MPI may take a moment to follow its program.
	until rmdir "$folder" 2>/dev/null; do
		sleep 0.1
	done
	return "$status"
}

# with_quota PERCENT COMMAND...
with_quota() {
	in_cgroup cpu "cpu.cfs_quota_us=${1}000" "cpu.max=${1}000 100000" "${@:2}"
}

# with_slow_disk BYTES_A_SECOND COMMAND...: for the disk of the current folder.
with_slow_disk() {
	local disk

	disk=$(findmnt -no MAJ:MIN -T . | tr -d ' ')
	in_cgroup blkio "blkio.throttle.write_bps_device=$disk $1" "io.max=$disk wbps=$1" "${@:2}"
}

# in_own_network COMMAND...: in a new shell, so that these functions can follow.
in_own_network() {
	local as_root=()

	[ "$(id -u)" -eq 0 ] || as_root=(-r)
	unshare "${as_root[@]}" -nm bash -c "$(declare -f)"'
		ip link set lo up && "$@"' - "$@"
}

# with_packets COMMAND...: packets from CPU 0 are received on CPU 1. Put in_own_network first.
with_packets() {
	mkdir -p sysfs
	mount -t sysfs sysfs sysfs
	echo 2 >sysfs/class/net/lo/queues/rx-0/rps_cpus
	umount sysfs
	beside taskset -c 0 intruder floods flood 60 30 -- "$@"
}

redis_as=()

# with_redis CPU COMMAND...: a server under load, whose id follows the command's words. The array
# redis_as may hold a command that starts the server as another user.
with_redis() {
	local socket=$PWD/redis.socket pid status=0

	taskset -c "$1" "${redis_as[@]}" redis-server --port 0 --unixsocket "$socket" --save '' \
		>/dev/null 3>&- &
	pid=$!
	until redis-cli -s "$socket" ping >/dev/null 2>&1; do
		sleep 0.05
	done
	beside sh -c 'exec "$@" >/dev/null' - taskset -c $((1 - $1)) \
		redis-benchmark -s "$socket" -l -P 32 -r 100000 -t set -- "${@:2}" "$pid" || status=$?
	kill "$pid"
	wait "$pid" || true
	return "$status"
}
