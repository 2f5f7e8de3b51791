url: /shoelace.html
steps:
  - check: Email alerts
  - check: Team
  - expect: 'alerts=true;'
  - expect: 'plan="team";'
