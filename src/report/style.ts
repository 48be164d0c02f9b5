export const STYLE = `
:root {
  color-scheme: light dark;
  --page: #f6f7f9; --card: #fff; --text: #1b1f27; --faint: #5d6675; --rule: #dfe3e9; --line: #7d8fb0; --link: #0b5bd3;
  --bad: #c9252d; --unsure: #9a6200; --good: #16793c;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1218; --card: #181c25; --text: #e4e8ef; --faint: #98a2b3; --rule: #2b3240; --line: #7489b0; --link: #79b0ff;
    --bad: #ff7b7f; --unsure: #f0b849; --good: #58d083;
  }
}
.bad { --tone: var(--bad) } .unsure { --tone: var(--unsure) } .good { --tone: var(--good) } .quiet { --tone: var(--faint) }
body { margin: 0; background: var(--page); color: var(--text); font: 15px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
main { max-width: 960px; margin: auto; padding: 32px 16px }
h1 { margin: 0 0 12px; padding-left: 14px; border-left: 6px solid var(--tone); font-size: 26px; line-height: 1.25 }
h2 { margin: 0; font-size: 19px; line-height: 1.35 }
h3 { margin: 16px 0 4px; font-size: 15px }
p, ul { margin: 6px 0 } ul { padding-left: 20px } li { margin: 3px 0 }
a { color: var(--link); text-decoration: none } a:hover { text-decoration: underline }
.aside, footer, figcaption, th { color: var(--faint); font-size: 13px } footer { margin-top: 32px }
.badge {
  padding: 1px 9px; border-radius: 1em; color: var(--tone); font-size: 13px; font-weight: 600; white-space: nowrap;
  background: color-mix(in srgb, var(--tone) 14%, transparent); vertical-align: .08em;
}
section, main > table, main > .charts > figure, main > details > table {
  border: 1px solid var(--rule); border-radius: 10px; background: var(--card);
}
section { margin: 20px 0; padding: 18px 20px } main > .charts > figure { padding: 12px 14px }
table { width: 100%; margin: 16px 0; border-spacing: 0; font-size: 14px; font-variant-numeric: tabular-nums }
th, td { padding: 7px 10px; text-align: left; white-space: nowrap; vertical-align: baseline } th { font-weight: 500 }
td { border-top: 1px solid var(--rule) } .number { text-align: right } .name { width: 100%; white-space: normal }
.charts { display: grid; grid-template-columns: repeat(auto-fill, minmax(min(100%, 340px), 1fr)); gap: 16px; margin: 16px 0 }
figure { display: flex; flex-direction: column; justify-content: space-between; margin: 0; break-inside: avoid }
figcaption b { display: block; color: var(--text); font-size: 14px }
.plot { display: block; width: 100%; height: auto; margin-top: 6px; overflow: visible; font-size: 12px }
.plot marker circle { r: 1.7px }
.flame { margin: 16px 0 } .flame svg { margin-top: 6px; font-size: 11px } .flame rect { stroke: var(--page) } .flame text { fill: var(--text) }
details { margin: 10px 0 } summary { color: var(--link); cursor: pointer }
pre { padding: 10px 12px; border-radius: 6px; background: var(--page); font-size: 13px; white-space: pre-wrap; user-select: all }
@media (max-width: 640px) {
  main { padding: 20px 10px } h1 { font-size: 21px } h2 { font-size: 17px } section { padding: 14px 12px }
  thead { display: none }
  tr { display: flex; flex-wrap: wrap; gap: 2px 12px; padding: 9px 10px } tr + tr { border-top: 1px solid var(--rule) }
  td { padding: 0; border: 0 } td:empty { display: none } .name { order: -1 }
  td[data-title]::before { content: attr(data-title) ' '; color: var(--faint); font-size: 12px }
}
`;
