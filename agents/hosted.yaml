# Six agents over two providers, whose errors differ more than one model's do. Put both keys in .env, then:
#
#   credence run tasks/everyday.jsonl --swarm agents/hosted.yaml --dry-run
#
# The list of prices can lag behind new models: give a model its `price` if the dry run calls it unknown.
models:
  - openai:gpt-5.4-mini
  - anthropic:claude-haiku-4-5
agents: 6
rounds: 2
budget: 5
