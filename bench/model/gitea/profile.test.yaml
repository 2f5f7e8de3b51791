name: Open a profile
steps:
  - goto: /explore/users
  - do: Open the profile of ada
  - expect: {url: /ada}
