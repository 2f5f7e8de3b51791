url: /headless-ui.html
steps:
  - click: Popular
  - expect: {text: Best posts, no_text: Newest posts}
  - expect: 'tab=1;'
