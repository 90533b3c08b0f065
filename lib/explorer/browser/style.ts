import { HEIGHT, PALETTE } from "./marks.ts";

/** The text's colour is the page's own and the tints are translucent, so one style suits both themes. */
export const STYLE = `
  :host { display: block; width: 100%; max-width: 1080px; margin: 4px 0 16px; container-type: inline-size }
  * { box-sizing: border-box }
  .explorer { font: 14px/1.45 system-ui, sans-serif; padding: 14px 16px; border: 1px solid #8885; border-radius: 8px;
    overflow-wrap: anywhere; --paper: var(--jp-layout-color0, Canvas) }
  h2, h3, h4, h5, p, dl, dd { margin: 0 }
  h2, h3 { font-size: 16px }
  h4 { font-size: 13px; margin: 14px 0 4px }
  h5 { font-size: 12px; margin: 8px 0 3px }
  p { margin: 3px 0 }
  .quiet, dt, .id, .keys { color: color-mix(in srgb, currentColor 72%, transparent) }
  .pair { display: grid; grid-template-columns: repeat(2, minmax(0, 1fr)); gap: 0 24px }
  .diff > [dir] { max-height: 48em; overflow: auto }
  @container (max-width: 640px) { .pair { grid-template-columns: minmax(0, 1fr) } .explorer { padding: 10px } }
  .bar, .keys { display: flex; flex-wrap: wrap; align-items: baseline; gap: 2px 14px }
  .bar > :last-child { margin-left: auto }
  .keys { font-size: 12px; margin-top: 4px }
  .keys svg { display: inline; width: 16px; height: 16px; margin-right: 4px; vertical-align: -4px }
  svg { display: block; width: 100%; fill: currentColor; user-select: none }
  .dropped, .uncalibrated { fill: var(--paper) }
  .dominated { fill: color-mix(in srgb, ${PALETTE.blue} 24%, var(--paper)) }
  .chart svg { height: ${HEIGHT}px }
  .grid { overflow: hidden auto; scrollbar-width: thin; scrollbar-color: #8888 transparent }
  .grid svg { position: sticky; top: 0; cursor: pointer }
  .chart, .grid { border-radius: 2px }
  :focus-visible { outline: 2px solid ${PALETTE.blue}; outline-offset: 2px }
  .hint { font-size: 12px; visibility: hidden }
  section:has(> :focus-visible) .hint { visibility: visible }
  .candidate { margin-top: 12px; padding-top: 12px; border-top: 1px solid #8885 }
  button, [type=number] { font: inherit; color: inherit; background: #8881; border: 1px solid #8886; border-radius: 4px;
    padding: 1px 8px }
  button, summary, label { cursor: pointer }
  button:hover { background: #8883 }
  h4 button { margin: -2px 0; padding: 0 5px }
  [type=number] { width: 5em }
  label { font-size: 12px }
  [type=checkbox] { vertical-align: -2px }
  details { margin: 3px 0 }
  summary { font: 13px/1.45 system-ui, sans-serif; width: fit-content }
  [style*=monospace] { font-size: 12px; border-radius: 4px }
  .example { font-size: 13px; margin: 5px 0; padding: 3px 0 3px 10px; border-left: 3px solid #8886 }
  .fixed .example { border-color: ${PALETTE.blue} }
  .broke .example { border-color: ${PALETTE.orange} }
  .example dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: 1px 10px; margin-top: 2px }
  .id { font-size: 11px; margin-right: 2px }
  .id::before { content: "#" }
  .text { white-space: pre-wrap; unicode-bidi: plaintext }
  .score { font-size: 11px; padding: 1px 5px; border-radius: 3px; white-space: nowrap; background: #8883 }
  .right { background: ${PALETTE.blue}40 }
  .wrong { background: ${PALETTE.orange}50 }`;
