// The days' money, and what waits.
import { Heading, html } from "./ui.js";

export const OverviewPage = () => html`<${Heading} title="Overview" />`;
