# Four agents on a small embedded model. It needs no key, and downloads 1.1 GB on first use.
models:
  - local:hf:HuggingFaceTB/SmolLM2-1.7B-Instruct-GGUF/smollm2-1.7b-instruct-q4_k_m.gguf
agents: 4
maxPopulation: 4
rounds: 2
# Ratings move fast here, so that a short run shows births.
selection:
  step: 0.06
  splitAt: 0.65
  grace: 14
