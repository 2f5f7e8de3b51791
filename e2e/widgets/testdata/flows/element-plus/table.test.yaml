url: /element-plus.html
steps:
  - fill: {Hours: 32}
    in: Ben Okafor
  - expect: 'hours=["Ben Okafor","32"];'
  - click: Remove
    in: Chen Wei
  - click: OK
  - expect: 'removed="Chen Wei";'
