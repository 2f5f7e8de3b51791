"use strict";var script=(()=>{var I=Object.defineProperty;var ie=Object.getOwnPropertyDescriptor;var se=Object.getOwnPropertyNames;var ae=Object.prototype.hasOwnProperty;var le=(e,t)=>{for(var n in t)I(e,n,{get:t[n],enumerable:!0})},ce=(e,t,n,r)=>{if(t&&typeof t=="object"||typeof t=="function")for(let c of se(t))!ae.call(e,c)&&c!==n&&I(e,c,{get:()=>t[c],enumerable:!(r=ie(t,c))||r.enumerable});return e};var de=e=>ce(I({},"__esModule",{value:!0}),e);var Ce={};le(Ce,{showDialog:()=>De,showWidget:()=>Le,takeOutcome:()=>Me});function i(e,t,...n){let r=Object.assign(document.createElement(e),t);return r.append(...n),r}var M=(e,t=2)=>String(e).padStart(t,"0"),N=(e,t,n)=>Math.max(t,Math.min(n,e));function D(e){return Array.from({length:e},(t,n)=>n)}function ue({locale:e,step:t},n){let[r=0,c=0,u]=n.split(":").map(o=>Math.floor(Number(o))),p=new Intl.DateTimeFormat(e,{hour:"numeric"}).resolvedOptions().hour12,m=Number(t)||60,g=m%60===0&&3600%m===0?m/60:1,f=D(60/g).map(o=>M(o*g)),s=p?D(12).map(o=>M(o||12)):D(24).map(o=>M(o)),a=[{name:"Hour",labels:s,at:r%s.length},{name:"Minute",labels:f,at:Math.floor(c/g)}];return(m%60!==0||u!==void 0)&&a.push({name:"Second",labels:D(60).map(o=>M(o)),at:u??0}),p&&a.push({name:"Period",labels:["AM","PM"],at:r<12?0:1}),a}function F(e,t,n){let r=ue(e,t),c=i("div",{className:"clock"}),u=0,p=()=>{let f=r.find(({name:a})=>a==="Period")?.at??0;return r.filter(({name:a})=>a!=="Period").map(({name:a,labels:o,at:w})=>a==="Hour"?M(w+12*f):o[w]).join(":")},m=f=>{for(let[s,{at:a}]of r.entries()){let o=c.children[s];o?.classList.toggle("cursor",s===u);for(let[w,h]of[...o?.children??[]].entries())h.ariaSelected=String(w===a);o?.children[a]?.scrollIntoView({block:f})}},g=(f,s)=>{let a=r[f];a&&(u=f,a.at=(s+a.labels.length)%a.labels.length,m("nearest"),n(p()))};for(let[f,{name:s,labels:a}]of r.entries()){let o=(w,h)=>i("div",{role:"option",ariaLabel:`${s} ${w}`,onclick:()=>g(f,h)},w);c.append(i("div",{role:"listbox",ariaLabel:s},...a.map(o)))}return{element:c,read:p,shown:()=>m("start"),onKey:({key:f})=>{let s={ArrowDown:1,ArrowUp:-1}[f],a={ArrowRight:1,Tab:1,ArrowLeft:-1}[f]??0;return u=(u+a+r.length)%r.length,s&&g(u,(r[u]?.at??0)+s),m("nearest"),!0}}}function Y(e,t){let n=F(e,e.value||"12:00",r=>t([r],!1));return{element:i("div",{className:"panel picker",role:"dialog",ariaLabel:"Time picker"},n.element),shown:n.shown,onKey:r=>(r.key==="Enter"&&t([n.read()]),n.onKey?.(r)??!1)}}var _=864e5,pe=e=>e.toISOString().slice(0,10),A=(e,t)=>new Date(e.getTime()+t*_),q=e=>A(e,-((e.getUTCDay()+6)%7));function P(e,t){let[n,r]=[e.getUTCFullYear(),e.getUTCMonth()+t],c=new Date(Date.UTC(n,r+1,0)).getUTCDate();return new Date(Date.UTC(n,r,Math.min(e.getUTCDate(),c)))}function me(e){let t=A(q(e),3),n=t.getUTCFullYear();return`${n}-W${M(Math.floor((t.getTime()-Date.UTC(n,0,1))/_/7)+1)}`}function O(e){let[,t,n]=/^(\d{4})-W(\d\d)$/.exec(e)??[];if(t)return A(q(new Date(Date.UTC(Number(t),0,4))),(Number(n)-1)*7);let r=new Date(e.slice(0,10));return Number.isNaN(r.getTime())?void 0:r}function ge(e){return(new Intl.Locale(e).getWeekInfo?.().firstDay??7)%7}function J(e,t){let{kind:n,locale:r}=e,c=n==="month",u=O(e.today)??new Date,p=d=>n==="week"?me(d):pe(d).slice(0,c?7:10),m=(d,k)=>d.toLocaleDateString(r,{...k,timeZone:"UTC"}),[g,f]=[O(e.min),O(e.max)],s=d=>!(g&&p(d)<p(g))&&!(f&&p(d)>p(f)),a=O(e.value),o=a??(s(u)?u:g&&u<g?g:f??u),w=e.value.slice(11)||"00:00",h=n==="datetime-local",l=i("div",{className:"calendar"}),x=(d,k=!h)=>{s(d)&&(a=d,t([h?`${p(d)}T${w}`:p(d)],k),b(d))},b=d=>{o=d,l.replaceChildren(v(),c?W():U(),C())},v=()=>{let d=(T,E,L)=>i("button",{className:"step",ariaLabel:T,onclick:()=>b(P(o,L))},E),k=i("strong",{},m(o,{year:"numeric",month:c?void 0:"long"})),y=c?[k]:[d("Previous month","\u2039",-1),k,d("Next month","\u203A",1)];return i("header",{},d("Previous year","\xAB",-12),...y,d("Next year","\xBB",12))},H=(d,k,y)=>{let T=i("button",{className:"cell",ariaLabel:y,disabled:!s(d),onclick:()=>x(d)},k);return T.classList.toggle("chosen",a!==void 0&&p(d)===p(a)),T.classList.toggle("cursor",p(d)===p(o)),T.classList.toggle("outside",!c&&d.getUTCMonth()!==o.getUTCMonth()),T},U=()=>{let d=A(o,1-o.getUTCDate()),k=A(d,-((d.getUTCDay()-(n==="week"?1:ge(r))+7)%7)),y=D(42).map(L=>A(k,L)),T=y.slice(0,7).map(L=>i("span",{},m(L,{weekday:"short"}).slice(0,2))),E=y.map(L=>H(L,String(L.getUTCDate()),m(L,{dateStyle:"long"})));return i("div",{className:"days"},...T,...E)},W=()=>{let d=D(12).map(y=>P(o,y-o.getUTCMonth())),k=y=>m(y,{year:"numeric",month:"long"});return i("div",{className:"months"},...d.map(y=>H(y,m(y,{month:"short"}),k(y))))},C=()=>{let d=i("button",{className:"shortcut",disabled:e.required,onclick:()=>t([""])},"Clear"),k=c?"This month":n==="week"?"This week":"Today";return i("footer",{},d,i("button",{className:"shortcut",disabled:!s(u),onclick:()=>x(u)},k))};b(o);let $=h?F(e,w,d=>{w=d,x(a??o)}):void 0,K=i("div",{className:"panel picker",role:"dialog",ariaLabel:"Date picker"},l);return $&&K.append($.element),K.onmousedown=d=>d.preventDefault(),{element:K,shown:$?.shown,onKey:({key:d,shiftKey:k})=>{let y=c?4:7,T={ArrowLeft:-1,ArrowRight:1,ArrowUp:-y,ArrowDown:y}[d],E={PageUp:-1,PageDown:1}[d];return T?b((c?P:A)(o,T)):E?b(P(o,E*(c||k?12:1))):d==="Enter"||d===" "?x(o,!0):d==="Tab"&&t(null),!0}}}var fe={Red:0,Orange:30,Yellow:60,Green:120,Cyan:180,Azure:210,Blue:240,Violet:270,Magenta:300},he={Palest:.9,Pale:.78,Light:.64,Pure:.5,Dark:.36,Darkest:.22};function Z(e,t,n){let r=t*Math.min(n,1-n),c=u=>{let p=(u+e/30)%12,m=n-r*Math.max(-1,Math.min(p-3,9-p,1));return Math.round(255*m).toString(16).padStart(2,"0")};return`#${c(0)}${c(8)}${c(4)}`}function Q({value:e},t){let n=i("input",{value:e,ariaLabel:"Hex",spellcheck:!1}),r=i("div",{className:"preview",style:`background: ${e}`}),c=()=>{let s=/^#?([0-9a-f]{6}|[0-9a-f]{3})$/.exec(n.value.trim().toLowerCase())?.[1];return s&&`#${s.length===3?s.replace(/./g,"$&$&"):s}`};n.oninput=()=>{let s=c();n.ariaInvalid=String(!s),s&&(r.style.background=s,t([s],!1))};let u=(s,a)=>i("button",{className:"swatch",ariaLabel:s,style:`background: ${a}`,onclick:()=>t([a])}),p=Object.entries(he).flatMap(([s,a])=>Object.entries(fe).map(([o,w])=>u(`${s} ${o.toLowerCase()}`,Z(w,1,a)))),m=D(9).map(s=>u(s?`Grey ${s}`:"Black",Z(0,0,s/8))),g=i("label",{className:"field"},r,i("span",{},"Hex"),n),f=i("div",{className:"swatches"},...p,...m);return{element:i("div",{className:"panel colors",role:"dialog",ariaLabel:"Colour picker"},f,g),shown:()=>n.select(),onKey:({key:s,target:a})=>{let o=c();return s==="Enter"&&a===n&&o&&t([o]),!1}}}var V=e=>i("p",{className:"message",dir:"auto"},e);function B(e,t){return i("label",{className:"field"},i("span",{},e),t)}function be({site:e}){let[t,n]=[i("input",{}),i("input",{type:"password"})];return{title:"Sign in",body:[V(e),B("Username",t),B("Password",n)],buttons:["Sign in","Cancel"],values:()=>[t.value,n.value]}}function we(e){return e<1e3?`${e} B`:e<1e6?`${(e/1e3).toFixed(1)} kB`:`${(e/1e6).toFixed(1)} MB`}function xe({files:e,multiple:t,message:n},r){let c=t?"Open files":"Open file";if(!e?.length)return{title:c,body:[V(n)],buttons:["Close"],values:()=>null};let u=new Set,p=i("input",{spellcheck:!1}),m=i("p",{className:"problem",role:"alert"}),g=i("div",{className:"files",role:"listbox",ariaLabel:"Files"}),f=()=>e.filter(h=>h.name.toLowerCase().includes(p.value.toLowerCase())),s=()=>{for(let h of g.children)h.ariaSelected=String(u.has(h.ariaLabel??""))},a=(h,l)=>{l||u.clear(),u.delete(h)||u.add(h),s()},o=()=>{let h=l=>{let x=()=>a(l.name,t),b=()=>r([...u.add(l.name)]),v=[i("span",{},l.name),i("small",{},we(l.size))];return i("div",{role:"option",ariaLabel:l.name,onclick:x,ondblclick:b},...v)};g.replaceChildren(...f().map(h)),m.textContent="",s()};p.oninput=o,g.onmousedown=h=>h.preventDefault(),o();let w=()=>{let h=p.value.toLowerCase(),l=e.filter(b=>`/${h}`.endsWith(`/${b.name.toLowerCase()}`)),x=l.length>0?l.sort((b,v)=>v.name.length-b.name.length).slice(0,1):f();return h&&x.length===1?x.map(b=>b.name):[]};return{title:c,body:[g,B("File name",p),m],buttons:["Open","Cancel"],values:()=>{let h=u.size>0&&!t?[...u]:[...new Set([...u,...w()])];return h.length>0?h:(m.textContent=p.value?`No single file is called \u201C${p.value}\u201D.`:"Choose a file first.",[])},onKey:({key:h})=>{let l={ArrowDown:1,ArrowUp:-1}[h];if(!l)return!1;let x=f(),b=N(x.findIndex(v=>u.has(v.name))+l,0,x.length-1);return x[b]&&a(x[b].name,!1),g.children[b]?.scrollIntoView({block:"nearest"}),!0}}}function ye(e,t){let n=`${e.site||"This page"} says`,r=[V(e.message)],c=i("input",{value:e.value,ariaLabel:e.message});switch(e.kind){case"signin":return be(e);case"files":return xe(e,t);case"beforeunload":return{title:"Leave site?",body:[V("Changes you made may not be saved.")],buttons:["Leave","Cancel"]};case"prompt":return{title:n,body:[...r,c],buttons:["OK","Cancel"],values:()=>[c.value]};default:return{title:n,body:r,buttons:e.kind==="alert"?["OK"]:["OK","Cancel"]}}}function ve({value:e},t){let n=i("input",{value:e,ariaLabel:"Address",placeholder:"Type a URL",spellcheck:!1});return{element:i("div",{className:"panel address",role:"dialog",ariaLabel:"Address bar"},n),shown:()=>n.select(),onKey:({key:r})=>(r==="Enter"&&t([n.value]),r==="Enter"||r==="Tab")}}function X(e,t){if(e.kind==="address")return ve(e,t);let{title:n,body:r,buttons:c,values:u=()=>[""],onKey:p}=ye(e,t),m=()=>{let o=u();o?.length!==0&&t(o)},g=i("button",{className:"primary",onclick:m},c[0]),f=c[1]?[i("button",{onclick:()=>t(null)},c[1])]:[],s=i("div",{className:"buttons"},...f,g),a=i("div",{className:"panel dialog",role:"dialog",ariaLabel:n},i("h1",{},n));return a.append(...r,s),{element:a,shown:()=>{let o=a.querySelector("input");o?o.select():g.focus()},onKey:o=>{if(o.key==="Tab"){let w=[...a.querySelectorAll("input, button")],h=w.indexOf(document.activeElement);return w.at((h+(o.shiftKey?-1:1))%w.length)?.focus(),!0}return o.key!=="Enter"||o.target instanceof HTMLButtonElement?p?.(o)??!1:(m(),!0)}}}var ee=15,ke=1e3,z=e=>e.normalize("NFD").replace(new RegExp("\\p{M}","gu"),"").toLowerCase();function j({kind:e,choices:t,value:n,anchor:r,label:c},u){let p=i("div",{className:"panel list",role:"listbox",ariaLabel:c});p.style.minWidth=`${Math.min(r.width,innerWidth)}px`;let m=[],g=-1,f=l=>{m[g]?.row.removeAttribute("aria-selected"),g=l,m[g]?.row.setAttribute("aria-selected","true")},s=l=>{f(N(l,0,m.length-1)),m[g]?.row.scrollIntoView({block:"nearest"})},a="";for(let l of t){let x=e==="select"&&l.group!=="";x&&l.group!==a&&p.append(i("div",{className:"heading"},l.group)),a=l.group;let b=i("div",{role:"option",className:x?"grouped":"",ariaLabel:l.label},l.label);if(e!=="select"&&l.group&&b.append(i("small",{},l.group)),b.style.setProperty("--color",l.color),b.style.setProperty("--background",l.background),p.append(b),l.disabled){b.ariaDisabled="true";continue}let v=m.push({choice:l,row:b})-1;b.onclick=()=>u([l.value]),b.onmousemove=()=>f(v),e==="select"&&l.value===n&&f(v)}let o="",w=0,h=({key:l,timeStamp:x})=>{o=(x-w>ke?"":o)+z(l),w=x;let b=C=>m.flatMap(({choice:G},$)=>z(G.label.trim()).startsWith(C)?[$]:[]),v=m.findIndex(({choice:C})=>z(C.label.trim())===o),H=/^(.)\1*$/u.test(o)?b(o.charAt(0)):[],U=H.find(C=>C>g)??H[0],W=o.length>1&&v>=0?v:o.length>1?b(o)[0]??U:U;W!==void 0&&s(W)};return{element:p,shown:()=>m[g]?.row.scrollIntoView({block:"center"}),onKey:l=>{let{length:x}=m,b={ArrowDown:1,ArrowUp:-1,PageDown:ee,PageUp:-ee,End:x,Home:-x}[l.key],v=m[g]?.choice;return b?s(g+b):l.key==="Enter"||l.key==="Tab"?u(v?[v.value]:null):l.key.length===1&&!l.ctrlKey&&h(l),!0}}}var te=`:root {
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
`;var ne=4,oe,S=null,R=(e,t=!0)=>{S?.closed||(S={values:e,closed:t})};document.head.append(i("style",{},te));addEventListener("keydown",e=>{e.key==="Escape"?R(null):oe?.onKey?.(e)&&e.preventDefault()});addEventListener("mousedown",e=>{(e.target===document.documentElement||e.target===document.body)&&e.preventDefault()});function re(e){return oe=e,S=null,document.body.replaceChildren(e.element),e.shown?.(),e.element.getBoundingClientRect().toJSON()}function De(e){return re(X(e,R))}function Le(e){let n=({select:j,suggestions:j,time:Y,color:Q}[e.kind]??J)(e,R),{element:r}=n,{x:c,y:u,height:p}=e.anchor;return re({...n,shown:()=>{let[g,f]=[u-ne,innerHeight-u-p-ne],s=r.offsetHeight>f&&g>f;r.role==="listbox"&&(r.style.maxHeight=`${Math.min(r.offsetHeight,s?g:f)}px`);let a=Math.min(1,innerWidth/r.offsetWidth,innerHeight/r.offsetHeight),[o,w]=[r.offsetWidth*a,r.offsetHeight*a],h=Math.round(N(s?u-w:u+p,0,innerHeight-w)),l=Math.round(N(c,0,innerWidth-o));Object.assign(r.style,{top:`${h}px`,left:`${l}px`,transformOrigin:"0 0",scale:String(a)}),n.shown?.()}})}function Me(){let e=S;return S=null,e}return de(Ce);})();
