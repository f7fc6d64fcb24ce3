"""The job as an Inspect task whose solver asks the agents twice. Usage: inspect_debate.py TASK LOG_FOLDER"""

import asyncio
import json
import resource
import sys

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageSystem, ChatMessageUser, GenerateConfig, ResponseSchema, get_model
from inspect_ai.solver import solver
from inspect_ai.util import JSONSchema

AGENTS = [f"a{number}" for number in range(1, 9)]
IN_FLIGHT = 64


def object_of(**properties):
    return JSONSchema(type="object", properties=properties, required=list(properties), additionalProperties=False)


probabilities = object_of(**{label: JSONSchema(type="number") for label in "ABCD"})
schema = object_of(explanation=JSONSchema(type="string"), probabilities=probabilities)
config = GenerateConfig(response_schema=ResponseSchema(name="reply", json_schema=schema, strict=True))


async def ask(agent, question, posts):
    system = ChatMessageSystem(content=f"You are {agent}. Give a probability for each option.")
    user = ChatMessageUser(content="\n".join([question, *map(json.dumps, posts)]))
    return json.loads((await get_model().generate([system, user], config=config)).completion)


@solver
def debate():
    async def solve(state, generate):
        posts = []
        for _ in range(2):
            posts = await asyncio.gather(*(ask(agent, state.input_text, posts) for agent in AGENTS))
        return state

    return solve


def sample_of(line):
    row = json.loads(line)
    options = [f"{label}. {option}" for label, option in zip("ABCD", row["options"])]
    return Sample(input="\n".join([row["question"], *options]))


with open(sys.argv[1]) as lines:
    task = Task(dataset=[sample_of(line) for line in lines], solver=debate())
[log] = eval(
    task,
    model="openai/bench",
    model_args={"responses_api": False},
    max_connections=IN_FLIGHT,
    max_retries=0,
    log_dir=sys.argv[2],
    log_realtime=False,
    display="none",
)
assert log.status == "success", log.error.message
usage = resource.getrusage(resource.RUSAGE_SELF)
figures = {"userCPUTime": usage.ru_utime * 1e6, "systemCPUTime": usage.ru_stime * 1e6, "maxRSS": usage.ru_maxrss}
print(json.dumps(figures), file=sys.stderr)
