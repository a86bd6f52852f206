// What each control and each message means, and what the user is told when something fails.

import { Awake } from "./awake.js";
import { fromFile } from "./camera.js";
import { pitchOf } from "./light.js";
import { Link } from "./link.js";
import { Recording } from "./microphone.js";
import { faultOf, isGranted } from "./permission.js";
import { sleep } from "./voice.js";
import * as wire from "./wire.js";

const QUIET_OUTAGE_MS = 10000; // while nothing is being asked, a shorter one goes unmentioned
const RETURN_MS = 3000; // for the link, which a phone may drop while its gallery is open
const REPORT_MS = 500, REPORT_CHANGE_MS = 60; // of the light: at the least, and at the most
const PHOTO_KEPT_MS = 240000; // by the companion, less a margin
const OFFLINE_NOTICES = ["no_companion", "not_sent", "background", "sound"];

/** The menu's name for the companion's mode. @param {wire.Beat} beat */
export const modeOf = ({ mode, stream }) => (mode === "read" && stream ? "aim" : mode);

/** @typedef {{picture: import("./camera.js").Picture, request?: number, answeredMs?: number}} Photo */
/** @typedef {"idle" | "waiting" | "answering" | "streaming" | "listening"} State */

export class Dialogue {
  /** @type {State} */
  state = "idle";
  /** @type {wire.Beat | null} */
  beat = null;
  link = new Link({
    connected: (screenReader) => this.#connected(screenReader),
    received: (message) => this.#received(message),
    lost: (trouble) => this.#lost(trouble),
    notSent: () => this.fail("not_sent"),
  });
  /** Called when the companion closes a microphone that has heard nothing. */
  startMenu = () => {};
  /** Replaced for each request, so that whatever awaited a camera can tell that it is too late. @type {wire.Numbers} */
  #numbers = { boot: crypto.getRandomValues(new Uint32Array(1))[0] || 1, request: 0 };
  /** The capture that this gesture's first press began. @type {number | undefined} */
  #cancels;
  #framed = 0; // the last request whose picture was taken
  /** The answer to a press waits for its release, since it may yet become a hold. @type {wire.Down[] | null} */
  #withheld = null;
  /** @type {Recording | null} */
  #recording = null;
  awake = new Awake();
  /** From the gallery. Until the camera is used again, questions are about it. @type {Photo | null} */
  photo = null;
  /** The one that this gesture's first press put away. @type {Photo | null} */
  #photoBefore = null;
  /** Settles once a chosen photo has been opened. @type {unknown} */
  #opening;
  #modeIsNew = false; // it was chosen during this request, so the next press is for it
  /** A question that is typed while a photo is still being opened takes the place of its description. @type {wire.Numbers | undefined} */
  #typed;
  #talkLimit = 0;
  /** While light mode is on. At a volume of 0, the companion plays the tone. @type {{volume: number} | null} */
  #light = null;
  /** @type {{sinceMs: number, told: boolean} | null} */
  #outage = { sinceMs: -Infinity, told: false };
  #greeted = false;
  #missed = ""; // told while the page was hidden, when a phone may have silenced it
  #voice;
  #camera;
  #maxTalkMs;
  #changed;

  /**
   * @param {import("./voice.js").Voice} voice @param {import("./camera.js").Camera} camera
   * @param {number} maxTalkMs @param {() => void} changed
   */
  constructor(voice, camera, maxTalkMs, changed) {
    this.#voice = voice;
    this.#camera = camera;
    this.#maxTalkMs = maxTalkMs;
    this.#changed = changed;
    camera.mayBeAsking = () => voice.tell("camera_asked");
    voice.speaker.onsilenced = () => this.state !== "idle" && (!voice.screenReader || this.#light) && this.fail("sound", true);
  }

  // What the user does.

  /** @param {import("./button.js").Gesture} gesture @param {number} [step] */
  gesture(gesture, step) {
    if (gesture === "press") {
      const busy = this.state !== "idle" && this.state !== "waiting" && !this.#modeIsNew;
      this.#photoBefore = this.photo;
      if (busy) this.stop();
      else this.look({});
      this.#cancels = busy ? undefined : this.#numbers.request;
      this.#withheld = [];
    } else if (gesture === "released") {
      const withheld = this.#withheld ?? [];
      this.#withheld = null;
      for (const message of withheld) this.#received(message);
    } else if (gesture === "talk") this.talk(true);
    else if (gesture === "tapped") this.#cancels === undefined ? this.cancel() : this.look({});
    else if (gesture === "talked") this.#finishTalk(false);
    else {
      this.photo = this.#photoBefore;
      this.control(gesture === "again" ? "stop" : gesture, { cancels: this.#cancels, step });
    }
  }

  /** While listening, it is the listening that stops, and what was said is answered. */
  stop() {
    if (this.state === "listening") this.#finishTalk(false);
    else this.cancel();
  }

  cancel() {
    this.#renumber("idle");
    if (!this.link.trouble) this.#send("stop");
  }

  /** @param {string} action @param {object} [fields] */
  control(action, fields) {
    if (this.#begin()) this.#send(action, fields);
  }

  /** @param {string} entry As the companion's menu names it */
  choose(entry) {
    const step = this.beat?.menu.indexOf(entry) ?? -1;
    if (step >= 0) this.control("choose", { step });
    else this.fail(this.link.trouble ?? "not_sent");
  }

  /** It is no request, so whatever is playing goes on. @param {string} setting @param {boolean} isMode */
  async set(setting, isMode) {
    if (!(await this.#reach())) return;
    if (this.link.trouble) return this.fail(this.link.trouble);
    if (this.state === "idle") this.#voice.conversation.outdate();
    this.#modeIsNew ||= isMode && this.state !== "listening";
    this.link.send("control", wire.json({ action: "set", setting }), true);
  }

  /** With the camera. @param {{mode?: string, words?: string, stream?: boolean}} fields @param {wire.Size} [size] */
  async look(fields, size = this.beat?.size) {
    this.photo = null;
    if (!this.#begin()) return false;
    if (fields.words) this.#voice.conversation.asked(fields.words);
    const taken = await this.#shoot(fields, size);
    if (taken) this.#voice.speaker.tone("capture");
    return taken;
  }

  /** @param {string} words @param {string} wanted "ask", "last", "find" or "guide" @returns {Promise<boolean>} Whether it was sent */
  async type(words, wanted) {
    this.#typed = this.#numbers;
    if (!(await this.#reach())) return false;
    const { photo } = this, mode = wanted === "find" || wanted === "guide" ? "find" : "ask";
    if (wanted === "guide" || (!photo && wanted !== "last")) {
      return this.look({ mode, words, stream: wanted === "guide" }, mode === "ask" ? "UXGA" : "VGA"); // print may hold an answer
    }
    if (!this.#begin()) return false;
    this.#voice.conversation.asked(words);
    const isKept = mode === "ask" && performance.now() - (photo?.answeredMs ?? -Infinity) < PHOTO_KEPT_MS;
    if (photo && !isKept) this.#sendPhoto(photo, { mode, words });
    else this.link.send("frame", wire.frame({ ...this.#numbers, mode, words }, new Uint8Array()));
    return true;
  }

  /** @param {File} file */
  async lookAt(file) {
    this.cancel();
    const numbers = this.#numbers, opening = fromFile(file).catch(() => null);
    this.#opening = opening.then((picture) => numbers === this.#numbers && (this.photo = picture && { picture }));
    if (!(await this.#reach()) || this.#typed === numbers) return;
    if (!this.photo) return this.fail("photo");
    const mode = this.beat?.mode === "read" ? "read" : "describe"; // one photo cannot be watched or aimed
    if (this.#begin()) this.#sendPhoto(this.photo, { mode });
  }

  useCamera() {
    this.photo = null;
    this.#changed();
  }

  /** @param {boolean} held */
  async talk(held) {
    if (this.state === "listening") return this.#finishTalk(false);
    const { size, microphone } = this.beat ?? { size: undefined, microphone: "wearable" };
    const cancels = held ? this.#cancels : undefined, pictured = cancels === this.#framed, { photo } = this;
    if (!this.#begin("listening")) return;
    const numbers = this.#numbers;
    const recording = (this.#recording = new Recording((piece, samples) => {
      ready.then(() => numbers === this.#numbers && this.link.send("voice", wire.voice(numbers, piece, samples)));
    }));
    // The browser may first ask whether to allow it, for longer than the companion would wait for a voice.
    const mayBeAsking = () => recording.open && this.#voice.tell("microphone_asked");
    const opened = (microphone === "wearable" ? recording.start(mayBeAsking) : Promise.resolve()).catch((error) => {
      if (recording.open) this.fail(faultOf("microphone", error));
    });
    const ready = opened.then(async () => {
      if (numbers !== this.#numbers) return;
      this.#voice.hush(); // or the notice would be recorded
      this.#send("listen", { cancels, held, size: photo ? undefined : size, microphone });
      if (recording.open) {
        this.#voice.speaker.tone("listening");
        this.#talkLimit = setTimeout(() => this.#finishTalk(true), this.#maxTalkMs);
      }
      // "Louder" needs no camera, and the companion says when a request does.
      if (photo) this.#sendPhoto(photo, {});
      else if (!pictured) await this.#shoot({}, size, false);
    });
  }

  /** A hidden page has no camera, and silence must not pass for an empty scene. A reading goes on. */
  hidden() {
    this.#camera.close();
    if (this.state === "streaming") this.fail((this.#missed = "background"));
    else if (this.state === "listening") this.fail((this.#missed = "talk_cut"));
  }

  /** A camera that the browser would ask for waits for the next press, since someone must be there to answer. */
  async shown() {
    if (this.#missed) this.fail(this.#missed);
    this.#missed = "";
    this.#voice.speaker.wake();
    if (this.link.trouble) return;
    this.awake.keep();
    if (await isGranted("camera")) this.#camera.open().catch(() => {}); // the next press says why
  }

  // Requests.

  /** Nothing of the old request is sent or played any more. @param {State} state */
  #renumber(state) {
    this.#numbers = { boot: this.#numbers.boot, request: this.#numbers.request + 1 };
    this.#withheld = this.#light = null;
    this.#modeIsNew = false;
    if (state !== "listening") this.link.dropUnsent(); // the picture of a held press is what will be asked about
    this.#closeMicrophone();
    this.#voice.hush();
    this.#become(state);
  }

  /** @param {State} state @returns {boolean} Whether there is a companion to ask */
  #begin(state = "waiting") {
    const { trouble } = this.link;
    if (!trouble) this.#renumber(state);
    else if (trouble !== "replaced") this.fail(trouble);
    if (trouble) this.link.connect();
    return !trouble;
  }

  /** Gives the link a moment to come back, to this tab if another has it. @returns {Promise<boolean>} Whether nothing else was done meanwhile */
  async #reach() {
    const numbers = this.#numbers, untilMs = performance.now() + RETURN_MS;
    if (this.link.trouble) this.link.connect();
    await this.#opening;
    while (this.link.trouble && numbers === this.#numbers && performance.now() < untilMs) await sleep(100);
    return numbers === this.#numbers;
  }

  /** @param {Photo} photo @param {object} fields */
  #sendPhoto(photo, fields) {
    [photo.request, photo.answeredMs] = [this.#numbers.request, undefined];
    this.link.send("frame", wire.frame({ ...this.#numbers, ...fields, sides: photo.picture.sides }, photo.picture.jpeg));
  }

  /** @param {State} state */
  #become(state) {
    this.state = state;
    this.#changed();
  }

  /** @param {string} action @param {object} [fields] */
  #send(action, fields) {
    this.link.send("control", wire.json({ ...this.#numbers, action, ...fields }));
  }

  /** @param {object} fields @param {wire.Size} size @returns {Promise<boolean>} Whether it was taken, and still wanted */
  async #shoot(fields, size = "VGA", needed = true, metered = false) {
    const numbers = this.#numbers;
    try {
      const picture = await (metered ? this.#camera.takeMetered(size, () => numbers === this.#numbers) : this.#camera.take(size));
      if (!picture || numbers !== this.#numbers) return false;
      const { jpeg, ...about } = picture;
      this.link.send("frame", wire.frame({ ...numbers, ...fields, ...about }, jpeg));
      this.#framed = numbers.request;
      return true;
    } catch (error) {
      if (numbers === this.#numbers && needed) this.fail(faultOf("camera", error));
      return false;
    }
  }

  /** @param {boolean} cut */
  #finishTalk(cut) {
    if (!this.#recording) return;
    this.#recording.finish(cut);
    this.#endListening();
  }

  #endListening() {
    this.#closeMicrophone();
    this.#voice.speaker.tone("closed");
    this.#become("waiting");
  }

  #closeMicrophone() {
    clearTimeout(this.#talkLimit);
    this.#recording?.close();
    this.#recording = null;
  }

  /** @param {string} notice @param {boolean} [mustBeHeard] */
  fail(notice, mustBeHeard) {
    if (this.#outage) this.#outage.told = true;
    this.#renumber("idle");
    this.#report(); // a new number stops the companion as a stop would, and cannot fail in its turn
    this.#voice.tell(notice, mustBeHeard);
  }

  #report() {
    if (!this.link.trouble) this.link.beat(wire.json(this.#numbers));
  }

  // What the companion does.

  /** @param {boolean} screenReader */
  async #connected(screenReader) {
    const wasTold = this.#outage?.told, numbers = this.#numbers;
    this.#outage = null;
    this.#voice.screenReader = screenReader;
    if (wasTold) this.#voice.hush();
    this.#report();
    this.#changed();
    this.awake.keep();
    if (this.photo) this.photo.answeredMs = undefined; // the companion may have restarted
    this.#voice.conversation.distrustNumbers();
    const fault = document.hidden ? "" : await this.#camera.open().then(() => "", (error) => faultOf("camera", error));
    if (numbers === this.#numbers && !this.link.trouble && (wasTold || !this.#greeted)) {
      this.#voice.tell(fault || "ready");
      if (!fault && !this.#greeted && !document.hidden && !this.#camera.facesAway) this.#voice.tell("facing");
    } else if (this.#greeted) this.#voice.speaker.tone("ready");
    this.#greeted = true;
    for (const notice of OFFLINE_NOTICES) await this.#voice.fetchClip(notice);
  }

  /** @param {import("./link.js").Trouble} trouble */
  #lost(trouble) {
    const outage = (this.#outage ??= { sinceMs: performance.now(), told: false }), final = trouble !== "no_companion";
    const matters = this.state !== "idle" || performance.now() - outage.sinceMs >= QUIET_OUTAGE_MS;
    if (final) {
      this.#camera.close();
      this.awake.release();
    }
    if (final || (matters && !outage.told)) this.fail(trouble);
    this.#changed();
  }

  /** @param {wire.Down} message */
  #received(message) {
    if (message.kind === "beat") return this.#beaten(message);
    if (message.boot !== this.#numbers.boot || message.request !== this.#numbers.request) return;
    if (this.#withheld) return this.#withheld.push(message);
    switch (message.kind) {
      case "audio":
        return this.#voice.audio(message);
      case "cue":
        return this.#voice.cue(message, this.beat?.output === "companion");
      case "heard":
        return this.#voice.conversation.asked(message.text);
      case "next":
        return message.metered ? this.#shoot({}, message.size, true, true) : this.#next(message.size);
      case "meter":
        return this.#followLight(message.volume);
      case "closed":
        if (!this.#recording) return;
        this.#endListening();
        return message.why === "silence" && this.startMenu();
      case "end":
        this.#light = null;
        return this.#become("idle");
      case "headline":
      case "detail":
      case "notice":
        // Print ends the aiming. Were the stream to go on, its next call for a frame would say so.
        if (this.state === "streaming" ? message.source === "ocr" : this.state !== "listening") this.#become("answering");
        if (message.picture && this.photo?.request === message.request) this.photo.answeredMs ??= performance.now();
        return this.#voice.sentence(message);
    }
  }

  /** The tab's history has the mode, which a companion that has restarted is given again. @param {wire.Beat} beat */
  #beaten(beat) {
    if (this.beat?.hub === beat.hub && this.beat.era !== beat.era) { // the phone may be in other hands now
      this.#voice.conversation.forget();
      this.photo = null;
    }
    const { hub = beat.hub, mode } = history.state ?? {};
    if (hub !== beat.hub) {
      this.link.send("control", wire.json({ action: "set", setting: mode, quietly: true }), true);
      history.replaceState({ hub: beat.hub, mode }, "");
    } else if (mode !== modeOf(beat)) history.replaceState({ hub, mode: modeOf(beat) }, "");
    this.beat = beat;
    this.#report(); // in reply, since a hidden page's timers are slowed
    this.#changed();
  }

  /** @param {wire.Size} [larger] For a spoken request that is about print. Without it, a stream wants a frame */
  async #next(larger) {
    if (!larger) this.#stream();
    if (document.hidden) return larger ? undefined : this.hidden();
    if (!(await this.#shoot({ stream: !larger }, larger ?? this.beat?.size)) || larger) return;
    await this.#warnOfSleep();
  }

  /** @param {number} volume */
  async #followLight(volume) {
    if (this.#light) return void (this.#light.volume = volume);
    const light = (this.#light = { volume });
    this.#stream();
    if (document.hidden) return this.hidden();
    this.#warnOfSleep();
    let reported = { atMs: -Infinity, light_ev: 0 };
    await this.#camera.meter(() => light === this.#light, ({ light_ev, exposure }) => {
      const sounded = light.volume > 0, moved = !sounded && Math.abs(light_ev - reported.light_ev) > 0.25;
      if (sounded) this.#voice.hum(pitchOf(light_ev), light.volume);
      if (performance.now() - reported.atMs < (moved ? REPORT_CHANGE_MS : REPORT_MS)) return;
      reported = { atMs: performance.now(), light_ev };
      this.link.beat(wire.json({ ...this.#numbers, light_ev, sounded, drifts: !exposure }));
    }).catch((error) => light === this.#light && this.fail(faultOf("camera", error)));
  }

  #stream() {
    this.photo = null;
    this.#become("streaming");
  }

  async #warnOfSleep() {
    if (await this.awake.isNewlyLost()) this.#voice.tell("may_sleep");
  }
}
