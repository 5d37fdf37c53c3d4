# SPDX-License-Identifier: GPL-2.0-only

obj-m := perfvar.o
perfvar-y := $(addprefix kmod/, \
	main.o rights.o info.o time_page.o cpu_event.o power_pmu.o energy.o \
	device.o netlink.o netlink_message.o netlink_client.o netlink_events.o)

ccflags-y := -I$(src)/uapi -D'pr_fmt(fmt)=KBUILD_MODNAME ": " fmt'

include $(src)/kmod/compat/Kbuild.include
