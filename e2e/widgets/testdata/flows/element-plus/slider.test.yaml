url: /element-plus.html
steps:
  - fill: {Volume: 65}
  - expect: 'volume=65;'
