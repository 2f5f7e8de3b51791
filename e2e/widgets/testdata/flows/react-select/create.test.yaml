url: /react-select.html
steps:
  - fill: {Tag: Quince}
  - press: Enter
  - expect: 'tag="Quince";'
