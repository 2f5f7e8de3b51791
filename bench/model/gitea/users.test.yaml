name: List the users
steps:
  - goto: /explore/repos
  - do: Switch to the Users tab
  - expect: {url: /explore/users*}
