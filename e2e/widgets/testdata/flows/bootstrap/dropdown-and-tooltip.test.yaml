url: /bootstrap.html
steps:
  - click: Actions
  - click: Archive
  - expect: 'did="archive";'
  - click: Print the invoice
  - expect: 'did="print";'
