package browser_test

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/gorilla/websocket"

	"github.com/pillion-dev/pillion/actions"
	"github.com/pillion-dev/pillion/browser"
)

func button(script string) string { return `<button onclick="` + script + `">Go</button>` }

// slowly answers at once, and sends the rest of the body later.
func slowly(w http.ResponseWriter, _ *http.Request) {
	fmt.Fprint(w, "[")
	_ = http.NewResponseController(w).Flush()
	time.Sleep(300 * time.Millisecond)
	fmt.Fprint(w, "]")
}

func endless(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	fmt.Fprint(w, "data: hello\n\n")
	_ = http.NewResponseController(w).Flush()
	<-r.Context().Done()
}

// echo answers a websocket's messages, a little later, with the handshake's Host and Origin.
func echo(w http.ResponseWriter, r *http.Request) {
	conn, err := new(websocket.Upgrader).Upgrade(w, r, nil)
	if err != nil {
		return
	}
	defer conn.Close()
	for {
		if _, _, err := conn.ReadMessage(); err != nil {
			return
		}
		time.Sleep(200 * time.Millisecond)
		_ = conn.WriteMessage(websocket.TextMessage, []byte(r.Host+" "+r.Header.Get("Origin")))
	}
}

func typed(contentType, body string) func(http.ResponseWriter, *http.Request) {
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", contentType)
		fmt.Fprint(w, body)
	}
}

func site(front string) pages {
	return pages{
		"/": front, "/slowly": slowly, "/endless": endless, "/echo": echo,
		"/next":      `<body><script>fetch("/api?ms=200").then(done)</script>`,
		"/refresh":   `<meta http-equiv=refresh content="1; url=/next">`,
		"/relay":     `<script>onmessage = () => fetch("/api?ms=200").then(() => parent.postMessage(1, "*"))</script>`,
		"/green.svg": typed("image/svg+xml", `<svg xmlns="http://www.w3.org/2000/svg" width="200" height="60"><rect width="200" height="60" fill="#00c800"/></svg>`),
		"/done.js":   typed("text/javascript", "done()"),
		"/worker.js": typed("text/javascript", "onmessage = () => setTimeout(postMessage, 200, 1)"),
	}
}

func TestTheScreenshotShowsTheResult(t *testing.T) {
	t.Parallel()
	const slide = `<div id=box class=done style="position:fixed;left:-900px;top:100px"></div>`
	for name, html := range map[string]string{
		"debounce":               button("setTimeout(() => fetch('/api?ms=200').then(done), 300)"),
		"timer behind a message": button("this.textContent = 'Saving…'; setTimeout(done, 1600)"),
		"chained fetches":        button("(async () => { for (let n = 0; n < 3; n++) await fetch('/api?ms=150'); done(); })()"),
		"XHR":                    button("const x = new XMLHttpRequest; x.onload = done; x.open('POST', '/api?ms=300'); x.send()"),
		"late body":              button("fetch('/slowly').then((r) => r.json()).then(done)"),
		"streamed body":          button("fetch('/slowly').then(async (r) => { for await (const _ of r.body); done(); })"),
		"websocket":              button("socket.send(1)") + `<script>socket = new WebSocket("ws://" + location.host + "/echo"); socket.onmessage = done</script>`,
		"worker":                 button("worker.postMessage(1)") + `<script>worker = new Worker("/worker.js"); worker.onmessage = done</script>`,
		"event stream":           button("new EventSource('/endless?ms=300').onmessage = done"),
		"lazy script":            button("import('/done.js?ms=300')"),
		"image":                  button("document.body.style.background = 'url(/green.svg?ms=300)'"),
		"transition":             button("box.style.transition = 'left .6s steps(1)'; box.style.left = 0") + slide,
		"frame by frame":         button("let n = 0; (function f() { ++n < 20 ? requestAnimationFrame(f) : done(); })()"),
		"a ticker that was running": button("to = 0") + slide + `<script>let x = -900, to = x;
			(function tick() { if (x < to) box.style.left = (x += 30) + "px"; requestAnimationFrame(tick); })()</script>`,
		"animation in a closed shadow root": button("root.firstChild.animate({visibility: ['hidden', 'hidden']}, 600); root.firstChild.style.background = '#00c800'") +
			`<div></div><script>root = $("div").attachShadow({mode: "closed"}); root.innerHTML = '<p style="width:200px;height:40px"></p>'</script>`,
		"the next frame":         button("requestAnimationFrame(() => queueMicrotask(done))"),
		"a task after the frame": button("this.style.width = '300px'") + `<script>new ResizeObserver(([e]) => e.contentRect.width > 250 && scheduler.postTask(done)).observe($("button"))</script>`,
		"coming into view":       button("box.style.left = 0") + `<p id=box style="position:fixed;left:-900px">.</p><script>new IntersectionObserver(([e]) => e.isIntersecting && done()).observe(box)</script>`,
		"a canvas that comes into view": button("box.style.left = 0") + `<canvas id=box style="position:fixed;left:-900px;top:100px"></canvas><script>
			const pen = box.getContext("2d"); pen.fillStyle = "#00c800";
			new IntersectionObserver(([e]) => e.isIntersecting && pen.fillRect(0, 0, 300, 150)).observe(box)</script>`,
		"a scroll handler":        button("window.scrollTo(0, 5)") + `<p style="position:absolute;height:3000px">.</p><script>onscroll = done</script>`,
		"a quick answer":          button("fetch('/api').then(done)"),
		"navigation":              button("location = '/next?ms=300'"),
		"other site":              button("location = 'OTHER/next?ms=300'"),
		"form":                    `<form action="/next?ms=300" method=post><button>Go</button></form>`,
		"new tab":                 `<a href="/next?ms=300" target=_blank>Go</a>`,
		"progress bar":            button("const i = setInterval(() => { if (++$('progress').value == 16) { clearInterval(i); done(); } }, 100)") + `<progress value=0 max=16></progress>`,
		"blank popup":             button("const tab = window.open(); fetch('/api?ms=400').then(() => { tab.location = '/next'; })"),
		"meta refresh":            `<a href=/refresh>Go</a>`,
		"a quick answer's image":  button("fetch('/api?ms=80').then(() => document.body.insertAdjacentHTML('beforeend', '<img width=300 height=150 src=/green.svg?ms=300>'))"),
		"a quick answer's timer":  button("fetch('/api?ms=80').then(() => setTimeout(done, 200))"),
		"two quick answers":       button("fetch('/api?ms=80').then(() => fetch('/api?ms=90')).then(done)"),
		"code as a timer":         button("setTimeout('scheduler.postTask(done, {delay: 200})', 200)"),
		"slow code timer":         button("setTimeout({toString() { for (const t = Date.now(); Date.now() < t + 150;); return 'scheduler.postTask(done, {delay: 200})' }}, 200)"),
		"slow interval":           button("this.disabled = true; const i = setInterval(() => { clearInterval(i); done(); }, 500)"),
		"a job's status":          button("this.textContent = 'Working…'; let n = 0; (function ask() { fetch('/api').then(() => ++n < 7 ? setTimeout(ask, 300) : done()); })()"),
		"names of the page's own": button("fetch('/api?ms=300').then(done)") + `<script>const URL = "/api"; class Request {}; function Node() {}</script>`,
		"messages between frames": button("frames[0].postMessage(1, '*')") + `<iframe src=OTHER/relay></iframe><script>onmessage = () => setTimeout(done, 200)</script>`,
		"cross-site frame":        button("document.body.insertAdjacentHTML('beforeend', '<iframe src=OTHER/next?ms=300></iframe>')"),
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := visit(t, site(html))
			settling := must(r.Do(t.Context(), click(r.at("Go")), browser.BeforeLook))(t)
			if !isDone(t, r.do()) || settling.Capped {
				t.Errorf("the screenshot is stale, after %+v", settling)
			}
		})
	}
}

func TestWhatChangesBetweenAnActionAndItsLookIsInTheScreenshot(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a node":   `<script>show = done</script>`,
		"a canvas": `<canvas></canvas><script>show = () => { const pen = $("canvas").getContext("2d"); pen.fillStyle = "#00c800"; pen.fillRect(0, 0, 300, 150); }</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			sockets := make(chan *websocket.Conn, 1)
			accept := func(w http.ResponseWriter, r *http.Request) {
				if conn, err := new(websocket.Upgrader).Upgrade(w, r, nil); err == nil {
					sockets <- conn
				}
			}
			listen := `<script>new WebSocket("ws://" + location.host + "/news").onmessage = () => { show(); log("shown"); }</script>`
			r := visit(t, pages{"/": button("") + html + listen, "/news": accept})
			conn := <-sockets
			defer conn.Close()
			must(r.Do(t.Context(), click(r.at("Go")), browser.BeforeLook))(t)
			must(r.Picture(t.Context()))(t) // by now the picture that was begun early has been taken
			if err := conn.WriteMessage(websocket.TextMessage, nil); err != nil {
				t.Fatal(err)
			}
			r.expect("shown")
			if !isDone(t, r.do()) {
				t.Error("the screenshot is stale")
			}
		})
	}
}

func TestSettlingSaysWhatItWaitedFor(t *testing.T) {
	t.Parallel()
	r := page(t, button("fetch('/api?ms=1500', {method: 'post'})"))
	settling := must(r.Do(t.Context(), click(r.at("Go")), browser.Settled))(t)
	if len(settling.Waited) != 1 || settling.Waited[0].Kind != "request" || settling.Waited[0].Detail != "POST /api" || settling.Waited[0].Duration > settling.Duration {
		t.Errorf("got %+v", settling)
	}
}

// On a busy machine a request may be over before the page is asked, or be seen before its mock has it. So these click again.
func TestAnEarlyPictureWaitsForAQuickAnswerButNotForADelayedMock(t *testing.T) {
	t.Parallel()
	r := page(t, button("fetch('/api?ms=100')"))
	waitsForIt := func() bool {
		settling := must(r.Do(t.Context(), click(r.at("Go")), browser.BeforeLook))(t)
		return slices.ContainsFunc(settling.Waited, func(w browser.Wait) bool { return w.Detail == "GET /api" })
	}
	if !eventually(waitsForIt) {
		t.Error("the request is not listed")
	}
	if err := r.AddMock(t.Context(), &browser.Mock{Fits: func(browser.Request) bool { return true }, Delay: time.Hour}); err != nil {
		t.Fatal(err)
	}
	if !eventually(func() bool { return !waitsForIt() }) {
		t.Error("the delayed mock was waited for")
	}
}

func TestWhatWasGoingOnAnywayIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	r := visit(t, site(button("done(); this.animate({opacity: 0.5}, 60000); $('hr').animate({width: 0}, 2000); $('b').animate({opacity: 0}, {duration: 900, iterations: Infinity}); setTimeout(() => {}, 2500); setTimeout(() => $('.done').remove(), 60000)")+`
		<p id=clock></p><hr><canvas></canvas><i>.</i><b style="display:block;width:1px;height:20px"></b><iframe sandbox srcdoc=still></iframe><script>
		$("i").animate({opacity: [0, 1]}, {duration: 500, iterations: Infinity});
		setInterval(() => { clock.textContent = Date.now(); }, 50);
		(function draw() { $("canvas").width = 30; requestAnimationFrame(draw); })();
		(function poll() { fetch("/api?ms=100").then(() => setTimeout(poll, 20)); })();
		const channel = new MessageChannel; // as React schedules an effect
		channel.port1.onmessage = () => fetch("/api?ms=400&n=" + Math.random());
		setInterval(() => channel.port2.postMessage(0), 250);
		let picture = 0;
		const renew = () => { new Image().src = "/green.svg?ms=600&n=" + picture++; };
		setInterval(renew, 200);
		new EventSource("/endless");
		fetch("/endless");
	</script>`))
	// On a busy machine the clock may skip beats, and so look as if it had just begun to move. And a
	// click that falls between a scheduler's message and its task is charged with that task.
	waited := func(w browser.Wait) bool { return w.Detail != "a script" }
	var settling browser.Settling
	for range 4 {
		if settling = must(r.Do(t.Context(), click(r.at("Go")), browser.Settled))(t); !slices.ContainsFunc(settling.Waited, waited) {
			break
		}
	}
	if slices.ContainsFunc(settling.Waited, waited) || settling.Capped || !isDone(t, r.do()) {
		t.Errorf("got %+v", settling)
	}
	polled := func(e browser.Request) bool { return e.Background && strings.Contains(e.URL, "ms=100") }
	if !eventually(func() bool { return slices.ContainsFunc(eventsOf[browser.Request](r), polled) }) {
		t.Error("no poll is marked as background")
	}
}

func TestALoopThatTheActionStartsIsLeftToRun(t *testing.T) {
	t.Parallel()
	r := page(t, button("(function poll() { fetch('/api?ms=50').then(() => setTimeout(poll, 20)); })()")+
		`<button onclick="setInterval(() => { $('p').textContent = Date.now(); }, 20)">Clock</button><p></p>`)
	if view := r.click("Go"); len(view.Notes) > 0 {
		t.Errorf("the model is told of a poll that changes nothing: %v", view.Notes)
	}
	wantNote(t, r.click("Clock"), "unsettled", "every 20 ms")
}

func TestALoopThatEndsMeanwhileIsNotToldOf(t *testing.T) {
	t.Parallel()
	// The loop outlasts the timeout for loops, and the request outlasts the loop.
	r := page(t, `<p></p>`+button("const i = setInterval(() => { $('p').textContent = Date.now(); }, 20); "+
		"fetch('/api?ms=2000').then(() => clearInterval(i)).then(done)"))
	if view := r.click("Go"); len(view.Notes) > 0 || !isDone(t, view) {
		t.Errorf("got %v", view.Notes)
	}
}

func TestAFadeOfNothingIsNotWaitedFor(t *testing.T) {
	t.Parallel()
	r := page(t, button("for (const layer of document.querySelectorAll('div')) layer.animate({opacity: [0, 1]}, 2000)")+
		`<div class=blurred><p hidden>|</p></div><div class=shown><p style="position:fixed">Saved</p></div>`)
	settling := must(r.Do(t.Context(), click(r.at("Go")), browser.Settled))(t)
	if len(settling.Waited) != 1 || settling.Waited[0].Detail != "<div.shown>" {
		t.Errorf("got %+v", settling)
	}
}

func TestAFadeOfColourIsTakenToItsEnd(t *testing.T) {
	t.Parallel()
	// Finishing a transition moves its start back, to before the click.
	r := page(t, `<p id=box style="width: 200px; height: 50px; background: red; transition: 2s background-color, .3s width">`+
		button("clicked = document.timeline.currentTime; box.style.background = '#00c800'; box.style.width = '300px'; both = box.getAnimations()")+
		`<script>ontransitionend = ({propertyName}) =>
			log(propertyName + " " + (both.find((a) => a.transitionProperty === propertyName).startTime < clicked - 100))</script>`)
	if shown := area(t, r.click("Go"), green); shown.Dx() < 296 {
		t.Errorf("the box ends as %v", shown)
	}
	if got := r.log(); !slices.Contains(got, "background-color true") || !slices.Contains(got, "width false") {
		t.Errorf("the page logged %q", got)
	}
}

func TestWorkThatALoadingPageStartsFromItsSchedulerIsWaitedFor(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": `<body><script>
		const begun = Date.now();
		document.body.appendChild(new Image).src = "/api?ms=700";
		(function turn() { Date.now() - begun < 500 ? setTimeout(turn, 20) : fetch("/api?ms=700").then(done); })();
	</script>`}).open(browser.Settings{})
	if !isDone(t, r.do(goTo(r.url))) {
		t.Error("the screenshot is stale")
	}
}

func TestALongPollIsToldOfOnce(t *testing.T) {
	t.Parallel()
	r := serve(t, pages{"/": `<script>fetch("/api?ms=600000")</script>`}).open(browser.Settings{})
	if settling := must(r.Do(t.Context(), goTo(r.url), browser.Settled))(t); !settling.Capped {
		t.Errorf("got %+v", settling)
	}
	wantNote(t, r.do(), "unsettled", "GET /api")
	if pending := r.pending(); len(pending) != 1 {
		t.Errorf("pending: %+v", pending)
	}
	if settling := must(r.Do(t.Context(), press("F5"), browser.Settled))(t); settling.Capped {
		t.Errorf("the second load got %+v", settling)
	}
}

func TestWaitEndsWhenThePageHasChangedAndSettled(t *testing.T) {
	t.Parallel()
	r := page(t, `<p id=clock></p>`+button("this.textContent = 'Sent'; setTimeout(() => { this.remove(); fetch('/api?ms=200').then(done); }, 1700)")+
		`<script>setInterval(() => { clock.textContent = Date.now(); }, 50)</script>`)
	// The test's own deadline would pass long before this wait's.
	if !isDone(t, r.do(click(r.at("Go")), actions.Action{Kind: actions.Wait, Duration: 5 * time.Minute})) {
		t.Error("the wait ended before the change")
	}
}

func TestHooksAreNotNoticed(t *testing.T) {
	t.Parallel()
	r := page(t, `<script>
		log([setTimeout, fetch, Element.prototype.attachShadow].every((f) => String(f).includes("[native code]")) && fetch.name + setTimeout.length);
		log(Object.getOwnPropertyNames(window).some((name) => /pillion/i.test(name)));
		clearTimeout(setTimeout(log, 0, "cleared"));
		onunhandledrejection = (e) => setTimeout(log, 0, e.reason.name);
		fetch("nope:");
	</script>`)
	r.expect("fetch1", "false", "TypeError")
}

func TestALoadWaitsWhileItsMarkupSaysSo(t *testing.T) {
	t.Parallel()
	for name, html := range map[string]string{
		"a text":         `<p>Loading…</p>`,
		"in two nodes":   `<p>Fetching orders<span>…</span></p>`,
		"a progress bar": `<progress value=0.3></progress>`,
		"revealed later": `<div hidden><p>Please wait</p><hr><hr><hr></div><script>setTimeout(() => { $("div").hidden = false; }, 200)</script>`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := serve(t, site(html+`<script>setTimeout(done, 1800)</script>`)).open(browser.Settings{})
			if !isDone(t, r.do(goTo(r.url))) {
				t.Error("the screenshot is stale")
			}
		})
	}
}

func TestReachingAnElementWaitsForWhatTheScrollBrings(t *testing.T) {
	t.Parallel()
	const far = `<style>.done { position: fixed }</style><p style="position:absolute;top:3000px">Far</p>`
	for name, script := range map[string]string{
		"a handler":        `onscroll = done`,
		"a debounce":       `onscroll = () => setTimeout(done, 200)`,
		"coming into view": `new IntersectionObserver(([e]) => e.isIntersecting && fetch("/api?ms=200").then(done)).observe($("p"))`,
		"the scroll's end": `onscrollend = () => requestAnimationFrame(done)`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := visit(t, site(far+`<script>`+script+`</script>`))
			r.at("Far")
			if !isDone(t, r.do()) {
				t.Error("the screenshot is stale")
			}
		})
	}
}
