url: /headless-ui.html
steps:
  - click: Options
  - click: Duplicate
  - expect: 'menu="duplicate";'
