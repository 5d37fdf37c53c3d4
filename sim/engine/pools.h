/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * One family's free nodes, in a first-in-first-out pool for each size. A node is a set of sockets
 * that have been composed into one machine. Sockets are counted from the family's first.
 */
#ifndef PERFVAR_SIM_ENGINE_POOLS_H
#define PERFVAR_SIM_ENGINE_POOLS_H

#include <stdbool.h>
#include <stdint.h>

struct pools;

/* Starts with each socket as a node of its own, in order. Returns null without memory. */
struct pools *pools_new(uint32_t nr_sockets);
void pools_free(struct pools *pools);

/* Returns the number of free nodes that have @size sockets. */
uint32_t pools_count(const struct pools *pools, uint32_t size);

/* Puts the node of these @size sockets at the back of its pool. */
void pools_add(struct pools *pools, const uint32_t *sockets, uint32_t size);

/* Takes the front node of the pool for @size, which must have one, and stores its sockets. */
void pools_take(struct pools *pools, uint32_t *sockets, uint32_t size);

/* Breaks up the smallest nodes until there are @count nodes of one socket. */
void pools_make_singles(struct pools *pools, uint32_t count);

/* Takes @socket, which must be free. Returns whether a node had to be broken up for it. */
bool pools_take_socket(struct pools *pools, uint32_t socket);

#endif /* PERFVAR_SIM_ENGINE_POOLS_H */
