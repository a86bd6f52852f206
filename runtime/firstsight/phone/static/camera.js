// Pictures from the camera or the gallery, as JPEGs of the size that the companion wants.

import { exposureRanges, Meter } from "./light.js";
import { openDevice } from "./permission.js";
import { bytesOf } from "./wire.js";

const LONG_SIDE_PX = { QVGA: 320, VGA: 640, SVGA: 800, UXGA: 1600 };
const MAX_BYTES = 2_000_000;
const START_MS = 10000;
const READ_MS = 25;
const STEADY_BY_MS = 2500; // a light that keeps changing is measured as it is
const STUCK_MS = 3000;
// As Android's browsers name a back camera. The lowest number is the main one, and they may open an ultra-wide instead.
const BACK_CAMERA = /^camera2? (\d+), facing back/i;

/** @typedef {{jpeg: import("./wire.js").Bytes, sides: "wearer" | "picture", meters?: boolean,
 *   exposure?: import("./light.js").Exposure}} Picture */

export class Camera {
  /** @type {MediaStreamTrack | null} */
  #track = null;
  /** @type {Promise<void> | null} */
  #opening = null;
  #metering = Promise.resolve(); // settles when the exposure is the camera's own again
  /** Of the main back camera, where the browser would choose another. @type {string | undefined} */
  #mainId;
  #video;
  /** Called when the browser seems to be asking whether to allow it. */
  mayBeAsking = () => {};

  /** @param {HTMLVideoElement} video */
  constructor(video) {
    this.#video = video;
  }

  /** A webcam does not say which way it faces, and most face the user. */
  get facesAway() {
    return this.#track?.getSettings().facingMode === "environment";
  }

  /** A camera that a call or another app has taken leaves its last picture in the video. */
  get #live() {
    return this.#track?.readyState === "live" && !this.#track.muted && !this.#video.paused && this.#video.videoWidth > 0;
  }

  async open() {
    if (this.#opening || !this.#live) await (this.#opening ??= this.#start().finally(() => (this.#opening = null)));
  }

  close() {
    this.#track?.stop();
    this.#track = this.#video.srcObject = null;
  }

  /** @param {import("./wire.js").Size} size @returns {Promise<Picture>} */
  async take(size) {
    await this.#metering;
    await this.open();
    return { ...this.#picture(size), meters: Boolean(exposureRanges(this.#track)) };
  }

  /** With its exposure, if that can be known. @param {import("./wire.js").Size} size @param {() => boolean} wanted */
  async takeMetered(size, wanted) {
    const byMs = performance.now() + STEADY_BY_MS;
    /** @type {Picture | undefined} */
    let picture;
    await this.meter(() => wanted() && !picture, ({ exposure, steady }) => {
      if (steady || performance.now() > byMs) picture = { ...this.#picture(size), exposure };
    });
    return picture;
  }

  /** Reads the light for as long as it is wanted. @param {() => boolean} wanted @param {(reading: import("./light.js").Reading) => void} read */
  async meter(wanted, read) {
    const before = this.#metering;
    let meter = /** @type {Meter | undefined} */ (undefined), closed = () => {};
    this.#metering = new Promise((resolve) => (closed = resolve));
    try {
      await before;
      await this.open();
      for (let readMs = performance.now(); wanted(); await new Promise((done) => setTimeout(done, READ_MS))) {
        if (!this.#track || !this.#live || performance.now() - readMs > STUCK_MS) throw new Error("The camera gives no pictures.");
        const reading = (meter ??= new Meter(this.#track, this.#video)).read();
        if (!reading) continue;
        readMs = performance.now();
        read(reading);
      }
    } finally {
      const track = this.#track, stuck = setTimeout(() => (track?.stop(), closed()), STUCK_MS);
      Promise.resolve(meter?.close()).then(() => (clearTimeout(stuck), closed()));
    }
  }

  /** @param {import("./wire.js").Size} size @returns {Picture} */
  #picture(size) {
    if (!this.#live) throw new Error("The camera gives no pictures.");
    const video = this.#video;
    return { jpeg: jpeg(video, video.videoWidth, video.videoHeight, size), sides: this.facesAway ? "wearer" : "picture" };
  }

  /** Always at the size for reading, since changing it takes a camera most of a second. @returns {Promise<void>} */
  async #start() {
    this.close();
    const video = { facingMode: "environment", width: 1600, height: 1200, frameRate: 30, resizeMode: "none" };
    const deviceId = this.#mainId ? { exact: this.#mainId } : undefined;
    const stream = await openDevice("camera", { video: { ...video, deviceId } }, this.mayBeAsking).catch((error) => {
      this.#mainId = undefined; // ids may change
      throw error;
    });
    [this.#track] = stream.getVideoTracks();
    if (!deviceId && (this.#mainId = await mainInPlaceOf(this.#track))) return this.#start();
    this.#video.srcObject = stream;
    await Promise.race([this.#video.play(), new Promise((_, reject) => setTimeout(reject, START_MS))]);
    if (document.hidden) this.close();
  }
}

/** Names are given only once a camera is open. @param {MediaStreamTrack} opened */
async function mainInPlaceOf(opened) {
  const numberOf = (/** @type {{label: string}} */ { label }) => Number(BACK_CAMERA.exec(label)?.[1]);
  if (!(numberOf(opened) > 0)) return undefined;
  const lower = (await navigator.mediaDevices.enumerateDevices()).filter((each) => numberOf(each) < numberOf(opened));
  return lower.sort((one, other) => numberOf(one) - numberOf(other))[0]?.deviceId;
}

/** Upright, and without its EXIF, which may say where it was taken. @param {File} file @returns {Promise<Picture>} */
export async function fromFile(file) {
  const image = Object.assign(new Image(), { src: URL.createObjectURL(file) });
  try {
    // Not decode(), which refuses a photo that is larger than the browser's cache, though it can be drawn.
    await new Promise((onload, onerror) => Object.assign(image, { onload, onerror }));
    return { jpeg: jpeg(image, image.naturalWidth, image.naturalHeight, "UXGA"), sides: "picture" };
  } finally {
    URL.revokeObjectURL(image.src);
  }
}

/** @param {CanvasImageSource} source @param {number} width @param {number} height @param {import("./wire.js").Size} size */
function jpeg(source, width, height, size) {
  const scale = Math.min(1, LONG_SIDE_PX[size] / Math.max(width, height)), canvas = document.createElement("canvas");
  [canvas.width, canvas.height] = [Math.ceil(width * scale), Math.ceil(height * scale)];
  const pen = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  pen.imageSmoothingQuality = "medium";
  pen.drawImage(source, 0, 0, canvas.width, canvas.height);
  if (source instanceof HTMLImageElement) backWithContrast(pen);
  // toBlob waits for the browser to be idle, which is slower.
  const encoded = (/** @type {number} */ quality) => bytesOf(canvas.toDataURL("image/jpeg", quality).split(",")[1]);
  const fine = encoded(0.9);
  return fine.length <= MAX_BYTES ? fine : encoded(0.6);
}

/** A JPEG has nothing clear, and white print must not land on white. @param {CanvasRenderingContext2D} pen */
function backWithContrast(pen) {
  const { width, height } = pen.canvas, { data } = pen.getImageData(0, 0, width, height);
  let lightness = 0;
  for (let at = 0; at < data.length; at += 4) lightness += (data[at + 1] - 160) * data[at + 3];
  pen.globalCompositeOperation = "destination-over";
  pen.fillStyle = lightness > 0 ? "#000" : "#fff";
  pen.fillRect(0, 0, width, height);
}
