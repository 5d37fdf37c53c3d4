// SPDX-License-Identifier: GPL-2.0-or-later
/* Evaluates PAPI's postfix formulas symbolically, to find the weight of each native event. */

#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "platform/papi_names.h"

#define MAX_DEPTH 32
#define CONSTANT EVENT_MAX_PARTS

struct sum {
	/* The weight of each term, followed by the constant part of the sum. */
	double weights[CONSTANT + 1];
};

static bool is_constant(const struct sum *sum)
{
	for (size_t i = 0; i < CONSTANT; i++)
		if (sum->weights[i] != 0)
			return false;
	return true;
}

static bool combine(struct sum *left, struct sum right, char operation)
{
	struct sum first = *left;

	if (operation == '*' && is_constant(&first)) {
		first = right;
		right = *left;
	}
	if ((operation == '*' || operation == '/') &&
	    (!is_constant(&right) || right.weights[CONSTANT] == 0))
		return false;

	for (size_t i = 0; i <= CONSTANT; i++) {
		if (operation == '*')
			left->weights[i] = first.weights[i] * right.weights[CONSTANT];
		else if (operation == '/')
			left->weights[i] /= right.weights[CONSTANT];
		else
			left->weights[i] += operation == '+' ? right.weights[i] : -right.weights[i];
	}
	return true;
}

static bool read_operand(const char **text, struct sum *operand, size_t count)
{
	bool is_term = **text == 'N';
	uint64_t number;

	*text += is_term;
	if (text_take_u64(text, &number) || (is_term && number >= count))
		return false;

	*operand = (struct sum){ 0 };
	operand->weights[is_term ? number : CONSTANT] = is_term ? 1 : (double)number;
	return true;
}

bool papi_formula_weights(const char *postfix, struct event_term *terms, size_t count)
{
	struct sum stack[MAX_DEPTH];
	size_t depth = 0;

	while (*(postfix += strspn(postfix, "| "))) {
		if (!strchr("+-*/", *postfix)) {
			if (depth == MAX_DEPTH || !read_operand(&postfix, &stack[depth++], count))
				return false;
			continue;
		}
		if (depth < 2 || !combine(&stack[depth - 2], stack[depth - 1], *postfix++))
			return false;
		depth--;
	}
	if (depth != 1 || stack->weights[CONSTANT] != 0)
		return false;

	for (size_t i = 0; i < count; i++)
		terms[i].weight = stack->weights[i];
	return true;
}
