// SPDX-License-Identifier: GPL-2.0-only
/* /dev/perfvar. The ABI is specified in <perfvar/device.h>. */

#include <linux/fs.h>
#include <linux/miscdevice.h>
#include <linux/mm.h>
#include <linux/module.h>
#include <linux/slab.h>
#include <linux/uaccess.h>

#include "device.h"
#include "energy.h"
#include "info.h"
#include "rights.h"
#include "time_page.h"

/* The first release's sizes, which stay acceptable when the structures grow. */
#define INFO_MIN_SIZE offsetofend(struct perfvar_info, clocksource)
#define SNAPSHOT_MIN_SIZE offsetofend(struct perfvar_energy_snapshot, since_ns)
#define DOMAIN_MIN_SIZE offsetofend(struct perfvar_energy_domain, energy_uj)

struct perfvar_client {
	struct perfvar_energy_hold energy;
};

struct argument_head {
	u32 size;
	u32 flags;
};

static u32 rights_of(const struct file *file)
{
	return perfvar_rights_of(perfvar_opener_of(file));
}

/* On success the argument's size field is the number of bytes to copy back. */
static int copy_argument_in(void *argument, u32 size, u32 min_size, const void __user *user)
{
	struct argument_head *head = argument;
	u32 user_size;
	int err;

	if (get_user(user_size, (const u32 __user *)user))
		return -EFAULT;
	if (user_size < min_size)
		return -EINVAL;
	if (user_size > PAGE_SIZE)
		return -E2BIG;

	err = copy_struct_from_user(argument, size, user, user_size);
	if (err)
		return err;

	head->size = min(size, user_size);
	return head->flags ? -EINVAL : 0;
}

static int get_info(u32 rights, void __user *user)
{
	struct perfvar_info info;
	int err;

	err = copy_argument_in(&info, sizeof(info), INFO_MIN_SIZE, user);
	if (err)
		return err;
	if (info.reserved)
		return -EINVAL;

	perfvar_info_fill(&info);
	info.rights = rights;
	return copy_to_user(user, &info, info.size) ? -EFAULT : 0;
}

static int copy_domains_out(const struct perfvar_energy_snapshot *snapshot,
			    const struct perfvar_energy_reading *reading)
{
	size_t known = min_t(size_t, snapshot->domain_size, sizeof(*reading->domains));
	char __user *user = u64_to_user_ptr(snapshot->domains);
	unsigned int i;

	if (snapshot->nr_domains < reading->nr_domains)
		return -ENOSPC;

	for (i = 0; i < reading->nr_domains; i++) {
		if (copy_to_user(user, &reading->domains[i], known) ||
		    clear_user(user + known, snapshot->domain_size - known))
			return -EFAULT;
		user += snapshot->domain_size;
	}
	return 0;
}

static int get_energy(struct perfvar_client *client, void __user *user)
{
	struct perfvar_energy_snapshot snapshot;
	struct perfvar_energy_reading *reading;
	int err;

	err = copy_argument_in(&snapshot, sizeof(snapshot), SNAPSHOT_MIN_SIZE, user);
	if (err)
		return err;
	if (snapshot.domain_size < DOMAIN_MIN_SIZE || snapshot.domain_size > PAGE_SIZE)
		return -EINVAL;

	reading = perfvar_energy_read(&client->energy);
	if (IS_ERR(reading))
		return PTR_ERR(reading);

	err = copy_domains_out(&snapshot, reading);
	snapshot.nr_domains = reading->nr_domains;
	snapshot.time_ns = reading->time_ns;
	snapshot.since_ns = reading->since_ns;
	kfree(reading);

	return copy_to_user(user, &snapshot, snapshot.size) ? -EFAULT : err;
}

static long device_ioctl(struct file *file, unsigned int command, unsigned long argument)
{
	u32 rights = rights_of(file);
	void __user *user = (void __user *)argument;

	switch (command) {
	case PERFVAR_IOC_GET_INFO:
		if (!rights)
			return -EACCES;
		return get_info(rights, user);
	case PERFVAR_IOC_GET_ENERGY:
		if (!(rights & PERFVAR_RIGHT_ENERGY))
			return -EACCES;
		return get_energy(file->private_data, user);
	default:
		return -ENOTTY;
	}
}

static int device_mmap(struct file *file, struct vm_area_struct *vma)
{
	if (!rights_of(file))
		return -EACCES;
	if (vma->vm_pgoff != PERFVAR_MMAP_TIME_PAGE >> PAGE_SHIFT)
		return -EINVAL;
	return perfvar_time_page_mmap(vma);
}

static int device_open(struct inode *inode, struct file *file)
{
	struct perfvar_client *client;

	if (!rights_of(file))
		return -EACCES;

	client = kzalloc(sizeof(*client), GFP_KERNEL_ACCOUNT);
	if (!client)
		return -ENOMEM;

	file->private_data = client;
	return nonseekable_open(inode, file);
}

static int device_release(struct inode *inode, struct file *file)
{
	struct perfvar_client *client = file->private_data;

	perfvar_energy_drop(&client->energy);
	kfree(client);
	return 0;
}

static const struct file_operations device_operations = {
	.owner = THIS_MODULE,
	.open = device_open,
	.release = device_release,
	.mmap = device_mmap,
	.unlocked_ioctl = device_ioctl,
	.compat_ioctl = compat_ptr_ioctl,
};

static struct miscdevice perfvar_device = {
	.minor = MISC_DYNAMIC_MINOR,
	.name = "perfvar",
	.fops = &device_operations,
	/* Access is decided in open, by the same rule as for netlink. */
	.mode = 0666,
};

int perfvar_device_init(void)
{
	return misc_register(&perfvar_device);
}

void perfvar_device_exit(void)
{
	misc_deregister(&perfvar_device);
}
