// All that the user is told. It is always shown, and spoken by Piper or by the screen reader, never by both.

import { Speaker } from "./speaker.js";
import { chunk } from "./wire.js";

const FETCH_MS = 3000;
const LETTER_MS = 65; // of speech that is not ours
const ANNOUNCED_MS = 400; // the least that a sentence stays in the live region
const LINGER_MS = 3000; // and then the most, or the reader would come upon it twice in the page

/** @param {number} delayMs */
export const sleep = (delayMs) => new Promise((done) => setTimeout(done, delayMs));

/** @typedef {[language: string, words: string]} Run */

export class Voice {
  speaker = new Speaker();
  screenReader = false;
  #readerHasIt = false; // the sentence that is being spoken, which a change of speaker leaves alone
  #epoch = 0; // counts the hushes, so that what was waiting knows that it is no longer wanted
  #freeAtMs = 0;
  /** What the screen reader is to be given for each line. @type {Map<number | undefined, Run[]>} */
  #spoken = new Map();
  /** @type {Map<string, Promise<import("./wire.js").Chunk | null>>} */
  #clips = new Map();
  #telling = Promise.resolve();
  #announcing = Promise.resolve();
  #live;
  #notices;

  /** @param {import("./conversation.js").Conversation} conversation @param {HTMLElement} live @param {Record<string, string>} notices */
  constructor(conversation, live, notices) {
    this.conversation = conversation;
    this.#live = live;
    this.#notices = notices;
  }

  hush() {
    this.#epoch++;
    this.#freeAtMs = 0;
    this.#spoken.clear();
    this.#telling = this.#announcing = Promise.resolve();
    this.conversation.outdate();
    this.speaker.hush();
    this.#live.replaceChildren();
  }

  /** @param {import("./wire.js").Sentence} sentence */
  sentence(sentence) {
    this.conversation.add(sentence);
    this.#spoken.set(sentence.line, sentence.runs ?? [["en", sentence.spoken || sentence.text]]);
  }

  /**
   * A screen reader gets each sentence only as Piper would begin it: a page cannot take back what a reader has queued,
   * and Back and Next go by that clock.
   * @param {import("./wire.js").Cue} cue @param {boolean} spokenElsewhere By the companion's own output
   */
  async cue({ line, in_ms, audio_ms }, spokenElsewhere) {
    const epoch = this.#epoch, toReader = (this.#readerHasIt = this.screenReader), words = this.#spoken.get(line);
    this.#spoken.delete(line);
    this.#freeAtMs = performance.now() + in_ms + audio_ms;
    if (in_ms) await sleep(in_ms);
    if (epoch !== this.#epoch) return;
    this.conversation.follow(this.conversation.at(line), audio_ms);
    if (toReader && words && !spokenElsewhere) this.#announce(words);
  }

  /** @param {import("./wire.js").Chunk} chunk */
  audio(chunk) {
    if (chunk.tone || !this.#readerHasIt) this.speaker.play(chunk);
  }

  /** A screen reader is taken to speak at Piper's pace. @param {number} pitch_hz @param {number} volume */
  hum(pitch_hz, volume) {
    this.speaker.hum(pitch_hz, performance.now() < this.#freeAtMs ? 0 : volume);
  }

  /**
   * One of the page's own notices. If Piper cannot be heard, the screen reader is given it.
   * @param {string} name @param {boolean} [mustBeHeard] It is then played as well, once the phone allows sound again
   */
  tell(name, mustBeHeard = false) {
    const epoch = this.#epoch, text = this.#notices[name], shown = this.conversation.notice(text);
    const isWanted = () => epoch === this.#epoch;
    this.#telling = this.#telling.then(async () => {
      const [clip] = this.screenReader ? [] : await Promise.all([this.fetchClip(name), this.speaker.wake()]);
      if (!isWanted()) return;
      const lastsMs = clip ? (1000 * clip.samples.length) / clip.rate_hz : LETTER_MS * text.length;
      this.conversation.follow(shown, lastsMs);
      if (!clip || !this.speaker.allowed) {
        if (!this.screenReader) this.speaker.tone("fault");
        this.#announce([[document.documentElement.lang, text]]);
        while (clip && mustBeHeard && isWanted() && !this.speaker.allowed) await Promise.all([this.speaker.wake(), sleep(500)]);
      }
      if (clip && isWanted() && this.speaker.allowed) this.speaker.play(clip);
      await sleep(lastsMs);
    });
  }

  /** A notice that must not break into an answer. @param {string} name */
  aside(name) {
    this.conversation.notice(this.#notices[name]);
    if (this.screenReader) this.#announce([[document.documentElement.lang, this.#notices[name]]]);
    else this.speaker.tone(name === "not_copied" ? "fault" : "ready");
  }

  /** The region holds one sentence at a time, since VoiceOver reads all of it at each change. @param {Run[]} runs */
  #announce(runs) {
    const epoch = this.#epoch;
    this.#announcing = this.#announcing.then(async () => {
      if (epoch !== this.#epoch) return;
      const sentence = document.createElement("p"), text = runs.map(([, words]) => words).join(" ");
      if (runs.length === 1) Object.assign(sentence, { lang: runs[0][0], textContent: text });
      else for (const [lang, words] of runs) sentence.append(Object.assign(document.createElement("span"), { lang, textContent: words }), " ");
      this.#live.replaceChildren(sentence);
      setTimeout(() => sentence.remove(), LINGER_MS + LETTER_MS * text.length);
      await sleep(ANNOUNCED_MS);
    });
  }

  /** Kept in memory, for when the companion is gone. Null if it does not come soon. @param {string} name */
  fetchClip(name) {
    const clip = this.#clips.get(name) ?? fetch(`notice/${name}${location.search}`)
      .then(async (response) => (response.ok ? chunk(new Uint8Array(await response.arrayBuffer())) : Promise.reject()))
      .catch(() => (this.#clips.delete(name), null));
    this.#clips.set(name, clip);
    return Promise.race([clip, sleep(FETCH_MS).then(() => null)]);
  }
}
