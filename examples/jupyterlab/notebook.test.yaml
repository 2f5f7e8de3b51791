name: Run a cell and rename its notebook
secrets: [JUPYTER_TOKEN]
steps:
  - do: Log in with the token ${JUPYTER_TOKEN}
  - do: Decline the news
  - do: Start a Python notebook
  - do: Run a cell that prints 6 times 7, and the word mugs
  - expect: 42 mugs
  - do: Save the notebook under the name stock
  - http: GET /api/contents/stock.ipynb
    matches:
      content: {cells: [{outputs: [{text: "42 mugs\n"}]}]}
