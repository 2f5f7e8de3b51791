url: /element-plus.html
steps:
  - check: Gift wrap
  - check: Team
  - expect: 'extras=["wrap"];'
  - expect: 'plan="team";'
