name: Search the shop
as: ada
steps:
  - fill: {Search: mug}
  - expect:
      element: {role: button, text: Add to cart}
      count: 3
  - expect: {no_text: Moss bowl}
  - fill: {Search: spoon}
  - expect: Nothing matches your search
