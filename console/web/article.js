// The article editor. What is typed is a draft, which only saving or its author's word removes.
/** @import { Article } from "./api" */
/** @import { Submit } from "./forms.js" */
import { ask, Field, Form } from "./forms.js";
import { useListener, useLive } from "./live.js";
import { Conflict, Problem } from "./orderd.js";
import { api, may, me } from "./session.js";
import { loadHistory, Timeline } from "./timeline.js";
import { badge, Card, Failure, Heading, html, Pending } from "./ui.js";
import { useRef, useState } from "./vendor-hooks.js";

/** @typedef {{title: string, body: string, version: number}} Draft `version` is the one that the typing began from */

const BACK = ["Articles", "#/articles"];
const BLANK = { title: "", body: "", version: 0 };

/** @param {{id: string}} props */
export function ArticlePage({ id }) {
  const { data, error } = useLive(async (options) => {
    if (id === "new") return {};
    const [article, history] = await Promise.all([api.get(`/articles/${id}`, {}, options), loadHistory(`/articles/${id}`, options)]);
    return { article: /** @type {Article} */ (article), history };
  }, [id], { subjects: new RegExp(`^article:${id}$`) });

  const gone = error instanceof Problem && error.status === 404;
  if (!data && !(gone && sessionStorage.getItem(draftName(id)))) {
    return html`<${Heading} title="Article" back=${BACK} /><${Pending} error=${error} />`;
  }
  const { article, history } = data ?? {};
  const writable = may("writeArticles") && (!article || may("write") || article.owner === me.actor);
  return html`
    <${Heading} title=${article?.title ?? "New article"} back=${BACK} about=${article && `Version ${article.version} · Owned by ${article.owner}`}>
      ${article && writable && !gone && html`<button class="bad" onClick=${() => confirmDeletion(article)}>Delete</button>`}
    <//>
    ${gone ? html`<p class="notice warn" role="alert">This article has been deleted.</p>` : html`<${Failure} error=${error} />`}
    ${writable ? html`<${Editor} id=${id} loaded=${article} exists=${article && !gone} />` : html`<p class="card text">${article?.body}</p>`}
    ${history && html`<${Timeline} history=${history} />`}`;
}

/** @param {{id: string, loaded?: Article, exists: boolean}} props */
function Editor({ id, loaded, exists }) {
  const [draft, setDraft, latestDraft] = useDraft(id);
  // The answer to a save comes before the reload that the save causes.
  const [answered, setAnswered] = useState(BLANK);
  const [refused, setRefused] = useState(false);
  const saved = loaded && loaded.version >= answered.version ? loaded : answered;
  const text = draft ?? { title: saved.title, body: saved.body, version: saved.version };
  const behind = exists && text.version < saved.version;
  const comparing = behind && refused;

  /** @type {Submit} */
  async function save(_, options) {
    const { title, body } = text;
    try {
      // Once both versions have been on screen, saving means to replace the one that was shown.
      const version = comparing ? saved.version : text.version;
      /** @type {Article} */
      const article = await (exists ? api.patch(`/articles/${id}`, { title, body, version }, options) : api.post("/articles", { title, body }, options));
      const typedMeanwhile = latestDraft.current !== draft && latestDraft.current;
      setDraft(null);
      if (typedMeanwhile) setDraft({ ...typedMeanwhile, version: article.version }, article.id);
      setAnswered(article);
      setRefused(false);
      location.hash = `#/articles/${article.id}`;
    } catch (error) {
      if (!(error instanceof Conflict)) throw error;
      setAnswered(error.current);
      setRefused(true);
    }
  }

  const type = (/** @type {{target: HTMLInputElement}} */ { target }) => setDraft({ ...text, [target.name]: target.value });
  const discard = () => ask({
    title: "Discard your changes?",
    confirm: "Discard changes",
    kind: "primary bad",
    body: html`<p>What you typed since the last save will be lost.</p>`,
    submit: async () => {
      setDraft(null);
      setRefused(false);
    },
  });

  const state = draft ? badge("Not saved", "warn") : exists && badge("Saved", "good");
  return html`
    ${behind && html`
      <p class="notice warn" role="alert">
        <strong>Somebody saved version ${saved.version} while you were writing.</strong>
        ${comparing ? " Yours is not saved yet. Copy across what you want of theirs, then save." : " Save to see both side by side."}
      </p>`}
    <div class="columns">
      <${Card} title=${comparing ? "Your version" : "Text"} action=${state}>
        <${Form} submit=${save} confirm=${comparing ? `Save over version ${saved.version}` : exists ? "Save" : "Create article"}
          beside=${draft && html`<button type="button" onClick=${discard}>Discard mine</button>`}>
          <${Field} label="Title" name="title" required value=${text.title} onInput=${type} />
          <${Field} label="Body"><textarea name="body" rows="12" value=${text.body} onInput=${type} /><//>
        <//>
      <//>
      ${comparing && html`<${Theirs} theirs=${saved} mine=${text} />`}
    </div>`;
}

/** The saved version, with the lines that the draft lacks marked. @param {{theirs: Draft, mine: Draft}} props */
function Theirs({ theirs, mine }) {
  const marked = (/** @type {"title" | "body"} */ member) => {
    const kept = new Set(mine[member].split("\n"));
    return theirs[member].split(/\r?\n/).map((line) => [kept.has(line) ? line : html`<mark>${line}</mark>`, "\n"]);
  };
  return html`
    <${Card} title="Their version" action=${badge(`Version ${theirs.version}`)}>
      <div class="field"><span>Title</span><p class="text theirs">${marked("title")}</p></div>
      <div class="field"><span>Body</span><p class="text theirs">${marked("body")}</p></div>
    <//>`;
}

/** @param {string | number} id */
const draftName = (id) => `orderd.draft.${me.actor}.${id}`;

/** A draft outlives a reload, a visit to another page and an expired session. @param {string} id */
function useDraft(id) {
  const [draft, setDraft] = useState(() => /** @type {Draft | null} */ (JSON.parse(sessionStorage.getItem(draftName(id)) ?? "null")));
  const latest = useRef(draft);
  // It does not outlive the tab, so the browser asks before closing that.
  useListener(window, "beforeunload", (event) => draft && event.preventDefault());

  /** @param {Draft | null} next @param {string | number} [of] the article, which a new one only has once it is saved */
  function keep(next, of = id) {
    setDraft((latest.current = next));
    if (next) sessionStorage.setItem(draftName(of), JSON.stringify(next));
    else sessionStorage.removeItem(draftName(of));
  }
  return /** @type {const} */ ([draft, keep, latest]);
}

/** @param {Article} article */
function confirmDeletion({ id, title, version }) {
  ask({
    title: "Delete this article?",
    confirm: "Delete article",
    kind: "primary bad",
    body: html`<p>“${title}” will be removed. Its history stays.</p>`,
    submit: async (_, options) => {
      await api.delete(`/articles/${id}`, { version }, options);
      location.hash = "#/articles";
      await new Promise((resolve) => addEventListener("hashchange", resolve, { once: true })); // or the page would reload what is gone
    },
  });
}
