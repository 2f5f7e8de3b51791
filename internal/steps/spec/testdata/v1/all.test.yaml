name: Every step of version 1
description: This file has no version key, as most have none.
tags: [sample]
url: /start
as: ada
lock: stock
skip: It is only read
timeout: 2m
retries: 1
display: 390x844
allow_exceptions: [ResizeObserver]
before:
  - http: POST /api/seed
    json: {email: "${email}", day: "${today+3d:DD/MM/YYYY}", number: "${unique_number}"}
    headers: {X-Stage: "${env:STAGE:-test}"}
    status: 2xx
steps:
  - goto: /cart
  - click: {role: button, text: Accept, partial: true}
    optional: true
  - click: Add to cart
    in: Blue mug
    button: right
    hold: Shift
  - double_click: {test_id: title}
  - hover: {css: .menu}
  - fill: "007"
    into: {role: searchbox}
  - select: {Size: [Large, Small]}
  - check: Gift
  - uncheck: News
  - type: Costs $${5}
  - press: [Control+a, Delete]
    into: Note
  - scroll: down
    by: 300
    over: Orders
  - scroll: {to: The end}
  - drag: Card
    to: Done
  - upload: cv.pdf
    to: Choose a file
  - dialog: accept
    says: Sure?
    reply: "yes"
  - switch_to: popup
  - close_tab: popup
  - do: Order it
    writes: {at_least_once: [PUT /drafts/*]}
  - save: order
    from: {test_id: order-id}
    pattern: '\d+'
  - save: address
    from_url: true
  - http: GET /api/orders/${order}
    contains: mug
    matches: {paid: true}
    save: {link: {path: "items[0].text", pattern: 'https?://\S+'}}
  - as: guest
  - expect: [Order, confirmed]
    timeout: 3s
  - expect: {no_text: Error, in: Summary}
  - expect: {url: /orders/*, title: Order*}
  - expect: {field: Email, value: a@b.test, enabled: true, focused: false}
  - expect: {field: Gift, checked: true}
  - expect: {element: {role: row}, count: 3}
  - expect: {element: Total, visible: true, text: $22.00}
  - expect: {request: POST /api/orders, status: 201, times: 1, body: {note: gift}}
  - expect: {operation: AddItem}
  - expect: {download: "*.csv", contains: total}
  - expect: {no_console_errors: true}
  - expect: {screenshot: cart, tolerance: 0.5%, region: {role: main}, mask: [{test_id: clock}]}
  - judge: The total is right
    region: {test_id: summary}
after:
  - http: POST /api/reset
    form: {order: "${order}"}
