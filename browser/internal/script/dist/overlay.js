"use strict";var script=(()=>{var I=Object.defineProperty;var ie=Object.getOwnPropertyDescriptor;var se=Object.getOwnPropertyNames;var ae=Object.prototype.hasOwnProperty;var le=(e,t)=>{for(var n in t)I(e,n,{get:t[n],enumerable:!0})},ce=(e,t,n,r)=>{if(t&&typeof t=="object"||typeof t=="function")for(let l of se(t))!ae.call(e,l)&&l!==n&&I(e,l,{get:()=>t[l],enumerable:!(r=ie(t,l))||r.enumerable});return e};var de=e=>ce(I({},"__esModule",{value:!0}),e);var Ae={};le(Ae,{showDialog:()=>Le,showTooltip:()=>Ce,showWidget:()=>Me,takeOutcome:()=>Ne});function i(e,t,...n){let r=Object.assign(document.createElement(e),t);return r.append(...n),r}var M=(e,t=2)=>String(e).padStart(t,"0"),C=(e,t,n)=>Math.max(t,Math.min(n,e));function D(e){return Array.from({length:e},(t,n)=>n)}function ue({locale:e,step:t},n){let[r=0,l=0,d]=n.split(":").map(o=>Math.floor(Number(o))),p=new Intl.DateTimeFormat(e,{hour:"numeric"}).resolvedOptions().hour12,m=Number(t)||60,g=m%60===0&&3600%m===0?m/60:1,f=D(60/g).map(o=>M(o*g)),s=p?D(12).map(o=>M(o||12)):D(24).map(o=>M(o)),a=[{name:"Hour",labels:s,at:r%s.length},{name:"Minute",labels:f,at:Math.floor(l/g)}];return(m%60!==0||d!==void 0)&&a.push({name:"Second",labels:D(60).map(o=>M(o)),at:d??0}),p&&a.push({name:"Period",labels:["AM","PM"],at:r<12?0:1}),a}function F(e,t,n){let r=ue(e,t),l=i("div",{className:"clock"}),d=0,p=()=>{let f=r.find(({name:a})=>a==="Period")?.at??0;return r.filter(({name:a})=>a!=="Period").map(({name:a,labels:o,at:b})=>a==="Hour"?M(b+12*f):o[b]).join(":")},m=f=>{for(let[s,{at:a}]of r.entries()){let o=l.children[s];o?.classList.toggle("cursor",s===d);for(let[b,h]of[...o?.children??[]].entries())h.ariaSelected=String(b===a);o?.children[a]?.scrollIntoView({block:f})}},g=(f,s)=>{let a=r[f];a&&(d=f,a.at=(s+a.labels.length)%a.labels.length,m("nearest"),n(p()))};for(let[f,{name:s,labels:a}]of r.entries()){let o=(b,h)=>i("div",{role:"option",ariaLabel:`${s} ${b}`,onclick:()=>g(f,h)},b);l.append(i("div",{role:"listbox",ariaLabel:s},...a.map(o)))}return{element:l,read:p,shown:()=>m("start"),onKey:({key:f})=>{let s={ArrowDown:1,ArrowUp:-1}[f],a={ArrowRight:1,Tab:1,ArrowLeft:-1}[f]??0;return d=(d+a+r.length)%r.length,s&&g(d,(r[d]?.at??0)+s),m("nearest"),!0}}}function q(e,t){let n=F(e,e.value||"12:00",r=>t([r],!1));return{element:i("div",{className:"panel picker",role:"dialog",ariaLabel:"Time picker"},n.element),shown:n.shown,onKey:r=>(r.key==="Enter"&&t([n.read()]),n.onKey?.(r)??!1)}}var J=864e5,pe=e=>e.toISOString().slice(0,10),A=(e,t)=>new Date(e.getTime()+t*J),Z=e=>A(e,-((e.getUTCDay()+6)%7));function O(e,t){let[n,r]=[e.getUTCFullYear(),e.getUTCMonth()+t],l=new Date(Date.UTC(n,r+1,0)).getUTCDate();return new Date(Date.UTC(n,r,Math.min(e.getUTCDate(),l)))}function me(e){let t=A(Z(e),3),n=t.getUTCFullYear();return`${n}-W${M(Math.floor((t.getTime()-Date.UTC(n,0,1))/J/7)+1)}`}function P(e){let[,t,n]=/^(\d{4})-W(\d\d)$/.exec(e)??[];if(t)return A(Z(new Date(Date.UTC(Number(t),0,4))),(Number(n)-1)*7);let r=new Date(e.slice(0,10));return Number.isNaN(r.getTime())?void 0:r}function ge(e){return(new Intl.Locale(e).getWeekInfo?.().firstDay??7)%7}function Q(e,t){let{kind:n,locale:r}=e,l=n==="month",d=P(e.today)??new Date,p=u=>n==="week"?me(u):pe(u).slice(0,l?7:10),m=(u,k)=>u.toLocaleDateString(r,{...k,timeZone:"UTC"}),[g,f]=[P(e.min),P(e.max)],s=u=>!(g&&p(u)<p(g))&&!(f&&p(u)>p(f)),a=P(e.value),o=a??(s(d)?d:g&&d<g?g:f??d),b=e.value.slice(11)||"00:00",h=n==="datetime-local",c=i("div",{className:"calendar"}),x=(u,k=!h)=>{s(u)&&(a=u,t([h?`${p(u)}T${b}`:p(u)],k),w(u))},w=u=>{o=u,c.replaceChildren(v(),l?U():W(),N())},v=()=>{let u=(T,E,L)=>i("button",{className:"step",ariaLabel:T,onclick:()=>w(O(o,L))},E),k=i("strong",{},m(o,{year:"numeric",month:l?void 0:"long"})),y=l?[k]:[u("Previous month","\u2039",-1),k,u("Next month","\u203A",1)];return i("header",{},u("Previous year","\xAB",-12),...y,u("Next year","\xBB",12))},H=(u,k,y)=>{let T=i("button",{className:"cell",ariaLabel:y,disabled:!s(u),onclick:()=>x(u)},k);return T.classList.toggle("chosen",a!==void 0&&p(u)===p(a)),T.classList.toggle("cursor",p(u)===p(o)),T.classList.toggle("outside",!l&&u.getUTCMonth()!==o.getUTCMonth()),T},W=()=>{let u=A(o,1-o.getUTCDate()),k=A(u,-((u.getUTCDay()-(n==="week"?1:ge(r))+7)%7)),y=D(42).map(L=>A(k,L)),T=y.slice(0,7).map(L=>i("span",{},m(L,{weekday:"short"}).slice(0,2))),E=y.map(L=>H(L,String(L.getUTCDate()),m(L,{dateStyle:"long"})));return i("div",{className:"days"},...T,...E)},U=()=>{let u=D(12).map(y=>O(o,y-o.getUTCMonth())),k=y=>m(y,{year:"numeric",month:"long"});return i("div",{className:"months"},...u.map(y=>H(y,m(y,{month:"short"}),k(y))))},N=()=>{let u=i("button",{className:"shortcut",disabled:e.required,onclick:()=>t([""])},"Clear"),k=l?"This month":n==="week"?"This week":"Today";return i("footer",{},u,i("button",{className:"shortcut",disabled:!s(d),onclick:()=>x(d)},k))};w(o);let $=h?F(e,b,u=>{b=u,x(a??o)}):void 0,K=i("div",{className:"panel picker",role:"dialog",ariaLabel:"Date picker"},c);return $&&K.append($.element),K.onmousedown=u=>u.preventDefault(),{element:K,shown:$?.shown,onKey:({key:u,shiftKey:k})=>{let y=l?4:7,T={ArrowLeft:-1,ArrowRight:1,ArrowUp:-y,ArrowDown:y}[u],E={PageUp:-1,PageDown:1}[u];return T?w((l?O:A)(o,T)):E?w(O(o,E*(l||k?12:1))):u==="Enter"||u===" "?x(o,!0):u==="Tab"&&t(null),!0}}}var fe={Red:0,Orange:30,Yellow:60,Green:120,Cyan:180,Azure:210,Blue:240,Violet:270,Magenta:300},he={Palest:.9,Pale:.78,Light:.64,Pure:.5,Dark:.36,Darkest:.22};function X(e,t,n){let r=t*Math.min(n,1-n),l=d=>{let p=(d+e/30)%12,m=n-r*Math.max(-1,Math.min(p-3,9-p,1));return Math.round(255*m).toString(16).padStart(2,"0")};return`#${l(0)}${l(8)}${l(4)}`}function ee({value:e},t){let n=i("input",{value:e,ariaLabel:"Hex",spellcheck:!1}),r=i("div",{className:"preview",style:`background: ${e}`}),l=()=>{let s=/^#?([0-9a-f]{6}|[0-9a-f]{3})$/.exec(n.value.trim().toLowerCase())?.[1];return s&&`#${s.length===3?s.replace(/./g,"$&$&"):s}`};n.oninput=()=>{let s=l();n.ariaInvalid=String(!s),s&&(r.style.background=s,t([s],!1))};let d=(s,a)=>i("button",{className:"swatch",ariaLabel:s,style:`background: ${a}`,onclick:()=>t([a])}),p=Object.entries(he).flatMap(([s,a])=>Object.entries(fe).map(([o,b])=>d(`${s} ${o.toLowerCase()}`,X(b,1,a)))),m=D(9).map(s=>d(s?`Grey ${s}`:"Black",X(0,0,s/8))),g=i("label",{className:"field"},r,i("span",{},"Hex"),n),f=i("div",{className:"swatches"},...p,...m);return{element:i("div",{className:"panel colors",role:"dialog",ariaLabel:"Colour picker"},f,g),shown:()=>n.select(),onKey:({key:s,target:a})=>{let o=l();return s==="Enter"&&a===n&&o&&t([o]),!1}}}var V=e=>i("p",{className:"message",dir:"auto"},e);function z(e,t){return i("label",{className:"field"},i("span",{},e),t)}function we({site:e}){let[t,n]=[i("input",{}),i("input",{type:"password"})];return{title:"Sign in",body:[V(e),z("Username",t),z("Password",n)],buttons:["Sign in","Cancel"],values:()=>[t.value,n.value]}}function be(e){return e<1e3?`${e} B`:e<1e6?`${(e/1e3).toFixed(1)} kB`:`${(e/1e6).toFixed(1)} MB`}function xe({files:e,multiple:t,message:n},r){let l=t?"Open files":"Open file";if(!e?.length)return{title:l,body:[V(n)],buttons:["Close"],values:()=>null};let d=new Set,p=i("input",{spellcheck:!1}),m=i("p",{className:"problem",role:"alert"}),g=i("div",{className:"files",role:"listbox",ariaLabel:"Files"}),f=()=>e.filter(h=>h.name.toLowerCase().includes(p.value.toLowerCase())),s=()=>{for(let h of g.children)h.ariaSelected=String(d.has(h.ariaLabel??""))},a=(h,c)=>{c||d.clear(),d.delete(h)||d.add(h),s()},o=()=>{let h=c=>{let x=()=>a(c.name,t),w=()=>r([...d.add(c.name)]),v=[i("span",{},c.name),i("small",{},be(c.size))];return i("div",{role:"option",ariaLabel:c.name,onclick:x,ondblclick:w},...v)};g.replaceChildren(...f().map(h)),m.textContent="",s()};p.oninput=o,g.onmousedown=h=>h.preventDefault(),o();let b=()=>{let h=p.value.toLowerCase(),c=e.filter(w=>`/${h}`.endsWith(`/${w.name.toLowerCase()}`)),x=c.length>0?c.sort((w,v)=>v.name.length-w.name.length).slice(0,1):f();return h&&x.length===1?x.map(w=>w.name):[]};return{title:l,body:[g,z("File name",p),m],buttons:["Open","Cancel"],values:()=>{let h=d.size>0&&!t?[...d]:[...new Set([...d,...b()])];return h.length>0?h:(m.textContent=p.value?`No single file is called \u201C${p.value}\u201D.`:"Choose a file first.",[])},onKey:({key:h})=>{let c={ArrowDown:1,ArrowUp:-1}[h];if(!c)return!1;let x=f(),w=C(x.findIndex(v=>d.has(v.name))+c,0,x.length-1);return x[w]&&a(x[w].name,!1),g.children[w]?.scrollIntoView({block:"nearest"}),!0}}}function ye(e,t){let n=`${e.site||"This page"} says`,r=[V(e.message)],l=i("input",{value:e.value,ariaLabel:e.message});switch(e.kind){case"signin":return we(e);case"files":return xe(e,t);case"beforeunload":return{title:"Leave site?",body:[V("Changes you made may not be saved.")],buttons:["Leave","Cancel"]};case"prompt":return{title:n,body:[...r,l],buttons:["OK","Cancel"],values:()=>[l.value]};default:return{title:n,body:r,buttons:e.kind==="alert"?["OK"]:["OK","Cancel"]}}}function ve({value:e},t){let n=i("input",{value:e,ariaLabel:"Address",placeholder:"Type a URL",spellcheck:!1});return{element:i("div",{className:"panel address",role:"dialog",ariaLabel:"Address bar"},n),shown:()=>n.select(),onKey:({key:r})=>(r==="Enter"&&t([n.value]),r==="Enter"||r==="Tab")}}function te(e,t){if(e.kind==="address")return ve(e,t);let{title:n,body:r,buttons:l,values:d=()=>[""],onKey:p}=ye(e,t),m=()=>{let o=d();o?.length!==0&&t(o)},g=i("button",{className:"primary",onclick:m},l[0]),f=l[1]?[i("button",{onclick:()=>t(null)},l[1])]:[],s=i("div",{className:"buttons"},...f,g),a=i("div",{className:"panel dialog",role:"dialog",ariaLabel:n},i("h1",{},n));return a.append(...r,s),{element:a,shown:()=>{let o=a.querySelector("input");o?o.select():g.focus()},onKey:o=>{if(o.key==="Tab"){let b=[...a.querySelectorAll("input, button")],h=b.indexOf(document.activeElement);return b.at((h+(o.shiftKey?-1:1))%b.length)?.focus(),!0}return o.key!=="Enter"||o.target instanceof HTMLButtonElement?p?.(o)??!1:(m(),!0)}}}var ne=15,ke=1e3,B=e=>e.normalize("NFD").replace(new RegExp("\\p{M}","gu"),"").toLowerCase();function j({kind:e,choices:t,value:n,anchor:r,label:l},d){let p=i("div",{className:"panel list",role:"listbox",ariaLabel:l});p.style.minWidth=`${Math.min(r.width,innerWidth)}px`;let m=[],g=-1,f=c=>{m[g]?.row.removeAttribute("aria-selected"),g=c,m[g]?.row.setAttribute("aria-selected","true")},s=c=>{f(C(c,0,m.length-1)),m[g]?.row.scrollIntoView({block:"nearest"})},a="";for(let c of t){let x=e==="select"&&c.group!=="";x&&c.group!==a&&p.append(i("div",{className:"heading"},c.group)),a=c.group;let w=i("div",{role:"option",className:x?"grouped":"",ariaLabel:c.label},c.label);if(e!=="select"&&c.group&&w.append(i("small",{},c.group)),w.style.setProperty("--color",c.color),w.style.setProperty("--background",c.background),p.append(w),c.disabled){w.ariaDisabled="true";continue}let v=m.push({choice:c,row:w})-1;w.onclick=()=>d([c.value]),w.onmousemove=()=>f(v),e==="select"&&c.value===n&&f(v)}let o="",b=0,h=({key:c,timeStamp:x})=>{o=(x-b>ke?"":o)+B(c),b=x;let w=N=>m.flatMap(({choice:_},$)=>B(_.label.trim()).startsWith(N)?[$]:[]),v=m.findIndex(({choice:N})=>B(N.label.trim())===o),H=/^(.)\1*$/u.test(o)?w(o.charAt(0)):[],W=H.find(N=>N>g)??H[0],U=o.length>1&&v>=0?v:o.length>1?w(o)[0]??W:W;U!==void 0&&s(U)};return{element:p,shown:()=>m[g]?.row.scrollIntoView({block:"center"}),onKey:c=>{let{length:x}=m,w={ArrowDown:1,ArrowUp:-1,PageDown:ne,PageUp:-ne,End:x,Home:-x}[c.key],v=m[g]?.choice;return w?s(g+w):c.key==="Enter"||c.key==="Tab"?d(v?[v.value]:null):c.key.length===1&&!c.ctrlKey&&h(c),!0}}}var oe=`:root {
  --accent: #0b57d0;
  --soft: #d3e3fd;
  --line: #c4c7c5;
  --muted: #5e5e5e;
  color-scheme: only light;
  overflow: hidden;
  font:
    14px / 20px system-ui,
    "Liberation Sans",
    Arial,
    sans-serif;
  color: #1f1f1f;
}
* {
  box-sizing: border-box;
}
body {
  margin: 0;
}
button {
  font: inherit;
  color: inherit;
  background: none;
  border: 0;
  padding: 0;
}
button:disabled {
  opacity: 0.3;
}
input {
  width: 100%;
  height: 36px;
  padding: 0 10px;
  font: inherit;
  border: 1px solid var(--line);
  border-radius: 8px;
}
input:focus {
  outline: 2px solid var(--accent);
  outline-offset: -1px;
}
input[aria-invalid="true"] {
  outline-color: #b3261e;
}
small {
  font-size: 12px;
  color: var(--muted);
}
[role="option"] {
  white-space: pre;
  overflow: hidden;
  text-overflow: ellipsis;
  user-select: none;
}
.panel {
  position: fixed;
  background: #fff;
  border: 1px solid var(--line);
  border-radius: 6px;
  box-shadow: 0 2px 8px #0004;
}
.field {
  display: flex;
  align-items: center;
  gap: 10px;
}
.field span {
  flex: none;
  min-width: 72px;
}

.dialog {
  top: 8px;
  left: 50%;
  translate: -50%;
  display: flex;
  flex-direction: column;
  gap: 12px;
  width: min(448px, 100vw - 16px);
  max-height: calc(100vh - 16px);
  padding: 20px;
  border-radius: 12px;
  box-shadow: 0 4px 18px #0005;
}
.dialog h1 {
  flex: none;
  margin: 0;
  font-size: 16px;
  font-weight: 600;
  overflow-wrap: anywhere;
}
.message {
  margin: 0;
  min-height: 20px;
  max-height: 360px;
  overflow: auto;
  white-space: pre-wrap;
  overflow-wrap: anywhere;
  color: #474747;
}
.problem {
  margin: 0;
  min-height: 20px;
  color: #b3261e;
  white-space: nowrap;
  overflow: hidden;
}
.buttons {
  display: flex;
  justify-content: end;
  gap: 10px;
  margin-top: 8px;
}
.buttons > * {
  min-width: 76px;
  height: 36px;
  padding: 0 18px;
  border-radius: 18px;
  font-weight: 600;
  background: var(--soft);
  color: #041e49;
}
.buttons .primary {
  background: var(--accent);
  color: #fff;
}
.buttons :focus {
  outline: 2px solid var(--accent);
  outline-offset: 2px;
}
.files {
  height: 226px;
  overflow: auto;
  border: 1px solid var(--line);
  border-radius: 8px;
}
.files > div {
  display: flex;
  justify-content: space-between;
  gap: 12px;
  padding: 6px 12px;
}
.files span {
  overflow: hidden;
  text-overflow: ellipsis;
}
.files > [aria-selected="true"] {
  background: var(--soft);
}
.address {
  inset: 0 0 auto;
  padding: 8px 12px;
  border-width: 0 0 1px;
  border-radius: 0;
}
.address input {
  padding: 0 16px;
  border-radius: 18px;
}

.list {
  max-width: min(100vw, 900px);
  max-height: 522px;
  overflow: hidden auto;
  border-radius: 2px;
}
.list > div {
  height: 26px;
  padding: 3px 10px;
  color: var(--color, inherit);
  background: var(--background, none);
}
.list > .heading {
  font-weight: 700;
  white-space: pre;
}
.list > .grouped {
  padding-left: 24px;
}
.list > [aria-disabled] {
  color: #a0a0a0;
}
.list > [aria-selected] {
  color: #fff;
  background: var(--accent);
}
.list small {
  margin-left: 12px;
  color: inherit;
  opacity: 0.7;
}

.picker {
  display: flex;
  gap: 12px;
  padding: 10px;
}
.calendar {
  width: 238px;
}
.calendar header,
.calendar footer {
  display: flex;
  align-items: center;
  justify-content: space-between;
  height: 32px;
}
.calendar strong {
  flex: 1;
  text-align: center;
  white-space: nowrap;
}
.step {
  width: 26px;
  height: 30px;
  font-size: 20px;
}
.shortcut {
  padding: 6px;
  color: var(--accent);
}
.days,
.months {
  display: grid;
  grid: auto-flow 30px / repeat(7, 1fr);
  text-align: center;
}
.months {
  grid: auto-flow 44px / repeat(4, 1fr);
}
.days span {
  line-height: 30px;
  font-size: 12px;
  color: var(--muted);
}
.cell {
  border-radius: 4px;
}
.days .outside {
  color: #8e8e8e;
}
.calendar .cursor {
  box-shadow: inset 0 0 0 2px var(--accent);
}
.calendar .chosen {
  color: #fff;
  background: var(--accent);
  font-weight: 700;
}
.clock {
  display: flex;
  gap: 4px;
  height: 312px;
}
.clock > div {
  overflow: hidden auto;
  scrollbar-width: thin;
}
.clock [role="option"] {
  width: 46px;
  line-height: 26px;
  text-align: center;
  border-radius: 4px;
}
.clock [aria-selected="true"] {
  background: var(--soft);
  font-weight: 700;
}
.clock .cursor [aria-selected="true"] {
  color: #fff;
  background: var(--accent);
}

.colors {
  width: 256px;
  padding: 10px;
}
.colors .field span {
  min-width: 0;
}
.swatches {
  display: grid;
  grid: auto-flow 26px / repeat(9, 26px);
  margin-bottom: 10px;
}
.swatch {
  box-shadow: inset 0 0 0 1px #0002;
}
.preview {
  flex: none;
  width: 36px;
  height: 36px;
  border: 1px solid var(--line);
  border-radius: 50%;
}
.tooltip {
  position: fixed;
  width: max-content;
  max-width: min(480px, 100vw);
  padding: 2px 8px;
  font-size: 13px;
  white-space: pre-line;
  overflow-wrap: anywhere;
  background: #fff;
  border: 1px solid var(--muted);
}
`;var R=4,De=20,re,S=null,G=(e,t=!0)=>{S?.closed||(S={values:e,closed:t})};document.head.append(i("style",{},oe));addEventListener("keydown",e=>{e.key==="Escape"?G(null):re?.onKey?.(e)&&e.preventDefault()});addEventListener("mousedown",e=>{(e.target===document.documentElement||e.target===document.body)&&e.preventDefault()});function Y(e){return re=e,S=null,document.body.replaceChildren(e.element),e.shown?.(),e.element.getBoundingClientRect().toJSON()}function Le(e){return Y(te(e,G))}function Me(e){let n=({select:j,suggestions:j,time:q,color:ee}[e.kind]??Q)(e,G),{element:r}=n,{x:l,y:d,height:p}=e.anchor;return Y({...n,shown:()=>{let[g,f]=[d-R,innerHeight-d-p-R],s=r.offsetHeight>f&&g>f;r.role==="listbox"&&(r.style.maxHeight=`${Math.min(r.offsetHeight,s?g:f)}px`);let a=Math.min(1,innerWidth/r.offsetWidth,innerHeight/r.offsetHeight),[o,b]=[r.offsetWidth*a,r.offsetHeight*a],h=Math.round(C(s?d-b:d+p,0,innerHeight-b)),c=Math.round(C(l,0,innerWidth-o));Object.assign(r.style,{top:`${h}px`,left:`${c}px`,transformOrigin:"0 0",scale:String(a)}),n.shown?.()}})}function Ce(e,t){let n=i("div",{className:"tooltip"},e),{width:r,height:l}=Y({element:n}),d=t.y+De,p=d+l<=innerHeight?d:Math.max(0,t.y-R-l);Object.assign(n.style,{top:`${p}px`,left:`${C(t.x,0,innerWidth-r)}px`})}function Ne(){let e=S;return S=null,e}return de(Ae);})();
