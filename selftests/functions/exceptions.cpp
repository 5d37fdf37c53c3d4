// SPDX-License-Identifier: GPL-2.0-or-later
/*
 * Throws exceptions through functions with the kinds of name that C++ has, and prints what happens.
 */

#include <cstdio>
#include <stdexcept>
#include <string>

#include "subject.h"

namespace solver
{
struct Guard {
	~Guard()
	{
		std::puts("destroyed");
	}
};

struct Grid {
	KEPT int check(int value)
	{
		if (value % 2)
			throw std::runtime_error(std::to_string(value));
		return value;
	}

	KEPT int check(double value)
	{
		return check(static_cast<int>(value));
	}

	KEPT int operator[](int value)
	{
		Guard guard;

		return check(static_cast<double>(value)) + 1;
	}

	KEPT std::string name()
	{
		return "grid";
	}
};

template <typename Value> KEPT Value again(Grid &grid, Value value)
{
	try {
		return grid[value];
	} catch (const std::exception &) {
		std::puts("thrown again");
		throw;
	}
}
} // namespace solver

int main()
{
	solver::Grid grid;

	for (int i = 0; i < 10; i++) {
		try {
			std::printf("%d\n", i < 4 ? grid.check(i) : solver::again(grid, i));
		} catch (const std::runtime_error &error) {
			std::printf("%s %d: %s\n", grid.name().c_str(), i, error.what());
		}
	}
}
