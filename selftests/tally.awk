# SPDX-License-Identifier: GPL-2.0-or-later
# Prints "PASSED FAILED SKIPPED RETRIES" for one or more TAP streams in a row. A crash,
# a bad exit status (-v status=N) or a broken plan counts as a failure.

/^1\.\.[0-9]+/ { planned += substr($1, 4) }
/^(not )?ok( |$)/ { seen++ }
/^ok( |$)/ { if (tolower($0) ~ /# skip/) skipped++; else passed++ }
/^[# ]*not ok( |$)/ { failed++ }
/^# retry: / { retries++ }

END {
	if (!failed && (status != 0 || !planned || seen != planned))
		failed = 1
	print passed + 0, failed + 0, skipped + 0, retries + 0
}
