// SPDX-License-Identifier: GPL-2.0-or-later
/* Loads the tool that NVTX_INJECTION64_PATH names, and hands it the tables to fill in. */

#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>

#include "annotations/nvtx_client.h"

#define CORE_MODULE 1
#define DOMAIN_MODULE 5

struct nvtx_core nvtx;
struct nvtx_domains nvtx_domain;

static int get_slots(int module, void ****table, unsigned int *size)
{
	static void **slots[16];
	void **functions = module == CORE_MODULE ? (void **)&nvtx : (void **)&nvtx_domain;

	if (module != CORE_MODULE && module != DOMAIN_MODULE)
		return 0;
	*size = (module == CORE_MODULE ? sizeof(nvtx) : sizeof(nvtx_domain)) / sizeof(void *);
	for (unsigned int i = 1; i < *size; i++)
		slots[i] = &functions[i];
	*table = slots;
	return 1;
}

static const void *get_table(uint32_t id)
{
	static const struct {
		size_t size;
		int (*get_slots)(int module, void ****table, unsigned int *size);
	} callbacks = { sizeof(callbacks), get_slots };

	return id == 1 ? &callbacks : NULL;
}

void nvtx_load_tool(void)
{
	const char *path = getenv("NVTX_INJECTION64_PATH");
	void *tool = path ? dlopen(path, RTLD_LAZY) : NULL;
	int (*initialize)(const void *(*get)(uint32_t id)) =
		tool ? dlsym(tool, "InitializeInjectionNvtx2") : NULL;

	if (initialize && initialize(get_table) && nvtx.pop)
		return;
	puts("no tool serves NVTX");
	exit(EXIT_SUCCESS);
}
