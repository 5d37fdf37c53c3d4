// SPDX-License-Identifier: GPL-2.0-only
/* perfvar.ko: timestamps, counters, noise and energy for people who measure parallel programs. */

#include <linux/module.h>

#include "device.h"
#include "energy.h"
#include "info.h"
#include "netlink.h"
#include "time_page.h"
#include "watch.h"

static int __init perfvar_init(void)
{
	int err;

	err = perfvar_time_page_init();
	if (err)
		return err;

	err = perfvar_watch_init();
	if (err)
		goto err_time_page;

	err = perfvar_netlink_init();
	if (err)
		goto err_watch;

	/* Last, since an open descriptor cannot be taken back. */
	err = perfvar_device_init();
	if (err)
		goto err_netlink;

	perfvar_info_log_missing();
	return 0;

err_netlink:
	perfvar_netlink_exit();
	perfvar_energy_exit();
err_watch:
	perfvar_watch_exit();
err_time_page:
	perfvar_time_page_exit();
	return err;
}

static void __exit perfvar_exit(void)
{
	perfvar_device_exit();
	perfvar_netlink_exit();
	perfvar_energy_exit();
	perfvar_watch_exit();
	perfvar_time_page_exit();
}

module_init(perfvar_init);
module_exit(perfvar_exit);

MODULE_DESCRIPTION("Timestamps, counters, noise and energy for perfvar");
MODULE_LICENSE("GPL");
