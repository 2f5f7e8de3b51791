url: /element-plus.html
steps:
  - upload: contract.txt
    to: Choose a file
  - expect: 'contract="contract.txt";'
