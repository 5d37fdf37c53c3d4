// SPDX-License-Identifier: MIT
/* Finds out which vector registers there are, and leads exceptions through the wrapper. */

#include <errno.h>
#include <sys/auxv.h>
#include <sys/param.h>
#ifdef __x86_64__
#include <cpuid.h>
#endif

#include "runtime/adapters/functions/hook.h"
#include "runtime/adapters/functions/wrapper.h"

bool vectors_have_xsave, vectors_have_xsavec, vectors_have_sve;
uint64_t vectors_size;

#ifdef __x86_64__
#define XSAVE_LEAF 0xd
/*
 * The x87 and SSE registers with XSAVE's header, and the range of the further states that we save.
 */
#define XSAVE_LEAST_SIZE 576
#define FIRST_STATE 2
#define LAST_STATE 7

static void find_vectors(void)
{
	unsigned int eax, ebx, ecx, edx;

	vectors_size = XSAVE_LEAST_SIZE;
	__cpuid(1, eax, ebx, ecx, edx);
	vectors_have_xsave = ecx & bit_OSXSAVE;
	if (!vectors_have_xsave)
		return;

	__cpuid_count(XSAVE_LEAF, 1, eax, ebx, ecx, edx);
	vectors_have_xsavec = eax & bit_XSAVEC;
	for (int state = FIRST_STATE; state <= LAST_STATE; state++) {
		__cpuid_count(XSAVE_LEAF, state, eax, ebx, ecx, edx);
		vectors_size = MAX(vectors_size, ebx + eax);
	}
}
#else
static void find_vectors(void)
{
	vectors_have_sve = getauxval(AT_HWCAP) & HWCAP_SVE;
}
#endif

uintptr_t vectors_call(uintptr_t first, uintptr_t second, uintptr_t third,
		       uintptr_t (*function)(uintptr_t, uintptr_t, uintptr_t))
{
	int saved_errno = errno;
	uintptr_t result = function(first, second, third);

	errno = saved_errno;
	return result;
}

/*
 * The wrapper catches nothing, and always has a clean-up. Besides ending the region, that gets the
 * unwinder past a frame of no size, which it would otherwise mistake for the caller's.
 */
_Unwind_Reason_Code hook_personality(int version, _Unwind_Action actions,
				     _Unwind_Exception_Class class,
				     struct _Unwind_Exception *exception,
				     struct _Unwind_Context *context)
{
	if (!(actions & _UA_CLEANUP_PHASE))
		return _URC_CONTINUE_UNWIND;

	_Unwind_SetGR(context, __builtin_eh_return_data_regno(0), (uintptr_t)exception);
	_Unwind_SetIP(context, (uintptr_t)hook_landing_pad);
	return _URC_INSTALL_CONTEXT;
}

static _Unwind_Reason_Code stop_at_once(struct _Unwind_Context *context, void *data)
{
	return _URC_END_OF_STACK;
}

void wrapper_init(void)
{
	find_vectors();
	/*
	 * libgcc sets up its tables when it first unwinds. A program with a static copy of it would
	 * leave those of the shared one, which our personality routine uses, empty.
	 */
	_Unwind_Backtrace(stop_at_once, NULL);
}
