url: /bootstrap.html
steps:
  - fill: {Tags: urgent}
  - press: Enter
  - expect: 'tags="urgent";'
