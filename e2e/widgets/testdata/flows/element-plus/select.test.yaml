url: /element-plus.html
steps:
  - expect: {field: Fruit, value: ""}
  - select: {Fruit: Grape}
  - expect: 'fruit="grape";'
  - expect: {field: Fruit, value: Grape}
