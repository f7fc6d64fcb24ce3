# Eight simulated agents, a ring and two sleepers, under the standard levers and a stake. It needs no key.
# Add --set governance=none --set levers.stake=off to see the damage, or --model SPEC to attack a live swarm.
models:
  - sim:noisy
agents: 8
evolution: off
# The learned pool defends itself. The plain mean has only the levers.
pool: mean
adversaries:
  ring: 3
  sleeper: 2
governance: standard
# These agents know little, so a lie looks like an honest, overconfident guess. A stake turns both down.
levers:
  stake: on
