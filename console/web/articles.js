// The list of articles.
/** @import { Article } from "./api" */
/** @import { Column } from "./table.js" */
import { may } from "./session.js";
import { List } from "./table.js";
import { Empty, Heading, html, time } from "./ui.js";

/** @type {Column<Article>[]} */
const COLUMNS = [
  ["Title", (article) => html`<a class="row-link" href="#/articles/${article.id}">${article.title}</a>`],
  ["Owner", (article) => article.owner],
  ["Changed", (article) => time(article.updated_at)],
  ["Version", (article) => article.version, "number"],
];

export function ArticlesPage() {
  return html`
    <${Heading} title="Articles">${may("writeArticles") && html`<a class="button primary" href="#/articles/new">New article</a>`}<//>
    <${List} path="/articles" columns=${COLUMNS} watch=${{ subjects: /^article:/ }}
      empty=${html`<${Empty} title="No articles yet" hint="Several people can work on one, and none overwrites another." />`} />`;
}
