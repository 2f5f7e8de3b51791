url: /shoelace.html
steps:
  - fill: {Name: Ana, Notes: Ring twice}
  - expect: 'name="Ana";'
  - expect: 'notes="Ring twice";'
