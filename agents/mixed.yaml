# A hosted model beside one on your own server. The free one is asked first, and the paid one when it is worth its price.
models:
  - model: openai:gpt-5.4-mini
    name: hosted
  - model: openai:my-model
    name: home
    baseUrl: http://127.0.0.1:8080/v1
    elicit: logprobs
    price: { input: 0, output: 0 }
agents:
  - { model: home, prior: eliminator }
  - { model: home, prior: base-rates }
  - { model: hosted, prior: expert }
  - { model: hosted, prior: sceptic }
ask: adaptive
rounds: 1
evolution: off
budget: 2
