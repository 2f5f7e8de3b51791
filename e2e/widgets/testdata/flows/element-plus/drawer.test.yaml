url: /element-plus.html
steps:
  - expect: {no_text: Your settings}
  - click: Settings
  - check: Dark mode
  - expect: 'dark=true;'
