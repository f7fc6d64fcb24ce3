# The mean pool gives the panels' known log-loss.
source .ci/tools.sh
need_data
for pair in frontier-mcq:0.384 open-vlm-mmbench:0.835; do
  credence run "$DATA/panels/${pair%:*}.jsonl" --set pool=mean --out "$(mktemp -d)" --json |
    holds "s.collective.logLoss.toFixed(3) === '${pair#*:}'"
done
