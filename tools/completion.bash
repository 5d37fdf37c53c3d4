# SPDX-License-Identifier: GPL-2.0-or-later
# Completion for bash. The commands and options are read from --help, so no list is kept here.

_perfvar() {
	local word=${COMP_WORDS[COMP_CWORD]} command=("${COMP_WORDS[0]}") help index

	# Go down through the menus until a help is that of a single command.
	for ((index = 1; ; index++)); do
		help=$("${command[@]}" --help 2>/dev/null) || return
		[[ $help = *' COMMAND [ARGUMENT]...'* && $help != *' -- COMMAND'* ]] || break
		if ((index == COMP_CWORD)); then
			mapfile -t COMPREPLY < <(compgen -W "$(sed -n 's/^  \([a-z]\+\) .*/\1/p' <<<"$help")" -- "$word")
			return
		fi
		command+=("${COMP_WORDS[index]}")
	done

	# The word after "--" is a program to run, and later words are that program's own.
	for (( ; index < COMP_CWORD; index++)); do
		[ "${COMP_WORDS[index]}" = -- ] || continue
		((index + 1 < COMP_CWORD)) || mapfile -t COMPREPLY < <(compgen -c -- "$word")
		return
	done
	[[ $word != -* ]] ||
		mapfile -t COMPREPLY < <(compgen -W "--help $(grep -o -- '--[a-z][a-z-]*' <<<"${help%%Example:*}" | sort -u)" -- "$word")
}

complete -o default -F _perfvar perfvar
