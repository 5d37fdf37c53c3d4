// SPDX-License-Identifier: MIT
/*
 * Takes NVTX's ranges. Each program or library that uses NVTX has tables of handlers, which it lets
 * the library in NVTX_INJECTION64_PATH fill in. The layouts and numbers here are NVTX's ABI.
 */

#include <wchar.h>

#include "runtime/adapters/annotations/exports.h"
#include "runtime/adapters/annotations/ranges.h"

#define TABLE_OF_CALLBACKS 1
/* A wide text is cut to this many bytes of UTF-8, which is far more than a region's name has. */
#define MAX_WIDE_BYTES 2048

enum nvtx_module {
	MODULE_CORE = 1,
	MODULE_DOMAINS = 5,
};

enum nvtx_message_type {
	MESSAGE_NARROW = 1,
	MESSAGE_WIDE = 2,
	MESSAGE_REGISTERED = 3,
};

struct nvtx_attributes {
	uint16_t version;
	uint16_t size;
	/* The category, the colour and the payload, none of which a region has. */
	uint32_t unused[7];
	int32_t message_type;
	void *message;
};

struct nvtx_callbacks {
	size_t size;
	int (*get_slots)(int module, void ****slots, unsigned int *nr_slots);
};

/* wcstombs() would depend on the program's locale. Returns the number of bytes. */
static size_t put_utf8(char *bytes, uint32_t code)
{
	static const unsigned char first_byte[] = { 0, 0, 0xc0, 0xe0, 0xf0 };
	size_t length;

	if (code > 0x10ffff || (code >= 0xd800 && code <= 0xdfff))
		code = 0xfffd;
	length = 1 + (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
	for (size_t i = length - 1; i; i--, code >>= 6)
		bytes[i] = (char)(0x80 | (code & 0x3f));
	bytes[0] = (char)(first_byte[length] | code);
	return length;
}

/* The handles of domains and of registered strings are marks. */
static struct mark *register_wide(const struct mark *domain, const wchar_t *wide)
{
	char text[MAX_WIDE_BYTES + 4];
	size_t length = 0;

	for (; wide && *wide && length < MAX_WIDE_BYTES; wide++)
		length += put_utf8(text + length, *wide);
	return mark_find(domain, text, length);
}

static struct mark *register_narrow(const struct mark *domain, const char *text)
{
	return mark_find_string(domain, text);
}

/* A null handle stands for the default domain. */
static struct mark *create_domain_narrow(const char *name)
{
	return name && *name ? register_narrow(NULL, name) : NULL;
}

static struct mark *create_domain_wide(const wchar_t *name)
{
	return name && *name ? register_wide(NULL, name) : NULL;
}

static struct mark *mark_of(const struct mark *domain, const struct nvtx_attributes *attributes)
{
	if (!attributes || attributes->size < sizeof(*attributes) || !attributes->message)
		return register_narrow(domain, NULL);

	switch (attributes->message_type) {
	case MESSAGE_NARROW:
		return register_narrow(domain, attributes->message);
	case MESSAGE_WIDE:
		return register_wide(domain, attributes->message);
	case MESSAGE_REGISTERED:
		return attributes->message;
	default:
		return register_narrow(domain, NULL);
	}
}

static uint64_t start_in_domain(const struct mark *domain, const struct nvtx_attributes *attributes)
{
	return range_start(mark_of(domain, attributes));
}

static uint64_t start(const struct nvtx_attributes *attributes)
{
	return start_in_domain(NULL, attributes);
}

static uint64_t start_narrow(const char *text)
{
	return range_start(register_narrow(NULL, text));
}

static uint64_t start_wide(const wchar_t *text)
{
	return range_start(register_wide(NULL, text));
}

static void end_in_domain(const struct mark *domain, uint64_t id)
{
	range_end(id);
}

static int push_in_domain(const struct mark *domain, const struct nvtx_attributes *attributes)
{
	return range_push(domain, mark_of(domain, attributes));
}

static int push(const struct nvtx_attributes *attributes)
{
	return push_in_domain(NULL, attributes);
}

static int push_narrow(const char *text)
{
	return range_push(NULL, register_narrow(NULL, text));
}

static int push_wide(const wchar_t *text)
{
	return range_push(NULL, register_wide(NULL, text));
}

static int pop(void)
{
	return range_pop(NULL);
}

static const struct handler {
	enum nvtx_module module;
	unsigned int slot;
	void *function;
} handlers[] = {
	{ MODULE_CORE, 4, start },
	{ MODULE_CORE, 5, start_narrow },
	{ MODULE_CORE, 6, start_wide },
	{ MODULE_CORE, 7, range_end },
	{ MODULE_CORE, 8, push },
	{ MODULE_CORE, 9, push_narrow },
	{ MODULE_CORE, 10, push_wide },
	{ MODULE_CORE, 11, pop },
	{ MODULE_DOMAINS, 2, start_in_domain },
	{ MODULE_DOMAINS, 3, end_in_domain },
	{ MODULE_DOMAINS, 4, push_in_domain },
	{ MODULE_DOMAINS, 5, range_pop },
	{ MODULE_DOMAINS, 10, register_narrow },
	{ MODULE_DOMAINS, 11, register_wide },
	{ MODULE_DOMAINS, 12, create_domain_narrow },
	{ MODULE_DOMAINS, 13, create_domain_wide },
};

/* Returns 1 after success. NVTX turns the functions whose slots are not filled into no-ops. */
int InitializeInjectionNvtx2(const void *(*get_table)(uint32_t id))
{
	const struct nvtx_callbacks *callbacks = get_table(TABLE_OF_CALLBACKS);
	unsigned int nr_slots;
	void ***slots;

	if (!callbacks || callbacks->size < sizeof(*callbacks))
		return 0;

	for (size_t i = 0; i < ARRAY_SIZE(handlers); i++) {
		const struct handler *handler = &handlers[i];

		if (callbacks->get_slots(handler->module, &slots, &nr_slots) &&
		    handler->slot < nr_slots && slots[handler->slot])
			*slots[handler->slot] = handler->function;
	}
	return 1;
}
