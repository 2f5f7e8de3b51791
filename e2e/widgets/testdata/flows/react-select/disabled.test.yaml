url: /react-select.html
steps:
  - expect: {field: Locked, enabled: false, value: Banana}
