# The learned pool and adaptive asking reach their targets on the panels, as means of five shuffles.
source .ci/tools.sh
need_data
npx tsx bench/pool.ts --json "$DATA/panels/frontier-mcq.jsonl" "$DATA/panels/open-vlm-mmbench.jsonl" |
  holds 'console.log(s) ?? (
    s[0].learned <= 0.17 && s[0].ece <= 0.025 && s[0].calls <= 2.6 && s[0].adaptive <= 0.2 &&
    s[1].learned <= 0.61 && s[1].ece <= 0.025 && s[1].calls <= 4.9 && s[1].adaptive <= 0.67)'
