// The article editor. What is typed is a draft, which only saving or its author's word removes.
/** @import { Article } from "./api" */
/** @import { Text } from "./article-changes.js" */
/** @import { Submit } from "./forms.js" */
/** @import { OrderdEvent } from "./orderd.js" */
import { Changes, textAt } from "./article-changes.js";
import { askAbout } from "./ask-about.js";
import { confirmDiscard, openDialog } from "./dialog.js";
import { Field, Form } from "./forms.js";
import { useLive } from "./live.js";
import { Conflict, Problem } from "./orderd.js";
import { api, may, me } from "./session.js";
import { loadHistory, Timeline } from "./timeline.js";
import { badge, Card, Failure, Heading, html, Pending } from "./ui.js";
import { useRef, useState } from "./vendor-hooks.js";

/**
 * Only the members that were typed in, so that saving leaves the others to whoever changed them.
 * @typedef {{title?: string, body?: string, version: number}} Draft `version` is the one that the typing began from
 */

const BACK = ["Articles", "#/articles"];
const BLANK = { title: "", body: "", version: 0 };

/** @param {{id: string}} props */
export function ArticlePage({ id }) {
  const { data, error } = useLive(async (options) => {
    if (id === "new") return { history: [] };
    /** @type {Article | undefined} */
    const article = await api.get(`/articles/${id}`, {}, options).catch((failure) => {
      if (!(failure instanceof Problem && failure.status === 404)) throw failure;
    });
    return { article, history: await loadHistory(`/articles/${id}`, options) };
  }, [id], { subjects: new RegExp(`^article:${id}$`) });

  if (!data) return html`<${Heading} title="Article" back=${BACK} /><${Pending} error=${error} />`;
  const { article, history } = data;
  const writable = may("writeArticles") && (!article || may("write") || article.owner === me.actor);
  const view = (/** @type {OrderdEvent} */ { type, version }) => type !== "article.deleted" && html`
    <button class="small" onClick=${() => showVersion(history, version, writable ? article : undefined)}>View version ${version}</button>`;
  return html`
    <${Heading} title=${article?.title ?? "New article"} back=${BACK} about=${article && `Version ${article.version} · Owned by ${article.owner}`}>
      ${article && writable && html`<button class="bad" onClick=${() => confirmDeletion(article)}>Delete</button>`}
    <//>
    <${Failure} error=${error} />
    ${!article && id !== "new" && html`<p class="notice warn" role="alert">This article has been deleted.</p>`}
    ${writable ? html`<${Editor} id=${id} article=${article} history=${history} />` : html`<p class="card text">${article?.body}</p>`}
    ${history.length > 0 && html`<${Timeline} history=${history} action=${view} />`}`;
}

/** @param {{id: string, article?: Article, history: OrderdEvent[]}} props */
function Editor({ id, article, history }) {
  const [draft, setDraft, latestDraft] = useDraft(id);
  // The answer to a save comes before the reload that the save causes.
  const [answered, setAnswered] = useState(BLANK);
  // The version that refused the last save. It stays as it is, so saving replaces nothing that was not on screen.
  const [theirs, setTheirs] = useState(/** @type {Text | null} */ (null));
  const loaded = article ?? textAt(history, history.length);
  const saved = loaded.version >= answered.version ? loaded : answered;
  const text = { title: saved.title, body: saved.body, version: saved.version, ...draft };
  const comparing = article && draft && theirs;

  /** @type {Submit} */
  async function save(_, write) {
    if (article && !draft) return;
    try {
      /** @type {Article} */
      const stored = await (article
        ? write.patch(`/articles/${id}`, { ...draft, version: comparing ? comparing.version : text.version })
        : write.post("/articles", { title: text.title, body: text.body }));
      const typedMeanwhile = latestDraft.current !== draft && latestDraft.current;
      setDraft(null);
      if (typedMeanwhile) setDraft({ ...typedMeanwhile, version: stored.version }, stored.id);
      setAnswered(stored);
      setTheirs(null);
      location.hash = `#/articles/${stored.id}`;
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      setAnswered(error.current);
      setTheirs(error.current);
    }
  }

  const type = (/** @type {{target: HTMLInputElement}} */ { target }) => setDraft({ version: text.version, ...draft, [target.name]: target.value });
  const discard = () => confirmDiscard(() => {
    setDraft(null);
    setTheirs(null);
  });

  const state = draft ? badge("Not saved", "warn") : article && badge("Saved", "good");
  const author = history.find(({ version }) => version === saved.version)?.actor ?? "Somebody";
  return html`
    ${article && text.version < saved.version && html`
      <p class="notice warn" role="alert">
        <strong>${author} saved version ${saved.version} while you were writing.</strong>
        ${comparing?.version === saved.version ? " Yours is not saved yet. Copy across what you want of theirs, then save." : " Save to see both side by side."}
      </p>`}
    <div class="columns">
      <${Card} title=${comparing ? "Your version" : "Text"} action=${state}>
        <${Form} submit=${save} confirm=${comparing ? `Save over version ${comparing.version}` : article ? "Save" : "Create article"}
          beside=${draft && html`<button type="button" onClick=${discard}>Discard mine</button>`}>
          <${Field} label="Title" name="title" required value=${text.title} onInput=${type} />
          <${Field} label="Body"><textarea name="body" rows="12" value=${text.body} onInput=${type} /><//>
          ${comparing && html`
            <label class="check" key=${comparing.version}><input type="checkbox" required />I have what I want of version ${comparing.version}</label>`}
        <//>
      <//>
      ${comparing && html`
        <${Card} title="Their changes" action=${badge(`Version ${comparing.version}`)}>
          <${Changes} before=${textAt(history, text.version)} after=${comparing} />
        <//>`}
    </div>`;
}

/** @param {string | number} id */
const draftName = (id) => `orderd.draft.${me.actor}.${id}`;

/** A draft outlives a reload, a visit to another page and an expired session. @param {string} id */
function useDraft(id) {
  const [draft, setDraft] = useState(() => /** @type {Draft | null} */ (JSON.parse(sessionStorage.getItem(draftName(id)) ?? "null")));
  const latest = useRef(draft);

  /** @param {Draft | null} next @param {string | number} [of] the article, which a new one only has once it is saved */
  function keep(next, of = id) {
    setDraft((latest.current = next));
    if (next) sessionStorage.setItem(draftName(of), JSON.stringify(next));
    else sessionStorage.removeItem(draftName(of));
  }
  return /** @type {const} */ ([draft, keep, latest]);
}

/** @param {OrderdEvent[]} history @param {number} version @param {Article} [restorable] the article, if this user may change it */
function showVersion(history, version, restorable) {
  const text = textAt(history, version);
  const title = `Version ${version}`;
  const changes = html`<${Changes} before=${version > 1 ? textAt(history, version - 1) : text} after=${text} />`;
  if (!restorable || restorable.version === version) {
    openDialog(title, ({ close }) => html`<div class="stack">${changes}<div class="row end"><button onClick=${close}>Back</button></div></div>`);
    return;
  }
  askAbout("article", restorable, {
    title,
    confirm: "Restore this version",
    body: (article) => html`${changes}<p class="muted">Restoring saves this text as version ${article.version + 1}. The history keeps the others.</p>`,
    submit: (_, write) => write.patch(`/articles/${restorable.id}`, { title: text.title, body: text.body }),
  });
}

/** @param {Article} shown */
function confirmDeletion(shown) {
  askAbout("article", shown, {
    title: "Delete this article?",
    confirm: "Delete article",
    kind: "primary bad",
    body: ({ title }) => html`<p>“${title}” will be removed. Its history stays.</p>`,
    submit: async (_, write) => {
      await write.delete(`/articles/${shown.id}`);
      location.hash = "#/articles";
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true })); // or the page would reload what is gone
    },
  });
}
