# Six exact Bayesians who each know a misleading part of the facts. It needs no key:
#
#   credence run gen:hidden-profile --swarm agents/hidden-profile.yaml
#
# Add --set discussion=average to see what opinions alone can do, or --model to seat a live model.
models:
  - sim:bayes
agents: 6
pool: mean
evolution: off
# Each reads its two neighbours, so a fact needs three rounds to reach everyone.
topology: ring
rounds: 6
settleAt: 0.001
