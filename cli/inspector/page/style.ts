const COLOURS = `
:root { color-scheme: light dark; --page: #f4f5f7; --card: #fff; --sunk: #f3f5f8; --line: #d9dee5; --wire: #8a94a3;
  --text: #1a2230; --dim: #596475; --blue: #1f5fd6; --green: #16773f; --amber: #9a5700; --red: #c0272d;
  --violet: #7a44cf; --mono: ui-monospace, Menlo, Consolas, 'DejaVu Sans Mono', monospace; --tone: var(--blue) }
@media (prefers-color-scheme: dark) {
  :root { --page: #0d1117; --card: #161c25; --sunk: #1e2631; --line: #2e3846; --wire: #667385; --text: #e4e9f0;
    --dim: #9aa6b6; --blue: #6ea8ff; --green: #56c982; --amber: #f0b04a; --red: #ff8078; --violet: #b99aff }
}
[data-standing] { --tone: var(--amber) }
[data-standing=running] { --tone: var(--blue) }
[data-standing=done] { --tone: var(--green) }
[data-standing=stuck], [data-standing=failed], [data-standing=lost] { --tone: var(--red) }
[data-standing=planned] { --tone: var(--blue) }
[data-standing=kept] { --tone: var(--dim) }
[data-standing='contact lost'] { --tone: var(--red) }
[data-paint] { --paint: var(--wire) }
[data-paint=working] { --paint: var(--blue) }
[data-paint=backoff-in-use], [data-paint=drain-blocked], [data-paint=paused-at-hook] { --paint: #e8a02e }
[data-paint='to delete'] { --paint: var(--red) }
[data-paint='to release'], [data-paint='to unbind'] { --paint: var(--blue) }
[data-paint=left] { --paint: #e8a02e }
[data-paint=backoff-api] { --paint: var(--violet) }
`;

const FRAME = `
* { box-sizing: border-box }
body { margin: 0; background: var(--page); color: var(--text); font: 14px/1.45 system-ui, sans-serif;
  overflow-wrap: anywhere }
#page { max-width: 1320px; margin: auto; padding: 14px 20px 32px }
h1, h2, p, dl, dd, figure, ul { margin: 0; padding: 0 }
h1 { font-size: 15px }
h2 { font-size: 14px; margin-bottom: 10px }
code { font: 12px/1.5 var(--mono) }
b { font-weight: 600; unicode-bidi: isolate }
a { color: var(--blue); white-space: nowrap }
header { display: flex; flex-wrap: wrap; gap: 6px 16px; align-items: center; margin-bottom: 14px }
.brand { font-size: 20px; font-weight: 700; letter-spacing: -.5px; color: var(--blue) }
.target { flex: 1 1 260px }
main, .columns { display: grid; gap: 14px; grid-template-columns: minmax(0, 1fr) }
.card { background: var(--card); border: 1px solid var(--line); border-radius: 10px; padding: 14px 16px }
.empty { padding: 80px 16px; text-align: center; color: var(--dim) }
.offline { border-color: var(--amber); margin-bottom: 14px }
.heading { display: flex; justify-content: space-between; align-items: baseline; gap: 12px; height: 32px }
.note, .rest, .figure { color: var(--dim); font-size: 12.5px; font-variant-numeric: tabular-nums }
.badge { padding: 2px 10px; border-radius: 99px; font-size: 12px; font-weight: 600; white-space: nowrap;
  color: var(--tone); background: color-mix(in srgb, var(--tone) 12%, transparent) }
#outcome { font-size: 14px; padding: 4px 14px }
button, input { font: inherit; font-size: 12.5px; color: inherit; background: var(--card); padding: 3px 10px;
  border: 1px solid var(--line); border-radius: 6px }
button, [role=button] { cursor: pointer }
button:hover { border-color: var(--wire) }
button[aria-pressed=true] { border-color: var(--blue); box-shadow: inset 0 0 0 1px var(--blue) }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px }
.more { margin-top: 12px }
.command { display: flex; gap: 10px; align-items: center; margin-top: 6px; padding: 5px 5px 5px 10px;
  background: var(--sunk); border-radius: 7px }
.command code { flex: 1; user-select: all; white-space: pre-wrap }
.copy { white-space: nowrap }
.rest { margin-top: 6px }
`;

const ANSWER = `
#answer { border-left: 5px solid var(--tone) }
#answer h2 { font-size: 20px; margin: 0 }
dl { display: grid; grid-template-columns: 96px minmax(0, 1fr); margin-top: 10px }
dt { color: var(--dim) }
dd .command + p, dd .rest + p { margin-top: 8px }
.cause + .cause { margin-top: 12px; padding-top: 12px; border-top: 1px solid var(--line) }
.caution { margin: 6px 0; padding: 4px 10px; border-left: 3px solid var(--amber);
  background: color-mix(in srgb, var(--amber) 8%, transparent) }
dd .more, .rest .more { margin-top: 4px }
`;

const CHART = `
.levels { display: flex; flex-wrap: wrap; gap: 16px; justify-content: center; align-items: flex-start }
.inner { flex: 1 1 340px; min-width: 0; display: grid; gap: 10px; grid-template-columns: minmax(0, 1fr) }
.inner figure { padding: 10px; border-radius: 8px; background: var(--sunk) }
figcaption { margin-bottom: 8px; font-size: 12.5px }
figure svg { display: block; max-width: 100%; margin: auto }
svg text { font: 12px var(--mono); text-anchor: middle; fill: var(--dim) }
svg .caption { font-family: inherit }
.arrow { fill: none; stroke: var(--wire); stroke-width: 1.2; stroke-linejoin: round }
.head { fill: var(--wire) }
.body { fill: var(--card); stroke: var(--line); stroke-width: 1.2 }
.seen .body { stroke: var(--wire) }
.seen text { fill: var(--text) }
.state .detail { font-size: 10.5px; fill: var(--dim) }
.opened .body, [role=button]:hover .body { stroke: var(--blue); stroke-width: 2 }
.wait, .last { --tone: var(--amber) }
.last .body { stroke: var(--tone); stroke-width: 2; stroke-dasharray: 5 3;
  fill: color-mix(in srgb, var(--tone) 10%, var(--card)) }
.active .body { fill: var(--tone); stroke: var(--tone) }
.state.active text, .fuse { fill: var(--card); font-weight: 600 }
.lane { display: grid; grid-template-columns: 164px minmax(0, 1fr) 58px; gap: 8px; align-items: center; margin: 4px 0 }
.figure { text-align: right; white-space: nowrap }
.bar { width: 100%; height: 12px; border-radius: 3px; background: var(--sunk) }
.bar rect { fill: var(--paint, var(--green)); shape-rendering: crispEdges }
.legend { display: flex; flex-wrap: wrap; gap: 2px 14px; margin-top: 8px; font-size: 12px; color: var(--dim) }
.legend span::before { content: ''; display: inline-block; width: 9px; height: 9px; margin-right: 5px;
  border-radius: 2px; background: var(--paint) }
`;

const HOLDS = `
.hold + .hold { margin-top: 14px; padding-top: 14px; border-top: 1px solid var(--line) }
.hold > .note { margin-top: 10px }
.thing { display: grid; padding: 6px 10px; border: 1px solid var(--wire); border-radius: 7px; font-size: 13px }
.thing code { color: var(--dim); font-size: 11px }
.kind { display: flex; justify-content: space-between; gap: 8px; font-size: 12px; color: var(--dim) }
.tag { font-weight: 600; color: var(--blue) }
.foreign { border: 1.5px dashed var(--red); background: color-mix(in srgb, var(--red) 7%, transparent) }
.foreign .tag { color: var(--red) }
.holders { list-style: none; margin-left: 12px }
.holders li { position: relative; padding-left: 18px }
.holders li::before, .holders li:not(:last-child)::after { content: ''; position: absolute; left: 0; top: 0;
  border: solid var(--wire); border-width: 0 0 0 1px; height: 100% }
.holders li::before { width: 18px; height: min(46px, 60%); border-bottom-width: 1px; border-bottom-left-radius: 6px }
.how { display: block; padding: 4px 4px 3px; font-size: 12px; font-style: italic; color: var(--dim) }
`;

const LISTS = `
.tiles { display: grid; gap: 8px; grid-template-columns: repeat(auto-fill, minmax(170px, 1fr)) }
#children .tiles { grid-template-columns: repeat(auto-fill, minmax(286px, 1fr)) }
.tile { display: grid; grid-template-columns: 1fr auto; gap: 6px; padding: 8px 10px; text-align: left;
  align-items: center }
.tile .bar, #children .tile b { grid-column: 1 / -1 }
.tile .bar { height: 5px; background: var(--line) }
.share { display: grid; grid-template-columns: 1fr auto; gap: 4px 12px; width: 100%; padding: 6px 10px; text-align: left }
.share:not([aria-pressed=true], :hover) { border-color: transparent }
.share .bar { grid-column: 1 / -1; height: 14px; background: none }
.tile .badge { justify-self: start }
.filters { display: flex; flex-wrap: wrap; gap: 6px; align-items: center; margin: 12px 0 6px }
.filters input { flex: 0 1 320px; min-width: 0 }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: 13px }
th { text-align: left; font-size: 12px; font-weight: 400; color: var(--dim) }
th:nth-child(1) { width: 104px }
th:nth-child(2) { width: 130px }
th, td { padding: 6px 12px 6px 0; vertical-align: top }
tbody tr { border-top: 1px solid var(--line) }
td code.note { font-size: 11px }
@media (min-width: 1000px) {
  .columns { grid-template-columns: minmax(0, 7fr) minmax(0, 4fr) }
  #holds { display: flex; flex-direction: column }
  .scroller { flex: 1 0 400px; height: 0; overflow-y: auto }
}
@media (max-width: 640px) {
  #page { padding: 10px }
  .card { padding: 12px }
  .target { order: 1; flex-basis: 100% }
  .brand { flex: 1 }
  dl { display: block }
  .tiles { grid-template-columns: repeat(auto-fill, minmax(140px, 1fr)) }
  thead { display: none }
  tbody tr { display: flex; flex-wrap: wrap; padding: 6px 0 }
  td { padding: 1px 8px 1px 0 }
  td:nth-child(n + 3) { width: 100% }
}
`;

export const STYLE = COLOURS + FRAME + ANSWER + CHART + HOLDS + LISTS;
