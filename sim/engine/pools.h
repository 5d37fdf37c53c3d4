/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One family's free nodes, in a first-in-first-out pool for each size. A node is known by its
 * first socket. Sockets are counted from the family's first.
 */
#ifndef PERFVAR_SIM_ENGINE_POOLS_H
#define PERFVAR_SIM_ENGINE_POOLS_H

#include <stdbool.h>
#include <stdint.h>

struct pools;

/* All sockets start as single nodes, in order. Null without memory. */
struct pools *pools_new(uint32_t nr_sockets);
void pools_free(struct pools *pools);

uint32_t pools_count(const struct pools *pools, uint32_t size);

void pools_add(struct pools *pools, const uint32_t *sockets, uint32_t size);

/* The front node of a pool that has one. */
void pools_take(struct pools *pools, uint32_t *sockets, uint32_t size);

/* Breaks up the smallest nodes until there are @count single ones. */
void pools_make_singles(struct pools *pools, uint32_t count);

/* Takes one free socket. Returns whether a node had to be broken up for it. */
bool pools_take_socket(struct pools *pools, uint32_t socket);

#endif /* PERFVAR_SIM_ENGINE_POOLS_H */
