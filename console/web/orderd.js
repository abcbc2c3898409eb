// The JavaScript client for orderd: one module with no dependencies, for browsers and Node.js.
//
//   const orderd = new Client({ url: "https://orders.example.com", token });
//   const order = await orderd.post("/orders/1/apply/pay", { wallet_id: 7 });
//   for await (const event of orderd.events()) console.log(event.type, event.subject);

/**
 * @typedef {object} Options
 * @property {Record<string, string | number | boolean | null | undefined>} [query] empty values are left out
 * @property {unknown} [body] sent as JSON
 * @property {Record<string, string>} [headers]
 * @property {string} [key] the Idempotency-Key; give one to make several calls count as one
 * @property {number} [retries] how often to try again, in place of the client's setting
 * @property {AbortSignal} [signal]
 */

/**
 * A customer's token sees only the first five members.
 * @typedef {object} OrderdEvent
 * @property {number} position
 * @property {string} type
 * @property {string} subject
 * @property {number} version
 * @property {string} at
 * @property {string} [actor]
 * @property {string} [request_id]
 * @property {any} [data]
 */

/** Enough to outlast a restart or a write's lock, and few enough that a person still gets an answer. */
const RETRIES = 4;
/** A longer Retry-After is thrown instead of waited for: the caller should tell its user. */
const MAX_WAIT_MS = 30_000;
/** The first pause when the server names none; it doubles with each failure. */
const BACKOFF_MS = 250;
/** Several missed heartbeats: the stream's connection has died without saying so. */
const SILENCE_MS = 60_000;
/** The writes that honour an Idempotency-Key. */
const KEYED = /^\/(orders|articles|wallets|transfers|payments|stock|erasures)(\/|$)/;

/** An error answer. `code` says which; `body` holds its further members, such as `current` or `blockers`. */
export class Problem extends Error {
  /** @param {Response} response @param {Record<string, any>} body */
  constructor(response, body) {
    super(body.detail ?? `The server answered ${response.status}.`);
    this.name = "Problem";
    this.status = response.status;
    /** @type {string} like "insufficient-funds"; empty when a proxy answered in orderd's place */
    this.code = body.type?.split("/").pop() ?? "";
    this.headers = response.headers;
    this.body = body;
  }
}

/** Somebody else changed the thing first. Look at `current` before you write again. */
export class Conflict extends Problem {
  name = "Conflict";
  /** @type {any} */
  current = this.body.current;
  /** @type {string[]} */
  changedFields = this.body.changed_fields;
}

/** The transition or the erasure is not allowed now. */
export class Blocked extends Problem {
  name = "Blocked";
  /** @type {{code: string, message: string}[]} */
  blockers = this.body.blockers ?? this.body.reasons;
}

/** @type {Record<string, typeof Problem>} */
const PROBLEMS = { conflict: Conflict, "precondition-failed": Conflict, "transition-blocked": Blocked, "not-erasable": Blocked };

/** Makes an Idempotency-Key. It starts with the time, so that the server adds it at the end of its index, which is cheaper. */
export function newKey() {
  const random = Array.from(crypto.getRandomValues(new Uint8Array(12)), (byte) => byte.toString(16).padStart(2, "0"));
  return `${Date.now().toString(16).padStart(12, "0")}-${random.join("")}`;
}

export class Client {
  #url;
  #token;
  #retries;

  /** @param {{url?: string, token: string, retries?: number}} settings `url` defaults to the server that this file came from */
  constructor({ url = new URL("..", import.meta.url).href, token, retries = RETRIES }) {
    this.#url = url.replace(/\/$/, "");
    this.#token = token;
    this.#retries = retries;
  }

  /** @param {string} path @param {Options["query"]} [query] @param {Options} [options] */
  get(path, query, options) {
    return this.#send("GET", path, { ...options, query }, readJSON);
  }

  /** @param {string} path @param {unknown} [body] @param {Options} [options] */
  post(path, body, options) {
    return this.#send("POST", path, { ...options, body }, readJSON);
  }

  /** @param {string} path @param {unknown} body @param {Options} [options] */
  patch(path, body, options) {
    return this.#send("PATCH", path, { ...options, body }, readJSON);
  }

  /** @param {string} path @param {Options["query"]} [query] @param {Options} [options] */
  delete(path, query, options) {
    return this.#send("DELETE", path, { ...options, query }, readJSON);
  }

  /**
   * Gives the Response itself, for its headers or for a body that is not JSON.
   * @param {string} method @param {string} path @param {Options} [options]
   */
  request(method, path, options = {}) {
    return this.#send(method.toUpperCase(), path, options, async (response) => response);
  }

  /**
   * Yields every row of a list, fetching pages as they are needed.
   * @param {string} path @param {Options["query"]} [query] @param {Options} [options]
   * @returns {AsyncGenerator<any>}
   */
  async *list(path, query, options) {
    let cursor = null;
    do {
      const page = await this.get(path, { ...query, cursor }, options);
      yield* page.data;
      cursor = page.next_cursor;
    } while (cursor);
  }

  /**
   * Yields each event once, in order, and resumes where it was when the connection breaks. It ends when `signal` aborts,
   * and throws when trying again cannot help, as with an expired token.
   * @param {{after?: number, signal?: AbortSignal, onConnection?: (open: boolean) => void}} [options]
   * @returns {AsyncGenerator<OrderdEvent>}
   */
  async *events({ after, signal, onConnection } = {}) {
    for (let failures = 0; !signal?.aborted; failures++) {
      const connection = new AbortController();
      let failure;
      try {
        // EventSource cannot send a credential, so the stream is read with fetch.
        const signals = AbortSignal.any(signal ? [signal, connection.signal] : [connection.signal]);
        const response = await this.request("GET", "/events/stream", { query: { after }, signal: signals, retries: 0 });
        failures = 0;
        onConnection?.(true);
        for await (const { id, data } of messages(response, () => connection.abort())) {
          if (id) after = Number(id);
          if (data) yield JSON.parse(data);
        }
      } catch (error) {
        if (error instanceof Problem && !mayRetry(error, true)) throw error;
        failure = error;
      } finally {
        connection.abort();
      }
      onConnection?.(false);
      await sleep(retryAfter(failure) ?? backoff(failures), signal);
    }
  }

  /**
   * @template T
   * @param {string} method @param {string} path @param {Options} options
   * @param {(response: Response) => Promise<T>} read runs inside the retry, since a connection can break in mid-answer
   * @returns {Promise<T>}
   */
  async #send(method, path, { query = {}, body, headers: extra, key, retries = this.#retries, signal }, read) {
    const url = new URL(this.#url + path);
    for (const [name, value] of Object.entries(query)) {
      if ((value ?? "") !== "") url.searchParams.set(name, String(value));
    }
    const headers = new Headers(extra);
    headers.set("Authorization", `Bearer ${this.#token}`);
    if (body !== undefined) headers.set("Content-Type", "application/json");
    const keyed = method !== "GET" && KEYED.test(path);
    if (keyed && !headers.has("Idempotency-Key")) headers.set("Idempotency-Key", key ?? newKey());
    // An order's ETag is its version, but its transitions depend on who asks, so no answer may come from the browser's cache.
    const request = new Request(url, { method, headers, body: JSON.stringify(body), cache: "no-store" });

    for (let failures = 0; ; failures++) {
      try {
        const response = await fetch(request.clone(), { signal });
        if (response.ok) return await read(response);
        const problem = (await response.json().catch(() => null)) ?? {};
        throw new (PROBLEMS[problem.type?.split("/").pop()] ?? Problem)(response, problem);
      } catch (error) {
        const wait = retryAfter(error) ?? backoff(failures);
        if (failures >= retries || wait > MAX_WAIT_MS || !mayRetry(error, keyed || method === "GET")) throw error;
        await sleep(wait, signal);
        signal?.throwIfAborted();
      }
    }
  }
}

/**
 * `locked` and 429 changed nothing. After an outage or a broken connection the outcome is unknown, so only a request
 * that cannot take effect twice is sent again. A conflict never is: a person must look at it.
 * @param {unknown} error @param {boolean} repeatable
 */
function mayRetry(error, repeatable) {
  if (!(error instanceof Problem)) return repeatable && error instanceof TypeError;
  return error.code === "locked" || error.status === 429 || (repeatable && [502, 503, 504].includes(error.status));
}

/** @param {unknown} error */
function retryAfter(error) {
  const seconds = error instanceof Problem ? Number(error.headers.get("Retry-After")) : 0;
  return seconds > 0 ? seconds * 1000 : undefined;
}

/** Jittered, so that the pages of a restarted server do not all return at once. @param {number} failures */
function backoff(failures) {
  return Math.min(BACKOFF_MS * 2 ** failures, MAX_WAIT_MS) * (0.5 + Math.random() / 2);
}

/** Ends early when `signal` aborts. @param {number} ms @param {AbortSignal} [signal] @returns {Promise<void>} */
function sleep(ms, signal) {
  return new Promise((resolve) => {
    const timer = setTimeout(wake, signal?.aborted ? 0 : ms);
    signal?.addEventListener("abort", wake);
    function wake() {
      clearTimeout(timer);
      signal?.removeEventListener("abort", wake);
      resolve();
    }
  });
}

/** @param {Response} response @returns {Promise<any>} */
async function readJSON(response) {
  return response.status === 204 ? null : response.json();
}

/**
 * Splits a stream into server-sent events, as orderd writes them: lines end in LF, and the data is one line.
 * @param {Response} response @param {() => void} onSilence
 */
async function* messages(response, onSilence) {
  const reader = /** @type {ReadableStream} */ (response.body).pipeThrough(new TextDecoderStream()).getReader();
  let rest = "";
  for (;;) {
    const watchdog = setTimeout(onSilence, SILENCE_MS);
    const { done, value } = await reader.read().finally(() => clearTimeout(watchdog));
    if (done) return;
    const blocks = (rest + value).split("\n\n");
    rest = blocks.pop() ?? "";
    for (const block of blocks) {
      // Not /^data:.*$/m, which would also end a line at a U+2028 in somebody's text.
      const field = (/** @type {string} */ name) => block.split("\n").find((line) => line.startsWith(name))?.slice(name.length);
      yield { id: field("id:"), data: field("data:") };
    }
  }
}
