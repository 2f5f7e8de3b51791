url: /shoelace.html
steps:
  - click: View
  - check: Show grid
  - expect: 'grid=true;'
