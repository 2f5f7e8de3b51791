url: /element-plus.html
steps:
  - fill: {Name: Ana, Guests: 4}
  - click: Save
  - expect: 'name="Ana";'
  - expect: 'guests=4;'
