// SPDX-License-Identifier: GPL-2.0-only
/* The ioctls of <perfvar/energy.h>. */

#include <linux/mm.h>
#include <linux/slab.h>

#include "argument.h"
#include "ioctls.h"

#define SNAPSHOT_MIN_SIZE offsetofend(struct perfvar_energy_snapshot, since_ns)
#define DOMAIN_MIN_SIZE offsetofend(struct perfvar_energy_domain, energy_uj)
#define REFRESH_MIN_SIZE offsetofend(struct perfvar_refresh_request, reserved)

int perfvar_ioctl_get_energy(struct perfvar_client *client, void __user *user)
{
	struct perfvar_energy_snapshot snapshot;
	struct perfvar_energy_reading *reading;
	struct perfvar_user_array domains;
	unsigned int i;
	int err;

	err = perfvar_argument_in(&snapshot, sizeof(snapshot), SNAPSHOT_MIN_SIZE, 0, user);
	if (err)
		return err;
	domains = (struct perfvar_user_array){ snapshot.domains, snapshot.domain_size };
	if (!perfvar_array_is_valid(domains, DOMAIN_MIN_SIZE))
		return -EINVAL;

	reading = perfvar_energy_read(&client->energy);
	if (IS_ERR(reading))
		return PTR_ERR(reading);

	if (snapshot.nr_domains < reading->nr_domains)
		err = -ENOSPC;
	for (i = 0; !err && i < reading->nr_domains; i++)
		err = perfvar_element_out(domains, i, &reading->domains[i],
					  sizeof(*reading->domains));
	snapshot.nr_domains = reading->nr_domains;
	snapshot.time_ns = reading->time_ns;
	snapshot.since_ns = reading->since_ns;
	kfree(reading);
	return perfvar_argument_out(user, &snapshot, err);
}

int perfvar_ioctl_watch_energy(struct perfvar_client *client, void __user *user)
{
	struct perfvar_refresh_request request;
	int err;

	err = perfvar_argument_in(&request, sizeof(request), REFRESH_MIN_SIZE, 0, user);
	if (err)
		return err;
	if (request.reserved)
		return -EINVAL;
	if (request.period_us < PERFVAR_MIN_REFRESH_US ||
	    request.period_us > PERFVAR_MAX_REFRESH_US)
		return -ERANGE;

	mutex_lock(&client->lock);
	if (perfvar_user_page_is_mapped_here(&client->energy_page))
		err = perfvar_energy_feed_start(&client->feed,
						page_address(client->energy_page.page),
						client->opener,
						(u64)request.period_us * NSEC_PER_USEC);
	else
		err = -ENXIO;
	mutex_unlock(&client->lock);
	return perfvar_argument_out(user, &request, err);
}
