url: /bootstrap.html
steps:
  - fill: {Email: ana@example.test}
  - select: {Size: Large}
  - check: Email alerts
  - check: Team
  - expect: 'email="ana@example.test";'
  - expect: 'size="Large";'
  - expect: 'alerts=true;'
  - expect: 'team=true;'
