"use strict";var script=(()=>{var I=Object.defineProperty;var ie=Object.getOwnPropertyDescriptor;var ae=Object.getOwnPropertyNames;var se=Object.prototype.hasOwnProperty;var le=(e,t)=>{for(var n in t)I(e,n,{get:t[n],enumerable:!0})},ce=(e,t,n,r)=>{if(t&&typeof t=="object"||typeof t=="function")for(let l of ae(t))!se.call(e,l)&&l!==n&&I(e,l,{get:()=>t[l],enumerable:!(r=ie(t,l))||r.enumerable});return e};var de=e=>ce(I({},"__esModule",{value:!0}),e);var Ce={};le(Ce,{showDialog:()=>De,showWidget:()=>Le,takeOutcome:()=>Me});function i(e,t,...n){let r=Object.assign(document.createElement(e),t);return r.append(...n),r}var M=(e,t=2)=>String(e).padStart(t,"0"),P=(e,t,n)=>Math.max(t,Math.min(n,e));function D(e){return Array.from({length:e},(t,n)=>n)}function ue({locale:e,step:t},n){let[r=0,l=0,u]=n.split(":").map(o=>Math.floor(Number(o))),p=new Intl.DateTimeFormat(e,{hour:"numeric"}).resolvedOptions().hour12,m=Number(t)||60,g=m%60===0&&3600%m===0?m/60:1,f=D(60/g).map(o=>M(o*g)),a=p?D(12).map(o=>M(o||12)):D(24).map(o=>M(o)),s=[{name:"Hour",labels:a,at:r%a.length},{name:"Minute",labels:f,at:Math.floor(l/g)}];return(m%60!==0||u!==void 0)&&s.push({name:"Second",labels:D(60).map(o=>M(o)),at:u??0}),p&&s.push({name:"Period",labels:["AM","PM"],at:r<12?0:1}),s}function F(e,t,n){let r=ue(e,t),l=i("div",{className:"clock"}),u=0,p=()=>{let f=r.find(({name:s})=>s==="Period")?.at??0;return r.filter(({name:s})=>s!=="Period").map(({name:s,labels:o,at:x})=>s==="Hour"?M(x+12*f):o[x]).join(":")},m=f=>{for(let[a,{at:s}]of r.entries()){let o=l.children[a];o?.classList.toggle("cursor",a===u);for(let[x,b]of[...o?.children??[]].entries())b.ariaSelected=String(x===s);o?.children[s]?.scrollIntoView({block:f})}},g=(f,a)=>{let s=r[f];s&&(u=f,s.at=(a+s.labels.length)%s.labels.length,m("nearest"),n(p()))};for(let[f,{name:a,labels:s}]of r.entries()){let o=(x,b)=>i("div",{role:"option",ariaLabel:`${a} ${x}`,onclick:()=>g(f,b)},x);l.append(i("div",{role:"listbox",ariaLabel:a},...s.map(o)))}return{element:l,read:p,shown:()=>m("start"),onKey:({key:f})=>{let a={ArrowDown:1,ArrowUp:-1}[f],s={ArrowRight:1,Tab:1,ArrowLeft:-1}[f]??0;return u=(u+s+r.length)%r.length,a&&g(u,(r[u]?.at??0)+a),m("nearest"),!0}}}function Y(e,t){let n=F(e,e.value||"12:00",r=>t([r],!1));return{element:i("div",{className:"panel picker",role:"dialog",ariaLabel:"Time picker"},n.element),shown:n.shown,onKey:r=>(r.key==="Enter"&&t([n.read()]),n.onKey?.(r)??!1)}}var _=864e5,pe=e=>e.toISOString().slice(0,10),N=(e,t)=>new Date(e.getTime()+t*_),q=e=>N(e,-((e.getUTCDay()+6)%7));function W(e,t){let[n,r]=[e.getUTCFullYear(),e.getUTCMonth()+t],l=new Date(Date.UTC(n,r+1,0)).getUTCDate();return new Date(Date.UTC(n,r,Math.min(e.getUTCDate(),l)))}function me(e){let t=N(q(e),3),n=t.getUTCFullYear();return`${n}-W${M(Math.floor((t.getTime()-Date.UTC(n,0,1))/_/7)+1)}`}function O(e){let[,t,n]=/^(\d{4})-W(\d\d)$/.exec(e)??[];if(t)return N(q(new Date(Date.UTC(Number(t),0,4))),(Number(n)-1)*7);let r=new Date(e.slice(0,10));return Number.isNaN(r.getTime())?void 0:r}function ge(e){return(new Intl.Locale(e).getWeekInfo?.().firstDay??7)%7}function J(e,t){let{kind:n,locale:r}=e,l=n==="month",u=O(e.today)??new Date,p=d=>n==="week"?me(d):pe(d).slice(0,l?7:10),m=(d,k)=>d.toLocaleDateString(r,{...k,timeZone:"UTC"}),[g,f]=[O(e.min),O(e.max)],a=d=>!(g&&p(d)<p(g))&&!(f&&p(d)>p(f)),s=O(e.value),o=s??(a(u)?u:g&&u<g?g:f??u),x=e.value.slice(11)||"00:00",b=n==="datetime-local",c=i("div",{className:"calendar"}),w=(d,k=!b)=>{a(d)&&(s=d,t([b?`${p(d)}T${x}`:p(d)],k),h(d))},h=d=>{o=d,c.replaceChildren(v(),l?U():S(),C())},v=()=>{let d=(T,A,L)=>i("button",{className:"step",ariaLabel:T,onclick:()=>h(W(o,L))},A),k=i("strong",{},m(o,{year:"numeric",month:l?void 0:"long"})),y=l?[k]:[d("Previous month","\u2039",-1),k,d("Next month","\u203A",1)];return i("header",{},d("Previous year","\xAB",-12),...y,d("Next year","\xBB",12))},E=(d,k,y)=>{let T=i("button",{className:"cell",ariaLabel:y,disabled:!a(d),onclick:()=>w(d)},k);return T.classList.toggle("chosen",s!==void 0&&p(d)===p(s)),T.classList.toggle("cursor",p(d)===p(o)),T.classList.toggle("outside",!l&&d.getUTCMonth()!==o.getUTCMonth()),T},S=()=>{let d=N(o,1-o.getUTCDate()),k=N(d,-((d.getUTCDay()-(n==="week"?1:ge(r))+7)%7)),y=D(42).map(L=>N(k,L)),T=y.slice(0,7).map(L=>i("span",{},m(L,{weekday:"short"}).slice(0,2))),A=y.map(L=>E(L,String(L.getUTCDate()),m(L,{dateStyle:"long"})));return i("div",{className:"days"},...T,...A)},U=()=>{let d=D(12).map(y=>W(o,y-o.getUTCMonth())),k=y=>m(y,{year:"numeric",month:"long"});return i("div",{className:"months"},...d.map(y=>E(y,m(y,{month:"short"}),k(y))))},C=()=>{let d=i("button",{className:"shortcut",disabled:e.required,onclick:()=>t([""])},"Clear"),k=l?"This month":n==="week"?"This week":"Today";return i("footer",{},d,i("button",{className:"shortcut",disabled:!a(u),onclick:()=>w(u)},k))};h(o);let H=b?F(e,x,d=>{x=d,w(s??o)}):void 0,K=i("div",{className:"panel picker",role:"dialog",ariaLabel:"Date picker"},c);return H&&K.append(H.element),K.onmousedown=d=>d.preventDefault(),{element:K,shown:H?.shown,onKey:({key:d,shiftKey:k})=>{let y=l?4:7,T={ArrowLeft:-1,ArrowRight:1,ArrowUp:-y,ArrowDown:y}[d],A={PageUp:-1,PageDown:1}[d];return T?h((l?W:N)(o,T)):A?h(W(o,A*(l||k?12:1))):d==="Enter"||d===" "?w(o,!0):d==="Tab"&&t(null),!0}}}var fe={Red:0,Orange:30,Yellow:60,Green:120,Cyan:180,Azure:210,Blue:240,Violet:270,Magenta:300},he={Palest:.9,Pale:.78,Light:.64,Pure:.5,Dark:.36,Darkest:.22};function Z(e,t,n){let r=t*Math.min(n,1-n),l=u=>{let p=(u+e/30)%12,m=n-r*Math.max(-1,Math.min(p-3,9-p,1));return Math.round(255*m).toString(16).padStart(2,"0")};return`#${l(0)}${l(8)}${l(4)}`}function Q({value:e},t){let n=i("input",{value:e,ariaLabel:"Hex",spellcheck:!1}),r=i("div",{className:"preview",style:`background: ${e}`}),l=()=>{let a=/^#?([0-9a-f]{6}|[0-9a-f]{3})$/.exec(n.value.trim().toLowerCase())?.[1];return a&&`#${a.length===3?a.replace(/./g,"$&$&"):a}`};n.oninput=()=>{let a=l();n.ariaInvalid=String(!a),a&&(r.style.background=a,t([a],!1))};let u=(a,s)=>i("button",{className:"swatch",ariaLabel:a,style:`background: ${s}`,onclick:()=>t([s])}),p=Object.entries(he).flatMap(([a,s])=>Object.entries(fe).map(([o,x])=>u(`${a} ${o.toLowerCase()}`,Z(x,1,s)))),m=D(9).map(a=>u(a?`Grey ${a}`:"Black",Z(0,0,a/8))),g=i("label",{className:"field"},r,i("span",{},"Hex"),n),f=i("div",{className:"swatches"},...p,...m);return{element:i("div",{className:"panel colors",role:"dialog",ariaLabel:"Colour picker"},f,g),shown:()=>n.select(),onKey:({key:a,target:s})=>{let o=l();return a==="Enter"&&s===n&&o&&t([o]),!1}}}var V=e=>i("p",{className:"message",dir:"auto"},e);function B(e,t){return i("label",{className:"field"},i("span",{},e),t)}function be({site:e}){let[t,n]=[i("input",{}),i("input",{type:"password"})];return{title:"Sign in",body:[V(e),B("Username",t),B("Password",n)],buttons:["Sign in","Cancel"],values:()=>[t.value,n.value]}}function we(e){return e<1e3?`${e} B`:e<1e6?`${(e/1e3).toFixed(1)} kB`:`${(e/1e6).toFixed(1)} MB`}function xe({files:e,multiple:t,message:n},r){let l=t?"Open files":"Open file";if(!e?.length)return{title:l,body:[V(n)],buttons:["Close"],values:()=>null};let u=new Set,p=i("input",{spellcheck:!1}),m=i("p",{className:"problem",role:"alert"}),g=i("div",{className:"files",role:"listbox",ariaLabel:"Files"}),f=()=>e.filter(b=>b.name.toLowerCase().includes(p.value.toLowerCase())),a=()=>{for(let b of g.children)b.ariaSelected=String(u.has(b.ariaLabel??""))},s=(b,c)=>{c||u.clear(),u.delete(b)||u.add(b),a()},o=()=>{let b=c=>{let w=()=>s(c.name,t),h=()=>r([...u.add(c.name)]),v=[i("span",{},c.name),i("small",{},we(c.size))];return i("div",{role:"option",ariaLabel:c.name,onclick:w,ondblclick:h},...v)};g.replaceChildren(...f().map(b)),m.textContent="",a()};p.oninput=o,g.onmousedown=b=>b.preventDefault(),o();let x=()=>{let b=p.value.toLowerCase(),c=e.filter(h=>`/${b}`.endsWith(`/${h.name.toLowerCase()}`)),w=c.length>0?c.sort((h,v)=>v.name.length-h.name.length).slice(0,1):f();return b&&w.length===1?w.map(h=>h.name):[]};return{title:l,body:[g,B("File name",p),m],buttons:["Open","Cancel"],values:()=>{let b=u.size>0&&!t?[...u]:[...new Set([...u,...x()])];return b.length>0?b:(m.textContent=p.value?`No single file is called \u201C${p.value}\u201D.`:"Choose a file first.",[])},onKey:({key:b})=>{let c={ArrowDown:1,ArrowUp:-1}[b];if(!c)return!1;let w=f(),h=P(w.findIndex(v=>u.has(v.name))+c,0,w.length-1);return w[h]&&s(w[h].name,!1),g.children[h]?.scrollIntoView({block:"nearest"}),!0}}}function ye(e,t){let n=`${e.site||"This page"} says`,r=[V(e.message)],l=i("input",{value:e.value,ariaLabel:e.message});switch(e.kind){case"signin":return be(e);case"files":return xe(e,t);case"beforeunload":return{title:"Leave site?",body:[V("Changes you made may not be saved.")],buttons:["Leave","Cancel"]};case"prompt":return{title:n,body:[...r,l],buttons:["OK","Cancel"],values:()=>[l.value]};default:return{title:n,body:r,buttons:e.kind==="alert"?["OK"]:["OK","Cancel"]}}}function ve({value:e},t){let n=i("input",{value:e,ariaLabel:"Address",placeholder:"Type a URL",spellcheck:!1});return{element:i("div",{className:"panel address",role:"dialog",ariaLabel:"Address bar"},n),shown:()=>n.select(),onKey:({key:r})=>(r==="Enter"&&t([n.value]),r==="Enter"||r==="Tab")}}function X(e,t){if(e.kind==="address")return ve(e,t);let{title:n,body:r,buttons:l,values:u=()=>[""],onKey:p}=ye(e,t),m=()=>{let o=u();o?.length!==0&&t(o)},g=i("button",{className:"primary",onclick:m},l[0]),f=l[1]?[i("button",{onclick:()=>t(null)},l[1])]:[],a=i("div",{className:"buttons"},...f,g),s=i("div",{className:"panel dialog",role:"dialog",ariaLabel:n},i("h1",{},n));return s.append(...r,a),{element:s,shown:()=>{let o=s.querySelector("input");o?o.select():g.focus()},onKey:o=>{if(o.key==="Tab"){let x=[...s.querySelectorAll("input, button")],b=x.indexOf(document.activeElement);return x.at((b+(o.shiftKey?-1:1))%x.length)?.focus(),!0}return o.key!=="Enter"||o.target instanceof HTMLButtonElement?p?.(o)??!1:(m(),!0)}}}var ee=15,ke=1e3,z=e=>e.normalize("NFD").replace(new RegExp("\\p{M}","gu"),"").toLowerCase();function j({kind:e,choices:t,value:n,anchor:r,label:l},u){let p=i("div",{className:"panel list",role:"listbox",ariaLabel:l});p.style.minWidth=`${Math.min(r.width,innerWidth)}px`;let m=[],g=-1,f=c=>{m[g]?.row.removeAttribute("aria-selected"),g=c,m[g]?.row.setAttribute("aria-selected","true")},a=c=>{f(P(c,0,m.length-1)),m[g]?.row.scrollIntoView({block:"nearest"})},s="";for(let c of t){let w=e==="select"&&c.group!=="";w&&c.group!==s&&p.append(i("div",{className:"heading"},c.group)),s=c.group;let h=i("div",{role:"option",className:w?"grouped":"",ariaLabel:c.label},c.label);if(e!=="select"&&c.group&&h.append(i("small",{},c.group)),h.style.setProperty("--color",c.color),h.style.setProperty("--background",c.background),p.append(h),c.disabled){h.ariaDisabled="true";continue}let v=m.push({choice:c,row:h})-1;h.onclick=()=>u([c.value]),h.onmousemove=()=>f(v),e==="select"&&c.value===n&&f(v)}let o="",x=0,b=({key:c,timeStamp:w})=>{o=(w-x>ke?"":o)+z(c),x=w;let h=C=>m.flatMap(({choice:G},H)=>z(G.label.trim()).startsWith(C)?[H]:[]),v=m.findIndex(({choice:C})=>z(C.label.trim())===o),E=/^(.)\1*$/u.test(o)?h(o.charAt(0)):[],S=E.find(C=>C>g)??E[0],U=o.length>1&&v>=0?v:o.length>1?h(o)[0]??S:S;U!==void 0&&a(U)};return{element:p,shown:()=>m[g]?.row.scrollIntoView({block:"center"}),onKey:c=>{let{length:w}=m,h={ArrowDown:1,ArrowUp:-1,PageDown:ee,PageUp:-ee,End:w,Home:-w}[c.key],v=m[g]?.choice;return h?a(g+h):c.key==="Enter"||c.key==="Tab"?u(v?[v.value]:null):c.key.length===1&&!c.ctrlKey&&b(c),!0}}}var te=`:root {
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
`;var ne=4,oe,$=null,R=(e,t=!0)=>{$?.closed||($={values:e,closed:t})};document.head.append(i("style",{},te));addEventListener("keydown",e=>{e.key==="Escape"?R(null):oe?.onKey?.(e)&&e.preventDefault()});addEventListener("mousedown",e=>{(e.target===document.documentElement||e.target===document.body)&&e.preventDefault()});function re(e){return oe=e,$=null,document.body.replaceChildren(e.element),e.shown?.(),e.element.getBoundingClientRect().toJSON()}function De(e){return re(X(e,R))}function Le(e){let n=({select:j,suggestions:j,time:Y,color:Q}[e.kind]??J)(e,R),{element:r}=n,{x:l,y:u,height:p}=e.anchor;return re({...n,shown:()=>{let[g,f]=[u-ne,innerHeight-u-p-ne],a=r.offsetHeight>f&&g>f;r.role==="listbox"&&(r.style.maxHeight=`${Math.min(r.offsetHeight,a?g:f)}px`);let s=a?u-r.offsetHeight:u+p;r.style.top=`${Math.round(Math.max(0,Math.min(s,innerHeight-r.offsetHeight)))}px`,r.style.left=`${Math.round(Math.max(0,Math.min(l,innerWidth-r.offsetWidth)))}px`,n.shown?.()}})}function Me(){let e=$;return $=null,e}return de(Ce);})();
