url: /element-plus.html
steps:
  - fill: {Due: 2027-03-09}
  - check: Email alerts
  - expect: 'due="2027-03-09";'
  - expect: 'alerts=true;'
