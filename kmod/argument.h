/* SPDX-License-Identifier: GPL-2.0-only */
/* Access to ioctl arguments, by the rules for growing structures in <perfvar/device.h>. */
#ifndef PERFVAR_ARGUMENT_H
#define PERFVAR_ARGUMENT_H

#include <linux/mm_types.h>

/* An array in user space, whose elements may be larger or smaller than ours. */
struct perfvar_user_array {
	u64 address;
	u32 element_size;
};

/*
 * Copies in @argument, which starts with its size and flags, and checks both. On success its size
 * field is the number of bytes to copy back. @min_size is the structure's size in the first
 * release, which stays acceptable.
 */
int perfvar_argument_in(void *argument, u32 size, u32 min_size, u32 known_flags,
			const void __user *user);

/* Copies @argument back. Returns @result, or -EFAULT if the copy fails. */
int perfvar_argument_out(void __user *user, const void *argument, int result);

static inline bool perfvar_array_is_valid(struct perfvar_user_array array, u32 min_element_size)
{
	return array.element_size >= min_element_size && array.element_size <= PAGE_SIZE;
}

int perfvar_element_in(void *element, size_t size, struct perfvar_user_array array, u32 index);
int perfvar_element_out(struct perfvar_user_array array, u32 index, const void *element,
			size_t size);

#endif /* PERFVAR_ARGUMENT_H */
