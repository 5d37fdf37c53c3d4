/* SPDX-License-Identifier: GPL-2.0-or-later */
/*
 * Stands in for NVTX's headers, which Debian's main archive does not have. It loads a tool as they
 * do, and offers the functions that the tool has filled in.
 */
#ifndef PERFVAR_ANNOTATIONS_NVTX_CLIENT_H
#define PERFVAR_ANNOTATIONS_NVTX_CLIENT_H

#include <stdint.h>
#include <wchar.h>

enum message_type {
	NO_MESSAGE,
	NARROW,
	WIDE,
	REGISTERED,
};

struct attributes {
	uint16_t version, size;
	uint32_t category, colour_type, colour, payload_type, reserved;
	uint64_t payload;
	int32_t message_type;
	const void *message;
};

#define MESSAGE(type, text)                                                          \
	(&(struct attributes){ 3, sizeof(struct attributes), .message_type = (type), \
			       .message = (text) })

/* The members of these two are in the order of their slots. */
struct nvtx_core {
	void *unused[4];
	uint64_t (*start)(const struct attributes *attributes);
	uint64_t (*start_narrow)(const char *text);
	uint64_t (*start_wide)(const wchar_t *text);
	void (*end)(uint64_t id);
	int (*push)(const struct attributes *attributes);
	int (*push_narrow)(const char *text);
	int (*push_wide)(const wchar_t *text);
	int (*pop)(void);
};

struct nvtx_domains {
	void *unused[2];
	uint64_t (*start)(void *domain, const struct attributes *attributes);
	void (*end)(void *domain, uint64_t id);
	int (*push)(void *domain, const struct attributes *attributes);
	int (*pop)(void *domain);
	void *resources_and_categories[4];
	void *(*register_narrow)(void *domain, const char *text);
	void *(*register_wide)(void *domain, const wchar_t *text);
	void *(*create_narrow)(const char *name);
	void *(*create_wide)(const wchar_t *name);
};

extern struct nvtx_core nvtx;
extern struct nvtx_domains nvtx_domain;

/* Fills in the two tables. Without a tool that serves them, this says so and exits with 0. */
void nvtx_load_tool(void);

#endif /* PERFVAR_ANNOTATIONS_NVTX_CLIENT_H */
