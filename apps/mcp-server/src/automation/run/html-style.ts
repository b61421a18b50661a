export const STYLE = `
:root { color-scheme: light dark; --page: #f6f7f9; --card: #fff; --text: #1c2128; --dim: #57606a; --line: #d5dae0;
  --good: #116329; --bad: #b3202c; --odd: #7d4e00; --wash: #fff1f0; }
@media (prefers-color-scheme: dark) { :root { --page: #111418; --card: #1a1f26; --text: #e6eaef; --dim: #a2acb8;
  --line: #343c47; --good: #62d07a; --bad: #ff8f88; --odd: #e8b84a; --wash: #33201f; } }
* { box-sizing: border-box; }
body { max-width: 76rem; margin: 0 auto; padding: 1.25rem; background: var(--page); color: var(--text);
  font: 15px/1.45 system-ui, sans-serif; overflow-wrap: anywhere; }
.good { --tone: var(--good); } .bad { --tone: var(--bad); } .odd { --tone: var(--odd); } .idle { --tone: var(--dim); }
h1 { margin: 0; font-size: 1.6rem; } h1, b { color: var(--tone); }
h2 { margin: 1.4rem 0 .5rem; font-size: 1.05rem; } h3 { margin: .9rem 0 .3rem; font-size: .95rem; }
header p { margin: .2rem 0 .7rem; } header p, small, dt, th, figcaption, .effect, summary span, tr.idle { color: var(--dim); }
nav { display: flex; flex-wrap: wrap; gap: .5rem; margin-bottom: .7rem; }
nav a { padding: .2rem .75rem; border: 1px solid var(--tone); border-radius: 1rem; text-decoration: none; }
summary { padding: .45rem 0; cursor: pointer; } summary b { margin-right: .4rem; } summary span { float: right; }
small { display: block; font-size: .85rem; } summary small { margin-left: 1.05rem; }
.case { margin: .3rem 0; padding: 0 .8rem; background: var(--card); border: 1px solid var(--line);
  border-left: 4px solid var(--tone); border-radius: 6px; }
.case[open] { padding-bottom: .8rem; } .case[open] > summary small { display: none; }
.note { margin: .4rem 0; padding-left: .6rem; border-left: 3px solid var(--odd); color: var(--text); }
dl { display: flex; flex-wrap: wrap; gap: .1rem 1.3rem; margin: .2rem 0 .5rem; } dl div { display: flex; gap: .4rem; }
dt { flex: none; } dd { margin: 0; white-space: pre-wrap; }
table { width: 100%; border-collapse: collapse; table-layout: fixed; }
th, td { padding: .3rem .5rem; border-top: 1px solid var(--line); text-align: left; vertical-align: top; }
th { font-size: .85rem; } th:nth-child(1) { width: 6.8rem; } th:nth-child(2) { width: 27%; }
th:nth-child(3), th:nth-child(5) { width: 5.4rem; } tr > :nth-child(5) { text-align: right; }
tr.bad { background: var(--wash); }
pre { margin: 0; font: 13px/1.55 ui-monospace, Consolas, monospace; white-space: pre-wrap; }
img { display: block; max-width: 100%; border: 1px solid var(--line); }
.evidence { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(24rem, 100%), 1fr)); gap: 1rem; margin-top: .7rem; }
.evidence img { cursor: zoom-in; } .evidence img:focus { cursor: default; }
.evidence:has(img:focus) { grid-template-columns: 100%; }
figure { margin: 0; } figcaption { margin-bottom: .2rem; font-size: .85rem; font-weight: 600; }
.tree { max-height: 26rem; padding: .5rem; overflow: auto; background: var(--page); border: 1px solid var(--line); }
@media (max-width: 44rem) { thead { display: none; } tr, td { display: block; } td { padding: .1rem .4rem; }
  td + td { border: 0; } summary span { float: none; } }
`;
