// Loading data, and loading it again when the event stream says that it changed.
/** @import { Options } from "./orderd.js" */
import { api } from "./session.js";
import { useEffect, useState } from "./vendor-hooks.js";

/** The least time between two loads of one view for other people's changes, however busy the shop is. */
const RELOAD_GAP_MS = 500;

/** A server that hangs keeps its stream open, so it is asked this often, and has this long to answer. */
const PROBE_MS = 4000;

/** @type {Set<(subject?: string) => void>} */
const watchers = new Set();

/** Reloads the views that show `subject`, or all of them. @param {string} [subject] */
export function changed(subject) {
  for (const watcher of watchers) watcher(subject);
}

/**
 * Follows the event stream, and tells whether it is connected.
 * @param {(error: Error) => void} onEnd called when the server will not take this credential any more
 */
export function useStream(onEnd) {
  const [connected, setConnected] = useState(false);
  useEffect(() => {
    let stop = new AbortController();
    const onConnection = (/** @type {boolean} */ open) => {
      setConnected(open);
      if (open) changed(); // whatever happened while nobody listened
    };
    // A browser opens six connections to a host, so six hidden pages that each kept a stream would stall the seventh.
    // The stream ends in the listener itself, because a page that is left for another is frozen right after it.
    async function followWhileVisible() {
      stop.abort();
      if (document.hidden) return;
      stop = new AbortController();
      try {
        for await (const event of api.events({ signal: stop.signal, onConnection })) changed(event.subject);
      } catch (error) {
        onEnd(/** @type {Error} */ (error));
      }
    }
    document.addEventListener("visibilitychange", followWhileVisible);
    followWhileVisible();
    return () => {
      document.removeEventListener("visibilitychange", followWhileVisible);
      stop.abort();
    };
  }, []);
  return connected;
}

/** Tells whether the server answered when it was last asked. */
export function useAnswering() {
  const [answering, setAnswering] = useState(true);
  useEffect(() => {
    const probe = () => fetch("/healthz", { cache: "no-store", signal: AbortSignal.timeout(PROBE_MS) }).then(({ ok }) => ok, () => false);
    const timer = setInterval(async () => document.hidden || setAnswering(await probe()), PROBE_MS);
    return () => clearInterval(timer);
  }, []);
  return answering;
}

/** Draws a component again after each write of this page. */
export function useChanges() {
  const [, setCount] = useState(0);
  useEffect(() => {
    const watcher = (/** @type {string | undefined} */ subject) => subject || setCount((count) => count + 1);
    watchers.add(watcher);
    return () => void watchers.delete(watcher);
  }, []);
}

/** @param {EventTarget} target @param {string} type @param {(event: any) => void} listener */
export function useListener(target, type, listener) {
  useEffect(() => {
    target.addEventListener(type, listener);
    return () => target.removeEventListener(type, listener);
  });
}

/**
 * Loads now, whenever `inputs` change, and after each change that `watch` covers. Loads of one view never overlap,
 * so an old answer cannot replace a newer one, and the answer to other inputs is never given.
 * @template T
 * @param {(options: Options) => Promise<T>} load
 * @param {unknown[]} inputs
 * @param {{subjects?: RegExp, everyMs?: number}} [watch] `everyMs` is for what raises no events
 * @returns {{data?: T, error?: Error}}
 */
export function useLive(load, inputs, { subjects, everyMs } = {}) {
  const asked = JSON.stringify(inputs);
  const [state, setState] = useState(/** @type {{asked?: string, data?: T, error?: Error}} */ ({}));

  useEffect(() => {
    const stop = new AbortController();
    let stale = false;
    let loading = false;
    let hurry = Promise.withResolvers();
    /** @type {T | undefined} what stays on screen beside an error */
    let data;

    async function reload() {
      stale = true;
      if (loading) return;
      loading = true;
      while (stale && !stop.signal.aborted) {
        stale = false;
        hurry = Promise.withResolvers();
        const error = await load({ signal: stop.signal }).then((loaded) => void (data = loaded), (failure) => failure);
        if (!stop.signal.aborted) setState({ asked, data, error });
        setTimeout(hurry.resolve, RELOAD_GAP_MS);
        await hurry.promise;
      }
      loading = false;
    }

    /** @param {string} [subject] */
    function watcher(subject) {
      if (!subject) hurry.resolve(null); // the user's own write: their next dialog must not open on the version before it
      if (!subject || subjects?.test(subject)) reload();
    }
    const timer = everyMs && setInterval(() => document.hidden || reload(), everyMs);
    watchers.add(watcher);
    reload();
    return () => {
      stop.abort();
      watchers.delete(watcher);
      clearInterval(timer);
    };
  }, [asked]);

  return state.asked === asked ? state : {};
}
