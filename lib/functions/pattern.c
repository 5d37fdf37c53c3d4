// SPDX-License-Identifier: GPL-2.0-or-later
/* Parses patterns, and matches them against the names of objects and functions. */

#include <ctype.h>
#include <fnmatch.h>
#include <stdlib.h>

#include "base/text.h"
#include "functions/pattern.h"

#define WILDCARDS "*?["
#define OFFSET_MARK "+0x"

/* A demangled name may have these words although its symbol does not. */
static const char demanglers_words[] =
	"anonymous namespace operator new delete co_await lambda unnamed type std allocator "
	"basic_string basic_istream basic_ostream basic_iostream char_traits void bool unsigned "
	"short int long float double __int128 __float128 _Float16 _Complex __vector wchar_t char8_t "
	"char16_t char32_t const volatile restrict decltype nullptr auto true false non-virtual "
	"covariant return thunk to TLS init wrapper function for transaction clone noexcept sizeof "
	"default arg closure shim vtable dyn mut usize isize str";

/* Returns the longest identifier in @glob that must be in a symbol too, or null without memory. */
static char *find_word(const char *glob)
{
	char *word = strdup("");

	/* The letters in brackets are alternatives. */
	while (word && *glob && *glob != '[') {
		size_t length = 0;
		char *candidate;

		while (isalnum((unsigned char)glob[length]) || glob[length] == '_')
			length++;
		candidate = strndup(glob, length);
		if (!candidate || (length > strlen(word) && !isdigit((unsigned char)*glob) &&
				   !strstr(demanglers_words, candidate))) {
			free(word);
			word = candidate;
		} else {
			free(candidate);
		}
		glob += length ?: 1;
	}
	return word;
}

static bool parse_offset(struct pattern *pattern)
{
	const char *mark = strrchr(pattern->text, '+');
	const char *digits = mark ? text_after(mark, OFFSET_MARK) : NULL;

	if (!digits || !*digits || digits[strspn(digits, "0123456789abcdefABCDEF")])
		return false;
	pattern->offset = strtoull(digits, NULL, 16);
	pattern->object = strndup(pattern->text, mark - pattern->text);
	return true;
}

static bool parse_glob(struct pattern *pattern)
{
	const char *at = strchrnul(pattern->text, '@');

	pattern->glob = strndup(pattern->text, at - pattern->text);
	pattern->object = *at ? strdup(at + 1) : NULL;
	pattern->word = pattern->glob ? find_word(pattern->glob) : NULL;
	pattern->lower_case_word = pattern->word ? strdup(pattern->word) : NULL;
	for (char *letter = pattern->lower_case_word; letter && *letter; letter++)
		*letter = (char)tolower((unsigned char)*letter);
	return pattern->lower_case_word && (pattern->object || !*at);
}

int patterns_add(struct patterns *patterns, const char *text, bool makes_steps, struct error *error)
{
	struct pattern *pattern = array_push(&patterns->list);

	if (!pattern)
		return error_no_memory(error);
	*pattern = (struct pattern){ .text = text, .makes_steps = makes_steps };
	if (parse_offset(pattern) ? !pattern->object : !parse_glob(pattern))
		return error_no_memory(error);

	if ((pattern->glob && !*pattern->glob) || (pattern->object && !*pattern->object))
		return error_set(
			error, -EINVAL,
			"'%.200s' is no pattern; give a function's name such as solve or '*::build', NAME@OBJECT, or OBJECT+0xOFFSET",
			text);
	return 0;
}

void patterns_free(struct patterns *patterns)
{
	array_for_each(pattern, &patterns->list) {
		free(pattern->glob);
		free(pattern->object);
		free(pattern->word);
		free(pattern->lower_case_word);
	}
	free(patterns->list.items);
	*patterns = (struct patterns){ 0 };
}

bool pattern_is_system_library(const char *path)
{
	static const char *const globs[] = { "libc[.-]*",   "libpthread[.-]*", "libdl[.-]*",
					     "librt[.-]*",  "libgcc_s[.-]*",   "libunwind*",
					     "lib?san.so*", "libubsan.so*",    "libclang_rt.*",
					     "ld-*" };

	for (size_t i = 0; i < ARRAY_SIZE(globs); i++)
		if (!fnmatch(globs[i], basename(path), 0))
			return true;
	return false;
}

/* The user may leave out what follows a dot, as in liblammps for liblammps.so.0. */
static bool is_object(const char *glob, const char *name)
{
	const char *rest = text_after(name, glob);

	return (rest && strchr(".", *rest)) || !fnmatch(glob, name, 0);
}

bool pattern_takes_object(const struct pattern *pattern, struct object_names object)
{
	if (text_after(basename(object.path), "libperfvar"))
		return false;
	if (!pattern->object)
		return !strchr(WILDCARDS, *pattern->glob) ||
		       !pattern_is_system_library(object.path);
	return is_object(basename(pattern->object), basename(object.path)) ||
	       is_object(basename(pattern->object), basename(object.alias));
}

bool pattern_may_match(const struct pattern *pattern, const char *symbol)
{
	if (!pattern->glob)
		return false;
	/* Only Fortran ignores case, and a symbol that starts with _Z is not Fortran's. */
	return strstr(symbol, pattern->word) ||
	       (strncmp(symbol, "_Z", 2) != 0 && strstr(symbol, pattern->lower_case_word));
}

enum pattern_match pattern_match(const struct pattern *pattern, const char *name, bool is_fortran)
{
	const char *separator = is_fortran ? strstr(name, "::") : NULL;
	const char *spellings[2] = { name, separator ? separator + strlen("::") : NULL };
	enum pattern_match match = PATTERN_NO_MATCH;

	for (size_t i = 0; i < ARRAY_SIZE(spellings) && spellings[i]; i++) {
		/* A name such as operator[] is exact, although it looks like a glob. */
		if (!(is_fortran ? strcasecmp : strcmp)(pattern->glob, spellings[i]))
			return PATTERN_EXACT;
		if (!fnmatch(pattern->glob, spellings[i], is_fortran ? FNM_CASEFOLD : 0))
			match = strpbrk(pattern->glob, WILDCARDS) ? PATTERN_WILDCARD :
								    PATTERN_EXACT;
	}
	return match;
}
