// The protocol's bytes. docs/protocol.md is their spec.

/**
 * @typedef {{boot: number, request: number}} Numbers
 * @typedef {Numbers & {kind: "audio", tone: boolean, rate_hz: number, samples: Float32Array<ArrayBuffer>}} Chunk
 * @typedef {Numbers & {kind: "beat", mode: string, stream: boolean, size: Size, output: string, microphone?: string,
 *   menu: string[], hub: number, era?: number}} Beat
 * @typedef {Numbers & {kind: "headline" | "detail" | "notice", text: string, spoken: string, source: string,
 *   runs?: [string, string][], line?: number, picture?: number, answer?: number, index?: number}} Sentence
 * @typedef {Numbers & {kind: "cue", line: number, in_ms: number, audio_ms: number}} Cue
 * @typedef {Numbers & ({kind: "heard", text: string} | {kind: "end"} | {kind: "next", size?: Size, metered?: boolean}
 *   | {kind: "meter", volume: number} | {kind: "closed", why: string})} Signal
 * @typedef {Chunk | Beat | Sentence | Cue | Signal} Down
 * @typedef {"QVGA" | "VGA" | "SVGA" | "UXGA"} Size
 * @typedef {Uint8Array<ArrayBuffer>} Bytes
 */

const MAGIC = [70, 83, 1]; // "FS", version 1
const AUDIO_HEADER = 16;

/** @param {object} fields */
export const json = (fields) => new TextEncoder().encode(JSON.stringify(fields));

/** @param {string} base64 */
export function bytesOf(base64) {
  const text = atob(base64), bytes = new Uint8Array(text.length);
  for (let at = 0; at < text.length; at++) bytes[at] = text.charCodeAt(at);
  return bytes;
}

/** @param {object} fields @param {Bytes} jpeg */
export function frame(fields, jpeg) {
  const header = json(fields), bytes = new Uint8Array(5 + header.length + jpeg.length);
  bytes.set([...MAGIC, header.length & 255, header.length >> 8, ...header]);
  bytes.set(jpeg, 5 + header.length);
  return bytes;
}

/** @param {Numbers} numbers @param {{index: number, rate_hz: number, last: boolean, cut: boolean}} piece @param {number[]} samples */
export function voice({ boot, request }, { index, rate_hz, last, cut }, samples) {
  const bytes = new Uint8Array(AUDIO_HEADER + 2 * samples.length), view = new DataView(bytes.buffer);
  bytes.set([...MAGIC, Number(last) | (Number(cut) << 1)]);
  view.setUint32(4, boot, true);
  view.setUint32(8, request, true);
  view.setUint16(12, index, true);
  view.setUint16(14, rate_hz, true);
  samples.forEach((sample, at) => view.setInt16(AUDIO_HEADER + 2 * at, Math.max(-1, Math.min(1, sample)) * 32767, true));
  return bytes;
}

/** @param {Bytes} bytes @returns {Chunk} */
export function chunk(bytes) {
  const view = new DataView(bytes.buffer), samples = new Float32Array((bytes.length - AUDIO_HEADER) / 2);
  for (let at = 0; at < samples.length; at++) samples[at] = view.getInt16(AUDIO_HEADER + 2 * at, true) / 32768;
  const [boot, request, rate_hz] = [view.getUint32(4, true), view.getUint32(8, true), view.getUint16(14, true)];
  return { kind: "audio", boot, request, rate_hz, tone: Boolean(view.getUint8(3) & 1), samples };
}
