// An article's versions, and what one changed of another.
/** @import { OrderdEvent } from "./orderd.js" */
import { html } from "./ui.js";

/** @typedef {{title: string, body: string, version: number}} Text */

/** The article as it was at a version. Each event holds only the members that it changed. @param {OrderdEvent[]} history @param {number} version @returns {Text} */
export function textAt(history, version) {
  const last = (/** @type {string} */ member) => history.findLast((event) => event.version <= version && typeof event.data?.[member] === "string")?.data[member] ?? "";
  return { title: last("title"), body: last("body"), version };
}

/** Shows `after`, with the lines that it added and deleted marked. @param {{before: Text, after: Text}} props */
export function Changes({ before, after }) {
  return html`
    <div class="field"><span>Title</span><p class="text theirs">${markedLines(before.title, after.title)}</p></div>
    <div class="field"><span>Body</span><p class="text theirs">${markedLines(before.body, after.body)}</p></div>`;
}

/** One pass over both texts. It may mark a moved line that the shortest diff would not, but it never hides a change. @param {string} before @param {string} after */
function markedLines(before, after) {
  const [old, fresh] = [before, after].map((text) => (text ? text.split(/\r?\n/) : []));
  const [lastInOld, lastInFresh] = [old, fresh].map((lines) => new Map(lines.map((line, n) => [line, n])));
  const marked = [];
  for (let o = 0, f = 0; o < old.length || f < fresh.length; ) {
    const oldComesLater = o === old.length || (lastInFresh.get(old[o]) ?? -1) >= f;
    const freshIsNew = f < fresh.length && (lastInOld.get(fresh[f]) ?? -1) < o;
    if (old[o] === fresh[f]) {
      marked.push(`${old[o]}\n`);
      o++;
      f++;
    } else if (oldComesLater && freshIsNew) {
      marked.push(html`<ins>${fresh[f++]}</ins>`);
    } else {
      marked.push(html`<del>${old[o++]}</del>`);
    }
  }
  return marked;
}
