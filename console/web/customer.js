// One customer.
import { Heading, html } from "./ui.js";

export const CustomerPage = () => html`<${Heading} title="Customer" />`;
