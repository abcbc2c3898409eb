// Sends writes, and remembers each until it is answered. A write with no answer may have been made, so it keeps its
// idempotency key: whatever is sent to the same address next cannot take effect beside it.
/** @import { Options } from "./orderd.js" */
import { announce } from "./announce.js";
import { newKey, Problem } from "./orderd.js";
import { api, me } from "./session.js";

/**
 * @typedef {{method: string, path: string, query?: Options["query"], body?: unknown, version?: number}} Request
 * @typedef {Request & {what: string, key: string, at: string}} Sent `what` names it for a person
 * @typedef {ReturnType<typeof writer>} Write
 */

/** Longer than the server waits for a lock or a repeat, so only a server that hangs runs into it. */
const ANSWER_TIMEOUT_MS = 30_000;
/** The server remembers a key for 24 hours. After that, sending a write again could make it twice. */
const KEY_LIFE_MS = 23 * 60 * 60 * 1000;

/** The outcome of a write is not known. */
export class NoAnswer extends Error {
  message = "No answer came, so this may have gone through. Send it again to find out: it cannot happen twice.";
}

/** The keys of the writes that this page is still waiting for. @type {Set<string>} */
const underWay = new Set();

const storageName = () => `orderd.unanswered.${me.actor}`;

/** Every write of this tab that has no answer yet. They outlive a reload. @returns {Sent[]} */
export const unanswered = () => JSON.parse(sessionStorage.getItem(storageName()) ?? "[]");

/** @param {Sent} sent */
export const isUnderWay = (sent) => underWay.has(sent.key);

/** @param {Sent} sent */
export const maySendAgain = (sent) => Date.now() - Date.parse(sent.at) < KEY_LIFE_MS;

/** @param {Sent} sent */
export function forget(sent) {
  sessionStorage.setItem(storageName(), JSON.stringify(unanswered().filter(({ key }) => key !== sent.key)));
}

/** @param {Sent} sent */
function remember(sent) {
  forget(sent);
  sessionStorage.setItem(storageName(), JSON.stringify([...unanswered(), sent]));
}

/**
 * What a form writes with. Each method gives the response's JSON.
 * @param {string} what @param {number} [version] sent as If-Match
 */
export function writer(what, version) {
  /** @param {Request} request */
  async function start(request) {
    const earlier = unanswered().find(({ method, path }) => method === request.method && path === request.path);
    try {
      const answer = await send({ ...request, version, what, key: earlier?.key ?? newKey(), at: new Date().toJSON() });
      if (earlier && answer.replayed) announce(`${earlier.what}: your earlier try had gone through, so it was not made a second time.`);
      else if (earlier) tellIfReplaced(earlier, request, maySendAgain(earlier));
      return answer;
    } catch (error) {
      if (earlier && error instanceof NoAnswer) tellIfReplaced(earlier, request, false);
      if (earlier && isKeyUsed(error)) {
        throw new Error(`Your earlier try (${earlier.what}) went through after all, so this one was not made. Check the result before you send it again.`);
      }
      // The earlier write may still be on its way, and this refusal says nothing about it.
      if (earlier && !(error instanceof NoAnswer)) remember(earlier);
      throw error;
    }
  }

  return {
    /** @param {string} path @param {unknown} [body] */
    post: async (path, body) => (await start({ method: "POST", path, body })).body,
    /** @param {string} path @param {unknown} body */
    patch: async (path, body) => (await start({ method: "PATCH", path, body })).body,
    /** @param {string} path @param {Options["query"]} [query] */
    delete: async (path, query) => (await start({ method: "DELETE", path, query })).body,
    /** A POST that must make something new. @param {string} path @param {unknown} body @param {string} ifKnown the error when the server has it already */
    async create(path, body, ifKnown) {
      const answer = await start({ method: "POST", path, body });
      if (answer.status !== 201) throw new Error(ifKnown);
      return answer.body;
    },
  };
}

/**
 * A write that takes over the key of another ends that one's notice, though it may be about something else, such as another SKU.
 * @param {Sent} earlier @param {Request} request @param {boolean} neverMade whether that is known
 */
function tellIfReplaced(earlier, request, neverMade) {
  if (JSON.stringify([earlier.query, earlier.body]) === JSON.stringify([request.query, request.body])) return;
  announce(neverMade
    ? `${earlier.what}: this earlier try was never made. Enter it again if you still want it.`
    : `${earlier.what}: this earlier try got no answer and will not be sent again. Check whether it went through.`);
}

/** Sends an unanswered write again, and says what became of it. A refusal means that it was never made. @param {Sent} sent */
export async function findOut(sent) {
  try {
    const { replayed } = await send(sent);
    return replayed ? "It had gone through. Do not enter it again." : "It had not arrived, and has been made now.";
  } catch (error) {
    if (isKeyUsed(error)) return "An earlier try of it had gone through. Check the result before you enter it again.";
    throw error;
  }
}

/** @param {Sent} sent @returns {Promise<{status: number, replayed: boolean, body: any}>} */
async function send(sent) {
  const { method, path, query, body, version, key } = sent;
  const headers = { "Idempotency-Key": key, ...(version && { "If-Match": `"${version}"` }) };
  remember(sent); // first, because the page may be gone before the answer comes
  underWay.add(key);
  try {
    const response = await api.request(method, path, { query, body, headers, signal: AbortSignal.timeout(ANSWER_TIMEOUT_MS) });
    const answered = response.status === 204 ? null : await response.json();
    forget(sent);
    return { status: response.status, replayed: response.headers.has("Idempotent-Replayed"), body: answered };
  } catch (error) {
    if (!isRefusal(error)) throw new NoAnswer();
    forget(sent);
    throw error;
  } finally {
    underWay.delete(key);
  }
}

/** 401 and 429 come before the server looks at the key, so they may hide an earlier try that was made. @param {unknown} error */
const isRefusal = (error) => error instanceof Problem && error.code !== "" && error.status < 500 && ![401, 429].includes(error.status);

/** @param {unknown} error */
const isKeyUsed = (error) => error instanceof Problem && error.code === "idempotency-key-reused";
