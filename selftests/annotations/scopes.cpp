// SPDX-License-Identifier: GPL-2.0-or-later
/* Leaves the scope guard's blocks in every way that C++ has. */

#include <string>
#include <type_traits>

#include <perfvar.h>

static_assert(!std::is_copy_constructible<perfvar_scope>::value, "a copy would end the call twice");

static int descend(int depth)
{
	PERFVAR_SCOPE(__func__);

	if (!depth)
		return 0;
	return descend(depth - 1) + 1;
}

#ifdef __cpp_exceptions
static void fail()
{
	PERFVAR_SCOPE("thrown");
	throw 1;
}
#endif

int main()
{
	const int id = perfvar_region("by id");

	PERFVAR_SCOPE("outer");
	for (int i = 0; i < 100; i++) {
		PERFVAR_SCOPE("loop");
		const perfvar_scope by_id(id);
		const perfvar_scope by_name(("parity " + std::to_string(i % 2)).c_str());

		if (i % 2)
			continue;
#ifdef __cpp_exceptions
		try {
			fail();
		} catch (int) {
		}
#endif
	}
	return descend(9) != 9;
}
