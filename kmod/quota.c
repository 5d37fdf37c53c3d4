// SPDX-License-Identifier: GPL-2.0-only
/* Keeps an account for each user, and enforces the parameter user_memory_kb. */

#include <linux/cred.h>
#include <linux/list.h>
#include <linux/moduleparam.h>
#include <linux/mutex.h>
#include <linux/sizes.h>
#include <linux/slab.h>

#include "quota.h"

static unsigned int user_memory_kb = SZ_128M / SZ_1K;
module_param(user_memory_kb, uint, 0644);
MODULE_PARM_DESC(user_memory_kb, "Kernel memory that each user but root may hold, in KiB");

struct perfvar_account {
	struct list_head node;
	kuid_t uid;
	u64 bytes;
};

static DEFINE_MUTEX(accounts_lock);
static LIST_HEAD(accounts);

static struct perfvar_account *account_get(kuid_t uid)
{
	struct perfvar_account *account;

	list_for_each_entry(account, &accounts, node)
		if (uid_eq(account->uid, uid))
			return account;

	account = kzalloc(sizeof(*account), GFP_KERNEL);
	if (account) {
		account->uid = uid;
		list_add(&account->node, &accounts);
	}
	return account;
}

static void account_drop_if_empty(struct perfvar_account *account)
{
	if (!account->bytes) {
		list_del(&account->node);
		kfree(account);
	}
}

int perfvar_charge(struct perfvar_charge *charge, struct perfvar_subject payer, size_t bytes)
{
	struct perfvar_account *account;
	int err = 0;

	if (payer.is_root)
		return 0;

	mutex_lock(&accounts_lock);
	account = account_get(payer.cred->uid);
	if (!account) {
		err = -ENOMEM;
	} else if (account->bytes + bytes > (u64)READ_ONCE(user_memory_kb) * SZ_1K) {
		account_drop_if_empty(account);
		err = -EDQUOT;
	} else {
		account->bytes += bytes;
		*charge = (struct perfvar_charge){ account, bytes };
	}
	mutex_unlock(&accounts_lock);
	return err;
}

void perfvar_uncharge(struct perfvar_charge *charge)
{
	if (!charge->account)
		return;

	mutex_lock(&accounts_lock);
	charge->account->bytes -= charge->bytes;
	account_drop_if_empty(charge->account);
	mutex_unlock(&accounts_lock);
	charge->account = NULL;
}
