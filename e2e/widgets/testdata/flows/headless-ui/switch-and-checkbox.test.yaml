url: /headless-ui.html
steps:
  - check: Email alerts
  - check: Accept the terms
  - uncheck: Email alerts
  - expect: 'alerts=false;'
  - expect: 'terms=true;'
