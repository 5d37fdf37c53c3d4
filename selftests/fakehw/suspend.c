// SPDX-License-Identifier: GPL-2.0-only
/*
 * The guest's shared folders do not survive a suspend. This device, being the newest, is
 * asked first and refuses: by then tasks are frozen and cpufreq has stopped its governors.
 */

#include <linux/moduleparam.h>
#include <linux/platform_device.h>

#include "devices.h"

static unsigned int suspends;
module_param(suspends, uint, 0444);
MODULE_PARM_DESC(suspends, "How many suspends have come as far as the devices");

static int refuse_suspend(struct device *dev)
{
	suspends++;
	return -EBUSY;
}

static const struct dev_pm_ops operations = { .suspend = refuse_suspend };
static const struct device_type type = { .pm = &operations };
static struct platform_device *device;

int fakehw_suspend_init(void)
{
	int err;

	device = platform_device_alloc(KBUILD_MODNAME, PLATFORM_DEVID_NONE);
	if (!device)
		return -ENOMEM;

	device->dev.type = &type;
	err = platform_device_add(device);
	if (err)
		platform_device_put(device);
	return err;
}

void fakehw_suspend_exit(void)
{
	platform_device_unregister(device);
}
