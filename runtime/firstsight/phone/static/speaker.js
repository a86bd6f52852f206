// Plays PCM with no gaps, and the wearable's tones.

const LEAD_S = 0.006; // a start that is already past would overlap the chunk after it
const CHECK_MS = 250, STUCK_MS = 2000; // for the sound's clock, which stands still while a phone has it off
const GLIDE_S = 0.008, HUM_LASTS_S = 1;
/** Each note is a pitch in Hz and a length in ms. */
const TONES = {
  ready: [[784, 70], [0, 40], [1047, 70]],
  capture: [[1575, 30]],
  listening: [[659, 40], [988, 50]],
  closed: [[988, 40], [659, 50]],
  fault: [[330, 200], [0, 80], [262, 300]],
};

/** On an iPhone, any other type obeys the silent switch, and "playback" allows no microphone. @param {boolean} recording */
export function setSession(recording) {
  const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
  if (audioSession) audioSession.type = recording ? "play-and-record" : "playback";
}

export class Speaker {
  // At the voice's own rate, since chunks that are resampled one by one click at the joins.
  #context = new AudioContext({ sampleRate: 22050 });
  #freeAt = 0; // in samples
  /** @type {Set<AudioBufferSourceNode>} */
  #sources = new Set();
  /** @type {{note: OscillatorNode, level: GainNode} | null} */
  #hum = null;
  #checking = 0;
  #spoilt = false;
  /** Called when what was to be played has not been, and is dropped. */
  onsilenced = () => {};

  constructor() {
    setSession(false);
  }

  /** A browser keeps a page silent until it is touched, or has the camera. */
  get allowed() {
    return this.#context.state === "running" && !this.#spoilt;
  }

  /** Settles when sound is allowed, or soon if it is not. */
  wake() {
    if (this.#spoilt) this.#renew(this.#context.sampleRate);
    return Promise.race([this.#context.resume().catch(() => {}), new Promise((resolve) => setTimeout(resolve, 500))]);
  }

  /** After whatever is playing. @param {import("./wire.js").Chunk} chunk */
  play({ samples, rate_hz }) {
    if (!samples.length) return;
    if (rate_hz !== this.#context.sampleRate || this.#spoilt) this.#renew(rate_hz);
    this.#check();
    const context = this.#context, buffer = context.createBuffer(1, samples.length, rate_hz);
    buffer.copyToChannel(samples, 0);
    const source = new AudioBufferSourceNode(context, { buffer });
    source.connect(context.destination);
    source.onended = () => this.#sources.delete(source);
    this.#sources.add(source);
    const soonest = Math.ceil((context.currentTime + LEAD_S) * rate_hz);
    const start = Math.max(this.#freeAt, soonest);
    source.start(start / rate_hz);
    this.#freeAt = start + samples.length;
  }

  hush() {
    for (const source of this.#sources) source.stop();
    this.#sources.clear();
    this.#freeAt = 0;
    this.#hum?.note.stop();
    this.#hum = null;
  }

  /** Light mode's tone, which gives way to speech. It dies unless it is renewed, so that it is never of the past. @param {number} pitch_hz @param {number} volume */
  hum(pitch_hz, volume) {
    this.#check();
    const context = this.#context, now_s = context.currentTime;
    if (!this.#hum) {
      this.#hum = { note: new OscillatorNode(context, { frequency: pitch_hz }), level: new GainNode(context, { gain: 0 }) };
      this.#hum.note.connect(this.#hum.level).connect(context.destination);
      this.#hum.note.start();
    }
    const { note, level } = this.#hum;
    note.frequency.setTargetAtTime(pitch_hz, now_s, GLIDE_S);
    level.gain.cancelScheduledValues(now_s);
    level.gain.setTargetAtTime(this.#sources.size ? 0 : (25 * volume) / 32768, now_s, GLIDE_S);
    level.gain.setTargetAtTime(0, now_s + HUM_LASTS_S, GLIDE_S);
  }

  /** At once, and over any speech, so that it delays none. @param {keyof TONES} name */
  tone(name) {
    if (!this.allowed) return; // it would sound later, out of its place
    const context = this.#context, note = new OscillatorNode(context);
    let at_s = context.currentTime;
    note.connect(new GainNode(context, { gain: 0.15 })).connect(context.destination);
    note.start(at_s);
    for (const [pitch_hz, length_ms] of TONES[name]) {
      note.frequency.setValueAtTime(pitch_hz, at_s);
      at_s += length_ms / 1000;
    }
    note.stop(at_s);
  }

  /** @param {number} sampleRate */
  #renew(sampleRate) {
    this.hush();
    this.#context.close();
    [this.#context, this.#spoilt] = [new AudioContext({ sampleRate }), false];
  }

  /** By the clock and not the state, since after a call an iPhone may say "running" and play nothing until it is renewed. */
  #check() {
    if (this.#checking) return;
    const read = () => ({ context: this.#context, wallMs: performance.now(), soundMs: 1000 * this.#context.currentTime });
    let since = read();
    if (!this.allowed) this.wake();
    this.#checking = setInterval(() => {
      const now = read(), passedMs = now.wallMs - since.wallMs, busy = this.#sources.size || this.#hum;
      if (now.context !== since.context || now.soundMs - since.soundMs > passedMs / 4) since = now;
      else if (busy && passedMs > STUCK_MS) {
        this.hush();
        this.#spoilt = true;
        this.onsilenced();
      }
      if (this.#sources.size || this.#hum) return;
      clearInterval(this.#checking);
      this.#checking = 0;
    }, CHECK_MS);
  }
}
