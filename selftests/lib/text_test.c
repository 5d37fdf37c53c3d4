// SPDX-License-Identifier: GPL-2.0-or-later

#include <jansson.h>

#include "base/text.h"
#include "common.h"

TEST(numbers_are_digits_only)
{
	static const char *const bad[] = { "",	  "-1",	 "+1",
					   " 1",  "1 ",	 "1.0",
					   "1e3", "0x1", "18446744073709551616" };
	char digits[21] = "";
	uint64_t value;

	for (size_t i = 0; i < ARRAY_SIZE(bad); i++)
		EXPECT_NE(0, text_to_u64(bad[i], &value));

	text_put_u64(digits, UINT64_MAX);
	ASSERT_EQ(0, text_to_u64(digits, &value));
	EXPECT_EQ(UINT64_MAX, value);
}

TEST(escaping_keeps_text_and_defuses_the_rest)
{
	char out[64];

	EXPECT_STREQ("größe 時間 🙂", text_escape(out, "größe 時間 🙂"));
	EXPECT_STREQ("a\\x0a\\x1b[0m", text_escape(out, "a\n\033[0m"));
	EXPECT_STREQ("\\xc2\\x9b", text_escape(out, "\xc2\x9b"));
	EXPECT_STREQ("\\xc0\\x80\\xed\\xa0\\x80\\xe6",
		     text_escape(out, "\xc0\x80\xed\xa0\x80\xe6"));
}

TEST(any_bytes_escape_to_valid_and_stable_text)
{
	char in[9] = "", once[TEXT_ESCAPED_SIZE(8)], twice[TEXT_ESCAPED_SIZE(8)];
	uint64_t random = 1;

	for (int round = 0; round < 200000; round++) {
		json_t *string;

		for (size_t i = 0; i < 8; i++)
			in[i] = (char)(random_next(&random) | (round % 2) << 7);
		string = json_string(text_escape(once, in));
		ASSERT_NE(NULL, string);
		ASSERT_STREQ(once, text_escape(twice, once));
		json_decref(string);
	}
}

TEST_HARNESS_MAIN
