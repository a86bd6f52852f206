// One spoken request. The microphone is open for that and no longer.

import { openDevice } from "./permission.js";
import { setSession } from "./speaker.js";

const PIECE_S = 0.15;
const MAX_RATE_HZ = 48000;

/** @typedef {(piece: {index: number, rate_hz: number, last: boolean, cut: boolean}, samples: number[]) => void} Sink */

export class Recording {
  open = true;
  /** @type {MediaStream | null} */
  #stream = null;
  /** @type {AudioContext | null} */
  #context = null;
  /** @type {number[]} */
  #samples = [];
  #index = 0;
  #rate_hz = 16000;
  #sink;

  /** @param {Sink} sink */
  constructor(sink) {
    this.#sink = sink;
  }

  /** Settles once it is listening, or has been closed. @param {() => void} mayBeAsking */
  async start(mayBeAsking) {
    setSession(true);
    const context = (this.#context = new AudioContext()); // first, while the press still counts as the user's
    const loading = context.audioWorklet.addModule("tap.js");
    loading.catch(() => {}); // it is awaited below, unless the microphone is refused
    // A call's filters clip the first word, and Whisper needs none of them.
    const audio = { echoCancellation: false, noiseSuppression: false };
    const stream = (this.#stream = await openDevice("microphone", { audio }, mayBeAsking));
    if (this.open) await loading;
    if (!this.open) return this.close();
    const step = Math.ceil(context.sampleRate / MAX_RATE_HZ);
    const tap = new AudioWorkletNode(context, "tap", { channelCount: 1, channelCountMode: "explicit" });
    this.#rate_hz = Math.round(context.sampleRate / step);
    tap.port.onmessage = (/** @type {MessageEvent<Float32Array>} */ { data }) => {
      for (let at = 0; at < data.length; at += step) this.#samples.push(data[at]);
      if (this.open && this.#samples.length >= PIECE_S * this.#rate_hz) this.#flush(false, false);
    };
    context.createMediaStreamSource(stream).connect(tap).connect(context.destination);
    await context.resume();
  }

  /** @param {boolean} cut At the time limit */
  finish(cut) {
    this.close();
    this.#flush(true, cut);
  }

  close() {
    this.open = false;
    for (const track of this.#stream?.getTracks() ?? []) track.stop();
    this.#context?.close();
    this.#context = null;
    setSession(false);
  }

  /** @param {boolean} last @param {boolean} cut */
  #flush(last, cut) {
    this.#sink({ index: this.#index++, rate_hz: this.#rate_hz, last, cut }, this.#samples.splice(0));
  }
}
