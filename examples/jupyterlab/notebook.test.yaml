name: Run a cell and rename its notebook
secrets: [JUPYTER_TOKEN]
vars:
  notebook: stock-${unique}
url: /lab?reset
# JupyterLab stores its layout whenever a timer falls due.
# It also lists a notebook's checkpoints while it renames it, which now and then gets a 500 that it does not catch.
writes: {ignore: [PUT /lab/api/workspaces/*, GET /api/contents/Untitled.ipynb/checkpoints]}
allow_exceptions: [listCheckpoints]
step_timeout: 1m
steps:
  - do: Log in with the token ${JUPYTER_TOKEN}
  - do: Decline the news
  - do: Start a Python notebook
  # A cell that is run before the kernel is ready is silently not run.
  - expect: Python 3 (ipykernel) | Idle
  - do: Run a cell that prints 6 times 7, and the word mugs
  - expect: 42 mugs
  - do: Put the word "blue" before "mugs" in that cell, and run it again
  - expect: 42 blue mugs
  - do: Make the empty cell a Markdown heading that says Stock, and move it to the top
  - do: Save the notebook under the name ${notebook}
  - http: GET /api/contents/${notebook}.ipynb
    matches:
      content: {cells: [{source: "# Stock"}, {outputs: [{text: "42 blue mugs\n"}]}]}
after:
  # So that the news are offered again when the test is run twice, as under --verify.
  - http: PUT /lab/api/settings/@jupyterlab/apputils-extension:notification
    json: {raw: "{}"}
