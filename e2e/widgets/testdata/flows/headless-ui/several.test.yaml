url: /headless-ui.html
steps:
  - select: {Basket: [Apple, Grape]}
  - click: Save
  - expect: 'basket=["Apple","Grape"];'
  - expect: 'saved=true;'
