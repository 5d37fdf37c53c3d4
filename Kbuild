# SPDX-License-Identifier: GPL-2.0-only

obj-m := perfvar.o
perfvar-y := $(addprefix kmod/, \
	main.o rights.o quota.o info.o user_page.o time_page.o \
	cpu_event.o pmu_bus.o power_pmu.o energy.o energy_feed.o \
	counters.o counter_view.o noise.o probe_group.o hooks.o watch.o \
	device.o client.o argument.o ioctls_energy.o ioctls_measure.o \
	netlink.o netlink_message.o netlink_client.o netlink_events.o)

ccflags-y := -I$(src)/uapi -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

include $(src)/kmod/compat/Kbuild.include
