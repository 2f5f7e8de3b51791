name: Edit ${name}
each: customers.csv
steps:
  - fill: {Credit: 42}
    in: ${name}
  - select: {Plan: Business}
    in: ${name}
  - check: Newsletter
    in: ${name}
  - click: Save
    in: ${name}
  - expect: Saved ${name}, 42, Business, true
