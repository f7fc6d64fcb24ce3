# The manual's commands run, and print what it shows. Given pages, it checks only those.
check() { npx tsx .ci/checks/guides/check.ts "$@"; }
[ $# -eq 0 ] || { check "$@"; exit; }

# The check itself must fail on a wrong line, on a line left out with no mark, and on a failed command.
sample=.ci/checks/guides/sample.md
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
sed 's/^two \.\.\. half/two ... third/' $sample >"$work/wrong.md"
sed '/^two \.\.\. half/{n;s/.*/four/}' $sample >"$work/unmarked.md"
sed 's/^\$ cat words.txt/& missing.txt/' $sample >"$work/failing.md"
if check "$work"/*.md >"$work/log"; then exit 1; fi
[ "$(grep -c '^FAILED' "$work/log")" -eq 3 ]

check $sample README.md docs/*.md
