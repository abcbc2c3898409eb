// Tells of the writes that got no answer, and finds out what became of them.
/** @import { Sent } from "./writes.js" */
import { explain } from "./failure.js";
import { changed, useChanges } from "./live.js";
import { html, time } from "./ui.js";
import { useState } from "./vendor-hooks.js";
import { findOut, forget, isUnderWay, maySendAgain, NoAnswer, unanswered } from "./writes.js";

/** @param {{inForm?: boolean}} props a form also tells of writes that are still under way, since it could repeat one */
export function Unanswered({ inForm }) {
  const [outcomes, setOutcomes] = useState(/** @type {Record<string, {sent: Sent, text: string}>} */ ({}));
  const [asking, setAsking] = useState("");
  useChanges();

  /** @param {Sent} sent */
  async function ask(sent) {
    setAsking(sent.key);
    const text = await findOut(sent).catch((error) =>
      error instanceof NoAnswer ? "There is still no answer." : `It did not go through. ${explain(error).join(" ")}`);
    setOutcomes((known) => ({ ...known, [sent.key]: { sent, text } }));
    setAsking("");
    changed();
  }

  /** @param {Sent} sent */
  function dismiss(sent) {
    forget(sent);
    setOutcomes(({ [sent.key]: _, ...others }) => others);
    changed();
  }

  const open = unanswered().filter((sent) => inForm || sent.key === asking || !isUnderWay(sent));
  const settled = Object.values(outcomes).filter(({ sent }) => !open.some(({ key }) => key === sent.key));
  return html`
    ${open.map((sent) => html`
      <div class="notice warn stack tight" role="alert" key=${sent.key}>
        <p><strong>${sent.what}</strong> was sent on ${time(sent.at)} and got no answer. It may have gone through. ${outcomes[sent.key]?.text}</p>
        <div class="row">
          ${maySendAgain(sent) && html`
            <button type="button" class="small primary" aria-disabled=${asking === sent.key} onClick=${() => asking || ask(sent)}>Find out</button>
            <small>If it never arrived, this makes it now. It cannot happen twice.</small>`}
          <button type="button" class="small" onClick=${() => dismiss(sent)}>I have checked it myself</button>
        </div>
      </div>`)}
    ${settled.map(({ sent, text }) => html`
      <div class="notice info row spread" role="alert" key="${sent.key} settled">
        <p><strong>${sent.what}.</strong> ${text}</p>
        <button type="button" class="small" onClick=${() => dismiss(sent)}>Dismiss</button>
      </div>`)}`;
}
