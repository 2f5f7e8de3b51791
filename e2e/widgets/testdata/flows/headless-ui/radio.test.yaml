url: /headless-ui.html
steps:
  - check: Team
  - expect: 'plan="Team";'
  - expect: {field: Free, checked: false}
