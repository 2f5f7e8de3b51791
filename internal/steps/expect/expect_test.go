package expect_test

import (
	"net/http"
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/pillion-dev/pillion/internal/browsertest"
	st "github.com/pillion-dev/pillion/internal/sessiontest"
	"github.com/pillion-dev/pillion/internal/steps/steptest"
)

func TestMain(m *testing.M) { browsertest.Main(m) }

const content = `<p>Status: Unpaid <p>Basket: 13 items <p>Balance: −$15 <p>Saving… for &#x2068;Ada&#x2069;: error 503
<h2>Send</h2> <b data-testid=order>Order 1042</b> <a href=/help class="link big">Help</a>
<ul><li>Blue mug <button>Delete</button><li>Red cup</ul>
<label>Note <input value=yes></label> <label>Key <input type=password value=marble></label>
<label>All <input type=checkbox id=all></label><script>all.indeterminate = true</script>
<label>Days <select multiple><option selected>Mon<option>Tue<option selected>Wed</select></label>
<span role=combobox aria-label=Basket>Fig, Plum</span>
<table><caption>Orders</caption><tr><th>Item ▲<th>Buyer<th>Total
<tr><td>Red cup<td>Ada<td>$9.00<tr><td>Red cup<td><td>$19.00<tr><td>Blue mug<td>Grace<td>$22.00</table>
<button onclick="confirm('Remove 13 items?')">Ask</button>
<div data-testid=log>LONG the end</div>`

func TestExpectationsOfThePage(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/", strings.Replace(content, "LONG", strings.Repeat("All is well. ", 300), 1))
	r.Pass(t, "{goto: /}")
	for _, c := range []struct{ holds, fails, why string }{
		{`unpaid`, `Paid`, "partial: true"},
		{`{text: Paid, partial: true}`, `3 items`, "Basket: 13 items"},
		{`-$15`, `$15`, "part of a longer word or number"},
		{`{no_text: Paid, partial: false}`, `{no_text: Paid}`, "partial: false"},
		{`Saving... for Ada`, `{no_text: Saving... for Ada}`, "is on the page"},
		{`{no_text: ['/error \d{4}/', /usr/error/]}`, `{no_text: '/Error \d+/'}`, "error 503"},
		{`{matches: 'error \d+'}`, `'/error \d+/'`, "write matches"},
		{`{element: {test_id: order}, matches: '^Order \d+$'}`, `{element: {test_id: order}, matches: '^Order \d$'}`, "Order 1042"},
		{`{element: {test_id: log}, text: the end}`, `{element: {test_id: log}, no_text: the end}`, "well. the end"},
		{`{element: Help, attribute: {href: /he*, class: big, target: null}}`, `{element: Help, attribute: {href: /hel}}`, `"/help"`},
		{`{element: Help, enabled: true}`, `{element: Help, attribute: {href: null}}`, "has the attribute href"},
		{`{element: Send}`, `{element: Send, enabled: true}`, "plain text"},
		{`{element: {role: listitem}, texts: [Blue mug, Red cup]}`, `{element: {role: listitem}, texts: [Red cup, Blue mug]}`, "number 1"},
		{`{element: {role: tab}, texts: []}`, `{element: {role: listitem}, texts: [Blue mug]}`, "2 elements, not 1"},
		{`{element: {role: row}, count: {at_least: 4, at_most: 4}}`, `{element: {role: row}, count: {at_most: 3}}`, "at most 3"},
		{`{element: {role: row}, count: {at_least: 1}}`, `{element: {role: row}, count: {at_least: 5}}`, "at least 5"},
		{`{field: Note, value: "yes"}`, `{field: Note, checked: false}`, "cannot be checked"},
		{`{field: Note, focused: false}`, `{field: All, checked: false}`, "partly checked"},
		{`{field: Key, value: marble}`, `{field: Key, value: pebble}`, "another password"},
		{`{field: Days, values: [wed, Mon]}`, `{field: Days, values: [Mon]}`, `"Mon", "Wed"`},
		{`{field: Basket, values: [Plum, Fig]}`, `{field: Basket, values: [Plum, Fig, Kiwi]}`, "other values"},
		{`{field: Note, text: "yes"}`, `{element: {test_id: order}, value: ""}`, "holds no value"},
		{`{table: Orders, rows: [{Item: Red cup}, {Item: Red cup, Total: $9.00}]}`, `{table: Orders, rows: [{Item: Blue mug, Total: $9.00, Buyer: Grace}]}`, `Total: "$22.00"`},
		{`{table: Orders, rows: [{Item: Blue mug}]}`, `{table: Orders, rows: [{Item: Blue mug, Buyer: Ada}]}`, `Buyer: "Grace" (row 3`},
		{`{table: Orders, rows: [{Buyer: "", Total: $19.00}]}`, `{table: Orders, rows: [{Item: Blue mug}, {Item: Blue mug}]}`, "no such row"},
		{`{table: {role: table}, rows: [{total: $22.00}]}`, `{table: Orders, rows: [{Price: $9.00}]}`, `no column "Price"`},
	} {
		t.Run(c.fails, func(t *testing.T) {
			r.Pass(t, "{expect: "+c.holds+", timeout: 1ms}")
			r.Fail(t, "expect: "+c.fails, c.why)
		})
	}
	r.Pass(t, `{save: log, from: {test_id: log}, pattern: 'the (\w+)$'}, {expect: "the ${log}"}, {click: Ask}`)
	r.Fail(t, "dialog: accept, says: 3 items", "partial: true")
	r.Pass(t, "{dialog: accept, says: 3 items, partial: true}")
}

func TestExpectationsOfRequests(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	r.App.Show("/", `<button onclick='post("/api/order", {items: [{sku: "mug", gift: false}, {sku: "tea"}]}); post("/api/pay?answer={\"ok\":false}")'>Order</button>`)
	r.App.Show("/api/order", `{"id": 7, "lines": [1, 2]}`)
	r.Pass(t, "{goto: /}, {click: Order}")
	for _, c := range []struct{ holds, fails, why string }{
		{`/api/order, body: {items: [{}, {sku: mug}]}`, `/api/order, body: {items: [{sku: mug}]}`, "2 items"},
		{`/api/order, times: 1`, `/api/order, body: {items: [{sku: tea}, {sku: mug, gift: true}]}`, "items[0].gift: false"},
		{`/api/order, response: {id: 7, lines: [2]}`, `/api/order, response: {id: 8}`, "id is 7, not 8"},
		{`/api/pay, refused: true, response: {ok: false}`, `/api/pay`, "refused: true"},
		{`/api/pay, refused: true, status: 201`, `/api/pay, status: 201`, "ok: false"},
		{`/api/order, times: 0, body: {note: x}`, `/api/order, refused: true`, "a refusal"},
	} {
		r.Pass(t, "{expect: {request: "+c.holds+"}}")
		r.Fail(t, "expect: {request: "+c.fails+"}", c.why)
	}
}

func TestAnAbsenceWaitsForTheStepsRequests(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	answer := make(chan struct{})
	r.App.Handle("/slow", func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-answer:
		case <-request.Context().Done():
		}
	})
	r.App.Show("/", `<button onclick="fetch('/slow').then(() => $('output').append('Error'))">Load</button>`)
	r.Pass(t, "{goto: /}, {click: Load}")
	r.Fail(t, "expect: {no_text: Error}", "still waiting for GET /slow", "ignore")
	close(answer)
	r.Pass(t, "{expect: Error}")
}

func TestTheTextOfDownloads(t *testing.T) {
	t.Parallel()
	r := steptest.NewRig(t)
	for name, data := range map[string][]byte{
		"sales.csv":   st.Must(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes([]byte("Name,Total,Items\r\nZoë,42,7\r\n"))),
		"invoice.pdf": st.Must(os.ReadFile("testdata/invoice.pdf")),
		"broken.pdf":  []byte("%PDF-1.4 and no more"),
	} {
		r.App.Handle("/"+name, func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(data) })
	}
	r.App.Show("/", `<a download href=/sales.csv>Sales</a> <a download href=/invoice.pdf>Invoice</a> <a download href=/broken.pdf>Broken</a>`)
	r.Pass(t, `{goto: /}, {click: Sales}, {expect: {download: sales.csv, contains: "Zoë,42"}}`)
	r.Fail(t, `expect: {download: sales.csv, contains: "Zoë,4"}`, "partial: true")
	r.Pass(t, `{click: Invoice}, {expect: {download: "*.pdf", contains: Invoice 1042 for Zoë Müller}}, {expect: {download: "*.pdf", contains: "Office mug $1,022.00"}}`)
	r.Fail(t, `expect: {download: "*.pdf", contains: $1}`, "partial: true")
	r.Pass(t, `{click: Broken}, {expect: {download: broken.pdf}}`)
	r.Fail(t, `expect: {download: broken.pdf, contains: more}`, "cannot be read")
}
