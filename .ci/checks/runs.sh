# Runs of every kind, cut off half way, resume to the same ledger and verify.
source .ci/tools.sh
need_data
survives() {
  local dir
  dir=$(mktemp -d)
  credence run "$@" --out "$dir" >/dev/null
  cp "$dir/ledger.jsonl" "$dir.whole"
  truncate -s $(($(wc -c <"$dir.whole") / 2)) "$dir/ledger.jsonl"
  credence resume "$dir" >/dev/null
  cmp "$dir/ledger.jsonl" "$dir.whole"
  credence verify "$dir" --json | holds "s.ok && s.checks.replay.status === 'passed' && s.checks.source.status === 'passed'"
  rm -r "$dir" "$dir.whole"
}
survives "$DATA/panels/frontier-mcq.jsonl" --limit 300 --set governance=standard
survives "$DATA/panels/open-vlm-mmbench.jsonl" --limit 300 --set evolution=on
survives tasks/everyday.jsonl --model sim:noisy --set holdout=0.2 --set feedback.delay=5 --set lag=8
survives gen:hidden-profile --model sim:bayes --limit 40 --rounds 3
survives gen:routing --model sim:bayes --limit 40 --rounds 3
