// Stock by SKU.
import { Heading, html } from "./ui.js";

export const StockPage = () => html`<${Heading} title="Stock" />`;
