url: /shoelace.html
steps:
  - click: Rename
  - fill: {Name: Apollo}
  - click: Rename
  - expect: 'title="Apollo";'
  - expect: 'renamed=true;'
