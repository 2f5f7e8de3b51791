name: Write, tag and reorder entries
step_timeout: 30s
before:
  - {http: DELETE /bags/default/tiddlers/Blue%20mug, headers: &wiki {X-Requested-With: TiddlyWiki}}
  - {http: DELETE /bags/default/tiddlers/Red%20mug, headers: *wiki}
  - {http: DELETE /bags/default/tiddlers/Stock, headers: *wiki}
  - goto: /
steps:
  - do: Write an entry called Blue mug that says "Holds 300 ml of tea.", tagged Stock
  - http: GET /recipes/default/tiddlers/Blue%20mug
    matches: {text: Holds 300 ml of tea., tags: Stock}
  - do: Make the words "300 ml" bold in that entry
  - http: GET /recipes/default/tiddlers/Blue%20mug
    matches: {text: Holds ''300 ml'' of tea.}
  - do: Write an entry called Red mug, and pick the same tag from the list
  - http: GET /recipes/default/tiddlers/Red%20mug
    matches: {tags: Stock}
  - do: In the menu of the tag Stock, put Red mug before Blue mug
  - http: GET /recipes/default/tiddlers/Stock
    matches: {fields: {list: "[[Red mug]] [[Blue mug]]"}}
  - do: Give Red mug a field called price, with the value 18
  - http: GET /recipes/default/tiddlers/Red%20mug
    matches: {fields: {price: "18"}}
  - do: Delete the entry Blue mug
  - http: GET /recipes/default/tiddlers/Blue%20mug
    status: 404
