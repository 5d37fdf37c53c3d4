// SPDX-License-Identifier: GPL-2.0-only
/* Copies ioctl arguments and array elements whose size may differ from the module's own. */

#include <linux/kernel.h>
#include <linux/uaccess.h>

#include "argument.h"

struct argument_head {
	u32 size;
	u32 flags;
};

int perfvar_argument_in(void *argument, u32 size, u32 min_size, u32 known_flags,
			const void __user *user)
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
	return head->flags & ~known_flags ? -EINVAL : 0;
}

int perfvar_argument_out(void __user *user, const void *argument, int result)
{
	const struct argument_head *head = argument;

	return copy_to_user(user, argument, head->size) ? -EFAULT : result;
}

static void __user *element_at(struct perfvar_user_array array, u32 index)
{
	return u64_to_user_ptr(array.address + (u64)index * array.element_size);
}

int perfvar_element_in(void *element, size_t size, struct perfvar_user_array array, u32 index)
{
	return copy_struct_from_user(element, size, element_at(array, index), array.element_size);
}

int perfvar_element_out(struct perfvar_user_array array, u32 index, const void *element,
			size_t size)
{
	size_t known = min_t(size_t, array.element_size, size);
	char __user *user = element_at(array, index);

	if (copy_to_user(user, element, known) ||
	    clear_user(user + known, array.element_size - known))
		return -EFAULT;
	return 0;
}
