// The large button, with the gestures and the timings of the wearable's.

const GAP_MS = 350; // the longest pause between the presses of one gesture
const TALK_MS = 500;
const HOLD_MS = 800;
const STEP_MS = 1500;
const UNHEARD_MS = 300; // a release this soon after a step was meant for the entry before it
const CLICK_MS = 500; // the first click this soon after a release is that release

/** @typedef {"press" | "released" | "again" | "repeat" | "flag" | "talk" | "talked" | "tapped" | "menu" | "choose"} Gesture */

export class Button {
  talks = false;
  #down = false;
  #talking = false;
  #presses = 0;
  #step = -1;
  #pressedMs = 0;
  #steppedMs = 0;
  #releasedMs = -Infinity;
  #timer = 0;
  #emit;

  /** @param {HTMLElement} element @param {(gesture: Gesture, step?: number) => void} emit */
  constructor(element, emit) {
    this.#emit = emit;
    const isKey = (/** @type {KeyboardEvent} */ { key }) => key === " " || key === "Enter";
    element.onpointerdown = (event) => {
      if (event.button || !event.isPrimary) return;
      this.#press(event);
      element.setPointerCapture(event.pointerId);
    };
    element.onpointerup = element.onpointercancel = element.onblur = (event) => this.#release(event);
    element.onkeydown = (event) => void (isKey(event) && (event.preventDefault(), event.repeat || this.#press(event)));
    element.onkeyup = (event) => void (isKey(event) && (event.preventDefault(), this.#release(event)));
    element.oncontextmenu = (event) => event.preventDefault();
    element.onclick = (event) => { // all that some screen readers and switches send
      if (event.timeStamp - this.#releasedMs >= CLICK_MS) {
        this.#press(event);
        this.#release(event);
      }
      this.#releasedMs = -Infinity;
    };
  }

  /** In place of the talk, if the button is still held. */
  startMenu() {
    if (!this.#talking) return;
    this.#talking = false;
    this.#offer();
  }

  /** @param {Event} event */
  #press({ timeStamp }) {
    if (this.#down) return;
    clearTimeout(this.#timer);
    [this.#down, this.#pressedMs] = [true, timeStamp];
    const presses = ++this.#presses;
    if (presses === 1 && this.talks) this.#after(TALK_MS, () => ((this.#talking = true), this.#emit("talk")));
    else if (presses <= 2) this.#after(HOLD_MS, () => this.#offer());
    if (presses <= 3) this.#emit(/** @type {const} */ (["press", "again", "flag"])[presses - 1]);
  }

  /** @param {Event} event */
  #release({ timeStamp }) {
    if (!this.#down) return;
    clearTimeout(this.#timer);
    const [step, talked] = [this.#step, this.#talking];
    [this.#down, this.#talking, this.#step, this.#releasedMs] = [false, false, -1, timeStamp];
    if (talked || step >= 0) this.#presses = 0;
    // A page that is busy with the picture may hear of a quick release only after its timer has run out.
    if (talked) this.#emit(timeStamp - this.#pressedMs < TALK_MS ? "tapped" : "talked");
    else if (step >= 0) this.#emit("choose", step && performance.now() - this.#steppedMs < UNHEARD_MS ? step - 1 : step);
    else {
      this.#after(GAP_MS, () => {
        if (this.#presses === 2) this.#emit("repeat");
        this.#presses = 0;
      });
      this.#emit("released");
    }
  }

  #offer() {
    this.#steppedMs = performance.now();
    this.#after(STEP_MS, () => this.#offer());
    this.#emit("menu", ++this.#step);
  }

  /** @param {number} delayMs @param {() => void} then */
  #after(delayMs, then) {
    this.#timer = setTimeout(then, delayMs);
  }
}
