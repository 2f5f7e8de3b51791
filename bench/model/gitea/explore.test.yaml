name: Open Explore
steps:
  - do: Open the Explore page
  - expect: {url: /explore/repos}
