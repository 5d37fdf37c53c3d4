# SPDX-License-Identifier: GPL-2.0-or-later
# Checks that each include points against the flow of data, that no MIT file
# includes one under the GPL alone, and that each file opens with a comment on
# its job. Run it from the top of the tree, as "selftests/lint layers" does.

BEGIN {
	# A folder may include itself, lib/base, governors, and the folders that its line names.
	may["lib/base"] = ""
	may["lib/runtime"] = "lib/runfile"
	may["lib/runfile"] = ""
	may["lib/runfile/read"] = "lib/runfile"
	may["lib/runfile/write"] = "lib/runfile"
	may["lib/symbols"] = ""
	may["lib/functions"] = "lib/symbols lib/runtime"
	may["lib/platform"] = "lib/runtime lib/runfile"
	may["lib/dvfs"] = "lib/platform lib/runtime lib/runfile lib/runfile/write"
	may["lib/record"] = "lib/dvfs lib/functions lib/symbols " may["lib/dvfs"]
	may["lib/analysis"] = "lib/runfile lib/runfile/read"
	may["lib/report/render"] = ""
	may["lib/report"] = "lib/report/render lib/analysis " may["lib/analysis"]
	may["lib/timers"] = "lib/report " may["lib/report"] " lib/platform lib/runtime"
	may["lib/campaign"] = may["lib/report"] " lib/compat/tacvar"
	may["lib/checks"] = may["lib/report"] " lib/record " may["lib/record"]
	may["lib/tuning"] = may["lib/checks"]
	may["lib/watch"] = "lib/platform " may["lib/platform"]
	may["lib/compat/scorep"] = "lib/runtime"
	may["lib/compat/tacvar"] = "lib/runtime lib/runfile"
	may["lib/compat/tacvar_config"] = "lib/compat/tacvar"
	may["lib/compat/urja"] = "lib/record " may["lib/record"]
	may["sim/model"] = "lib/analysis " may["lib/analysis"]
	may["sim/engine"] = "sim/model " may["sim/model"]
	may["sim/policies"] = "sim/engine " may["sim/engine"]
	may["sim/formats"] = "sim/policies lib/report/render " may["sim/policies"]
	may["governors"] = ""
	# These folders may include anything.
	may["tools"] = may["suites"] = may["kmod"] = "*"

	# The include path, without uapi, which every folder may use.
	nr_roots = split("lib/ tools/ lib/runtime/core/include/ lib/compat/tacvar/include/", roots)
	roots[++nr_roots] = ""
}

function complain(text) {
	print FILENAME ":" FNR ": " text
	has_failed = 1
}

# Returns the innermost folder of the table that holds the path, or an empty text.
function layer_of(path) {
	while (sub(/\/[^\/]*$/, "", path))
		if (path in may)
			return path
	return ""
}

# Returns the first line of a file, or an empty text if there is no such file.
function first_line(path,    line) {
	line = ""
	getline line <path
	close(path)
	return line
}

# Returns the path of an included file, which is looked for where the compiler looks. Only a name
# in quotes may be beside the file that includes it. A system header gives an empty text.
function resolve(name, is_quoted,    folder, i) {
	folder = FILENAME
	sub(/[^\/]*$/, "", folder)
	if (is_quoted && first_line(folder name) != "")
		return folder name
	for (i = 1; i <= nr_roots; i++)
		if (first_line(roots[i] name) != "")
			return roots[i] name
	return ""
}

FNR == 1 {
	layer = layer_of(FILENAME)
	is_mit = /MIT/
	if (layer == "")
		complain("this folder has no line in selftests/layers.awk; add one")
	else if (layer == "lib/runtime" && !is_mit)
		complain("what lives in users' programs must be under the MIT licence")
}

FNR == 2 && !/^\/\*/ {
	complain("a file opens with a comment on its job, right after its licence")
}

/^[ \t]*#[ \t]*include[ \t]*["<]/ {
	split($0, quoted, /["<>]/)
	path = resolve(quoted[2], $0 ~ /include[ \t]*"/)
	other = layer_of(path)
	if (path == "")
		next
	if (path ~ /\.\./ && layer != "suites" && layer != "kmod")
		complain("name " quoted[2] " from the top of lib, without \"..\"")
	else if (may[layer] != "*" && other != layer && other != "governors" &&
		 (other != "lib/base" || layer == "governors") &&
		 !index(" " may[layer] " ", " " other " "))
		complain(layer " may not include " path "; see Documentation/architecture.rst")
	else if (is_mit && first_line(path) !~ /MIT/)
		complain("a file under the MIT licence may not include " path ", which is not")
}

END {
	exit has_failed
}
