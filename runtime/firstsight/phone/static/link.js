// The connection to the companion, which comes back by itself.

import { bytesOf, chunk } from "./wire.js";

const SILENT_MS = 7000; // three of the companion's heartbeats
const RETRY_MS = 500;

/**
 * @typedef {"no_companion" | "unpaired" | "bad_link" | "replaced"} Trouble
 * @typedef {object} Listener
 * @property {(screenReader: boolean) => void} connected
 * @property {(message: import("./wire.js").Down) => void} received
 * @property {(trouble: Trouble) => void} lost Called again at each attempt that fails
 * @property {() => void} notSent
 */

export class Link {
  /** @type {Trouble | null} */
  trouble = "no_companion";
  #secret = "";
  /** A choice that the companion has not got yet. @type {boolean | undefined} */
  #screenReader;
  #running = false;
  #line = new AbortController();
  #uploads = new AbortController();
  #queue = Promise.resolve();
  #listener;

  /** @param {Listener} listener */
  constructor(listener) {
    this.#listener = listener;
  }

  /** Keeps trying, until only the user can help. @param {string} secret Of a pairing link, if one was opened */
  async connect(secret = "") {
    this.#secret ||= secret;
    if (this.#running) return secret && this.#line.abort();
    this.#running = true;
    do {
      const trouble = (this.trouble = await this.#listen().catch(() => /** @type {const} */ ("no_companion")));
      this.dropUnsent();
      this.#listener.lost(trouble);
      if (trouble === "no_companion") await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    } while (this.trouble === "no_companion" || this.#secret);
    this.#running = false;
  }

  /**
   * In order, each after the one before has arrived.
   * @param {string} channel @param {import("./wire.js").Bytes} body @param {boolean} [lasting] A newer request does not drop it
   */
  send(channel, body, lasting = false) {
    const { signal } = lasting ? this.#line : this.#uploads;
    this.#queue = this.#queue.then(async () => {
      const response = await post(`up/${channel}`, { body, signal }).catch(() => null);
      if (!response?.ok && !signal.aborted) this.#listener.notSent();
    });
  }

  /** Ahead of any picture that is on its way. @param {import("./wire.js").Bytes} body */
  beat(body) {
    post("up/status", { body, signal: this.#line.signal }).catch(() => null); // the silence that follows tells
  }

  dropUnsent() {
    this.#uploads.abort();
    this.#uploads = new AbortController();
  }

  /** Now, or else when the companion is back. @param {boolean} screenReader */
  keepSpeaker(screenReader) {
    this.#screenReader = screenReader;
    this.#queue = this.#queue.then(async () => {
      const response = await post(`speaker/${screenReader ? "reader" : "piper"}`, { signal: this.#line.signal }).catch(() => null);
      if (response?.ok && this.#screenReader === screenReader) this.#screenReader = undefined;
    });
  }

  /** @returns {Promise<Trouble>} Why it ended */
  async #listen() {
    const line = (this.#line = new AbortController()), { signal } = line;
    let silence = setTimeout(() => line.abort(), SILENT_MS);
    try {
      // A used link does no harm on the phone that used it, which still has its cookie.
      const refused = this.#secret && !(await post("pair", { body: this.#secret, signal })).ok;
      this.#secret = "";
      const response = await post("down", { signal });
      if (response.status === 401) return refused ? "bad_link" : "unpaired";
      for await (const [channel, payload] of events(response)) {
        clearTimeout(silence);
        silence = setTimeout(() => line.abort(), SILENT_MS);
        const text = channel === "audio" ? "" : new TextDecoder().decode(payload);
        if (channel === "bye") return /** @type {Trouble} */ (text);
        const language = channel === "hello" ? JSON.parse(text).language : channel === "language" ? text : document.documentElement.lang;
        if (language !== document.documentElement.lang) {
          location.replace(`?language=${language}`);
          await new Promise(() => {}); // this page has nothing more to say
        }
        if (channel === "hello") {
          this.trouble = null;
          this.#listener.connected(this.#screenReader ?? JSON.parse(text).screen_reader);
          if (this.#screenReader !== undefined) this.keepSpeaker(this.#screenReader);
        } else if (channel !== "language") this.#listener.received(channel === "audio" ? chunk(payload) : JSON.parse(text));
      }
      return "no_companion";
    } finally {
      clearTimeout(silence);
      line.abort();
    }
  }
}

/** @param {string} path @param {RequestInit} [options] */
const post = (path, options) => fetch(path, { method: "POST", ...options });

/** @param {Response} response @returns {AsyncGenerator<[string, import("./wire.js").Bytes]>} */
async function* events(response) {
  if (!response.ok || !response.body) return;
  const reader = response.body.getReader(), decoder = new TextDecoder();
  let rest = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    const whole = (rest + decoder.decode(part.value)).split("\n\n");
    rest = whole.pop() ?? "";
    for (const [, channel, payload] of whole.map((event) => event.split(" "))) if (channel) yield [channel, bytesOf(payload)];
  }
}
