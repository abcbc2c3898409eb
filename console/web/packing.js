// What the warehouse has to pack.
import { Heading, html } from "./ui.js";

export const PackingPage = () => html`<${Heading} title="To pack" />`;

export const PackingSlipPage = () => html`<${Heading} title="Packing slip" />`;
