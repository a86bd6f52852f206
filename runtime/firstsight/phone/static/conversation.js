// What has been asked and said about the current picture, in large type that follows the speech.

export class Conversation {
  /** @type {number | undefined} */
  #picture;
  /** This request's sentences, by their line. @type {Map<number | undefined, HTMLElement>} */
  #lines = new Map();
  /** @type {HTMLElement | null} */
  #question = null;
  #isNewRequest = false;
  #follows = true;
  #scrolling = 0;
  #box;

  /** @param {HTMLElement} box */
  constructor(box) {
    this.#box = box;
    // Whoever reads ahead is left where they are, until the next request.
    for (const kind of ["wheel", "touchmove", "keydown"]) box.addEventListener(kind, () => (this.#follows = false), { passive: true });
  }

  /** Without the notices, which only last until the next request. */
  get text() {
    return this.#kept.map((each) => `${each.textContent}\n`).join("");
  }

  get #kept() {
    return [...this.#box.querySelectorAll("p")].filter((each) => !each.classList.contains("passing"));
  }

  /** The words stay on the screen until there are others. */
  outdate() {
    this.#isNewRequest = this.#follows = true;
    this.#lines.clear();
    this.#question = null;
    this.follow(undefined, 0);
  }

  /** Of the picture that was last spoken of, and all that came before its last sentence. */
  forget() {
    for (const last = this.#kept.at(-1); last?.isConnected; ) this.#box.firstElementChild?.remove();
    this.#picture = undefined;
  }

  /** A companion that has restarted numbers its pictures afresh. */
  distrustNumbers() {
    this.#picture = undefined;
  }

  /** @param {string} text */
  asked(text) {
    this.#question = this.notice(text);
    this.#question.classList.add("asked");
    this.follow(this.#question, 0);
  }

  /** As text, whatever markup it holds. @param {string} text */
  notice(text) {
    this.#dropOldNotices();
    return this.#box.appendChild(Object.assign(document.createElement("p"), { textContent: text, className: "passing" }));
  }

  /** One that is told again is shown where it was. @param {import("./wire.js").Sentence} sentence */
  add({ kind, text, line, picture, answer, index = 0 }) {
    if (picture === undefined) return void this.#lines.set(line, this.notice(text));
    this.#dropOldNotices();
    if (picture !== this.#picture) this.forget();
    this.#picture = picture;
    const next = this.#kept.find(({ dataset }) => Number(dataset.answer) === answer && Number(dataset.index) >= index);
    if (next && Number(next.dataset.index) === index) return void this.#lines.set(line, next);
    const shown = this.#box.insertBefore(this.notice(text), next ?? null);
    Object.assign(shown.dataset, { kind, answer, index });
    for (const each of [shown, this.#question]) each?.classList.remove("passing");
    this.#lines.set(line, shown);
  }

  /** @param {number} line */
  at(line) {
    return this.#lines.get(line);
  }

  /** Marks a sentence as being spoken. One that is taller than the box moves up as it is. @param {HTMLElement | undefined} shown @param {number} lastsMs */
  follow(shown, lastsMs) {
    clearInterval(this.#scrolling);
    this.#box.querySelector(".spoken")?.classList.remove("spoken");
    if (!shown) return;
    if (lastsMs) shown.classList.add("spoken");
    const box = this.#box, beganMs = performance.now();
    const scroll = () => {
      const done = lastsMs ? Math.min(1, (performance.now() - beganMs) / lastsMs) : 1;
      const top = shown.offsetTop, bottom = top + shown.offsetHeight - box.clientHeight;
      const wanted = bottom <= top ? box.scrollTop : top + done * shown.offsetHeight - box.clientHeight / 2;
      if (this.#follows) box.scrollTop = Math.max(Math.min(top, bottom), Math.min(Math.max(top, bottom), wanted));
      if (done === 1) clearInterval(this.#scrolling);
    };
    this.#scrolling = setInterval(scroll, 100);
    scroll();
  }

  #dropOldNotices() {
    if (this.#isNewRequest) for (const each of this.#box.querySelectorAll(".passing")) each.remove();
    this.#isNewRequest = false;
  }
}
