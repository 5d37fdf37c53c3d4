// SPDX-License-Identifier: GPL-2.0-only
/* The parameters that grant rights to groups, and the check that the device and netlink share. */

#include <linux/capability.h>
#include <linux/cred.h>
#include <linux/fs.h>
#include <linux/moduleparam.h>
#include <linux/string.h>
#include <linux/sysfs.h>
#include <linux/user_namespace.h>

#include <perfvar/device.h>

#include "rights.h"

#define NO_GROUP ((gid_t)-1)

/* These are group ids of the initial user namespace. */
static gid_t measure_gid = NO_GROUP;
static gid_t energy_gid = NO_GROUP;
static gid_t frequency_gid = NO_GROUP;
static gid_t names_gid = NO_GROUP;

static int group_param_set(const char *text, const struct kernel_param *param)
{
	gid_t gid = NO_GROUP;
	int err;

	if (!sysfs_streq(text, "none")) {
		err = kstrtouint(text, 10, &gid);
		if (err)
			return err;
	}
	WRITE_ONCE(*(gid_t *)param->arg, gid);
	return 0;
}

static int group_param_get(char *text, const struct kernel_param *param)
{
	gid_t gid = READ_ONCE(*(gid_t *)param->arg);

	if (gid == NO_GROUP)
		return sysfs_emit(text, "none\n");
	return sysfs_emit(text, "%u\n", gid);
}

static const struct kernel_param_ops group_param_ops = {
	.set = group_param_set,
	.get = group_param_get,
};

module_param_cb(measure_gid, &group_param_ops, &measure_gid, 0644);
MODULE_PARM_DESC(measure_gid, "Group that may measure its own threads, or none");
module_param_cb(energy_gid, &group_param_ops, &energy_gid, 0644);
MODULE_PARM_DESC(energy_gid, "Group that may read energy, or none");
module_param_cb(frequency_gid, &group_param_ops, &frequency_gid, 0644);
MODULE_PARM_DESC(frequency_gid, "Group that may set CPU frequency, or none");
module_param_cb(names_gid, &group_param_ops, &names_gid, 0644);
MODULE_PARM_DESC(names_gid, "Group that may see the names of other users' tasks, or none");

/* in_group_p() knows only the current task, and groups_search() is not exported. */
static bool is_member(const struct cred *cred, gid_t id)
{
	kgid_t gid = make_kgid(&init_user_ns, id);
	int i;

	if (!gid_valid(gid))
		return false;
	if (gid_eq(cred->egid, gid))
		return true;
	for (i = 0; i < cred->group_info->ngroups; i++)
		if (gid_eq(cred->group_info->gid[i], gid))
			return true;
	return false;
}

u32 perfvar_rights_of(struct perfvar_subject subject)
{
	u32 rights = 0;

	if (subject.is_root || is_member(subject.cred, READ_ONCE(measure_gid)))
		rights |= PERFVAR_RIGHT_MEASURE;
	if (subject.is_root || is_member(subject.cred, READ_ONCE(energy_gid)))
		rights |= PERFVAR_RIGHT_ENERGY;
	if (subject.is_root || is_member(subject.cred, READ_ONCE(frequency_gid)))
		rights |= PERFVAR_RIGHT_FREQUENCY;
	if (subject.is_root || is_member(subject.cred, READ_ONCE(names_gid)))
		rights |= PERFVAR_RIGHT_NAMES;
	return rights;
}

struct perfvar_subject perfvar_opener_of(const struct file *file)
{
	return (struct perfvar_subject){
		.cred = file->f_cred,
		.is_root = file_ns_capable(file, &init_user_ns, CAP_SYS_ADMIN),
	};
}

struct perfvar_subject perfvar_current_subject(void)
{
	return (struct perfvar_subject){
		.cred = current_cred(),
		.is_root = ns_capable_noaudit(&init_user_ns, CAP_SYS_ADMIN),
	};
}
