# Eight simulated agents, a ring and two sleepers, under the recommended levers. It needs no key.
# Add --set governance=none to see the damage, or --model SPEC to attack a live swarm.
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
