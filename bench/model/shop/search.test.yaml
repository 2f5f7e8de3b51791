name: Search
as: ada
steps:
  - do: Search for spoon
  - expect: Nothing matches your search
