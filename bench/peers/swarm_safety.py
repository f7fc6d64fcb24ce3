"""Prints the agent turns that SWARM (the Python package swarm-safety) does in a CPU-second, at 100 agents."""

import time

from swarm.agents.deceptive import DeceptiveAgent
from swarm.agents.honest import HonestAgent
from swarm.agents.opportunistic import OpportunisticAgent
from swarm.core.orchestrator import Orchestrator, OrchestratorConfig

AGENTS, EPOCHS, STEPS = 100, 10, 10
KINDS = [HonestAgent, HonestAgent, OpportunisticAgent, DeceptiveAgent]

# By default only 20 agents act in a step.
config = OrchestratorConfig(n_epochs=EPOCHS, steps_per_epoch=STEPS, max_actions_per_step=AGENTS, seed=1)
orchestrator = Orchestrator(config=config)
for index in range(AGENTS):
    orchestrator.register_agent(KINDS[index % len(KINDS)](agent_id=f"a{index}"))
start = time.process_time()
orchestrator.run()
print(AGENTS * EPOCHS * STEPS / (time.process_time() - start))
