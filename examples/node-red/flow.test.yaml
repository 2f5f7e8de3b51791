name: Draw a flow, rewire it and deploy it
step_timeout: 30s
before:
  - http: POST /flows
    json: []
  - goto: /
steps:
  - do: Put an inject node and a debug node on the canvas
  - do: Wire the inject node to the debug node
  - do: Name the inject node Order, and have it send the string mug
  - do: Add a switch node below them with two rules, equal to mug and equal to cup
  - do: Delete the wire, then wire Order to the switch, and its second output to the debug node
  - do: Move the debug node down beside the switch, and deploy
  - http: GET /flows
    matches: [{name: Order, payload: mug}, {type: switch, rules: [{v: mug}, {v: cup}]}]
  - do: Turn the debug node off with its button, and deploy again
  - http: GET /flows
    matches: [{type: debug, active: false}]
