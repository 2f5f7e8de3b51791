name: Write, tag and reorder entries
steps:
  - do: Write an entry called Blue mug that says "Holds 300 ml.", tagged Stock
  - http: GET /recipes/default/tiddlers/Blue%20mug
    matches: {text: Holds 300 ml., tags: Stock}
  - do: Write an entry called Red mug, and pick the same tag from the list
  - http: GET /recipes/default/tiddlers/Red%20mug
    matches: {tags: Stock}
  - do: In the menu of the tag Stock, put Red mug before Blue mug
  - http: GET /recipes/default/tiddlers/Stock
    matches: {fields: {list: "[[Red mug]] [[Blue mug]]"}}
