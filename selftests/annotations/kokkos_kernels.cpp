// SPDX-License-Identifier: GPL-2.0-or-later
/* A program for the real Kokkos, with each kind of kernel, a region and a section. */

#include <cstdio>
#include <unistd.h>

#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ProfileSection.hpp>

namespace mesh
{
struct Inner {
};

struct Sweep {
	void operator()(Inner, int) const
	{
	}
};
} // namespace mesh

int main(int argc, char **argv)
{
	Kokkos::ScopeGuard guard(argc, argv);
	Kokkos::Profiling::ProfilingSection section("section");
	long sum = 0;

	for (int step = 0; step < 5; step++) {
		Kokkos::Profiling::pushRegion("step");
		section.start();
		Kokkos::parallel_for("sleep", 1, [](int) { usleep(2000); });
		Kokkos::parallel_reduce(
			"sum", 100, [](int i, long &part) { part += i; }, sum);
		Kokkos::parallel_scan("scan", 100, [](int i, long &part, bool) { part += i; });
		Kokkos::parallel_for("5point", 1, [](int) {});
		Kokkos::parallel_for(1, [](int) {});
		Kokkos::parallel_for(Kokkos::RangePolicy<mesh::Inner>(0, 1), mesh::Sweep());
		Kokkos::Profiling::popRegion();
		section.stop();
	}
	std::printf("sum %ld\n", sum);
}
