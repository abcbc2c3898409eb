// The orders that need attention.
import { Heading, html } from "./ui.js";

export const InboxPage = () => html`<${Heading} title="Needs attention" />`;
