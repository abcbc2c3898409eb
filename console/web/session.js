// Who is signed in, and what that role may do.
/** @import { Me, Workflow } from "./api" */
import { Client } from "./orderd.js";

// sessionStorage ends with the tab, so a key does not linger on a shared computer.
const STORED_TOKEN = "orderd.token";

const STAFF = ["admin", "backend", "support", "reader"];

// The server enforces these. They are here so that nobody is shown a button that can only be refused.
const ROLES_THAT_MAY = {
  read: STAFF,
  readOrders: [...STAFF, "warehouse", "customer"],
  readWallets: [...STAFF, "customer"],
  readArticles: [...STAFF, "editor"],
  seeAllOrders: [...STAFF, "warehouse"],
  write: ["admin", "backend"],
  writeArticles: ["admin", "backend", "editor"],
  editDetails: ["admin", "backend", "support"],
  payFromWallet: ["admin", "backend", "customer"],
  giveMoney: ["admin", "backend", "support"],
  cancelLines: ["admin", "backend", "support"],
  takeReturns: ["admin", "backend", "support", "warehouse"],
  writeNotes: ["admin", "backend", "support", "warehouse"],
  adjustStock: ["admin", "backend", "warehouse"],
  administer: ["admin"],
};

/** @typedef {keyof typeof ROLES_THAT_MAY} Permission */

// Pages are drawn only after signIn has set these.
/** @type {Client} */
export let api;
/** @type {Me} */
export let me;
/** @type {Workflow} */
export let workflow;
/** @type {string | null} */
let tokenInUse = null;

/** @param {Permission} permission */
export const may = (permission) => ROLES_THAT_MAY[permission].includes(me.role);

/** @param {string} token */
export async function signIn(token) {
  const client = new Client({ token });
  [me, workflow] = await Promise.all([client.get("/me"), client.get("/workflow")]);
  api = client;
  tokenInUse = token;
  sessionStorage.setItem(STORED_TOKEN, token);
}

/** The token of a sign-in link, which is taken out of the address bar, or else the one that this tab used last. */
export function savedToken() {
  const linked = new URLSearchParams(location.hash.slice(1)).get("token");
  if (linked) history.replaceState(null, "", location.pathname);
  return linked ?? sessionStorage.getItem(STORED_TOKEN);
}

/** Whether another page of this tab has signed in or out since this one did. */
export const isOutdated = () => sessionStorage.getItem(STORED_TOKEN) !== tokenInUse;

export function forgetToken() {
  sessionStorage.removeItem(STORED_TOKEN);
}

/** Whether signing out would lose a draft, or the memory of a write that got no answer. */
export const hasUnsavedWork = () => Object.entries(sessionStorage).some(([name, value]) => name.startsWith("orderd.") && name !== STORED_TOKEN && value !== "[]");

/** Also forgets unsaved drafts, which an expired session keeps. */
export function signOut() {
  sessionStorage.clear();
  location.replace(location.pathname);
}
