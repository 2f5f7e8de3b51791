// A table-heavy app: 300 customers, each with a field, a list and a button. It prints its address.

import http from "node:http";

const letters = (n) =>
  [...n.toString(26)].map((digit) => String.fromCharCode(97 + Number.parseInt(digit, 26))).join("");
const names = Array.from({ length: 300 }, (_, i) => `Customer ${letters(i + 676)}`);
const row = (name) => `<tr><th scope="row">${name}<td>${name.at(-1)}@example.test<td>Active
  <td><input aria-label="Credit" value="0"><td><select aria-label="Plan"><option>Free<option>Team<option>Business</select>
  <td><label><input type="checkbox"> Newsletter</label><td><button>Save</button>`;

const page = `<!doctype html><title>Customers</title><h1>Customers</h1>
<p role="status" style="position: fixed; top: 0; right: 1em"></p>
<table><thead><tr><th>Name<th>Email<th>State<th>Credit<th>Plan<th>Mail<th></thead><tbody>${names.map(row).join("")}</table>
<script>
  addEventListener("click", async ({ target }) => {
    if (target.localName !== "button") return;
    const row = target.closest("tr"), [credit, plan, mail] = row.querySelectorAll("input, select");
    const body = JSON.stringify([row.cells[0].textContent, credit.value, plan.value, mail.checked]);
    const saved = await (await fetch("/save", { method: "POST", body })).json();
    document.querySelector("[role=status]").textContent = "Saved " + saved.join(", ");
  });
</script>`;

const server = http.createServer((request, response) => {
  if (request.method !== "POST") return response.setHeader("Content-Type", "text/html").end(page);
  request.pipe(response.setHeader("Content-Type", "application/json"));
});
server.listen(0, "127.0.0.1", () => console.error(`http://127.0.0.1:${server.address().port}`));
