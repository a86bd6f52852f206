// Joins the page's controls to the dialogue.

import { Button } from "./button.js";
import { Camera } from "./camera.js";
import { Conversation } from "./conversation.js";
import { Dialogue, modeOf } from "./dialogue.js";
import { copy, save } from "./keeping.js";
import { Voice } from "./voice.js";

/** @template {HTMLElement} T @param {string} id @param {new () => T} kind @returns {T} */
function element(id, kind) {
  const found = document.getElementById(id);
  if (found instanceof kind) return found;
  throw new Error(`The page has no ${id}.`);
}

const plain = (/** @type {string} */ id) => element(id, HTMLElement);
const having = (/** @type {string} */ name) => [...document.querySelectorAll("button")].filter((each) => name in each.dataset);
const [question, photo, reader] = ["question", "photo", "reader"].map((id) => element(id, HTMLInputElement));
const { notices = "", labels = "", maxTalkS } = document.body.dataset;

const voice = new Voice(new Conversation(plain("words")), plain("live"), JSON.parse(notices));
const dialogue = new Dialogue(voice, new Camera(element("camera", HTMLVideoElement)), 1000 * Number(maxTalkS), refresh);
const button = new Button(plain("press"), (gesture, step) => dialogue.gesture(gesture, step));
dialogue.startMenu = () => button.startMenu();

/** A screen reader speaks a name that changes, over Piper. So the state is for the eye only, and the tones for the ear. */
function refresh() {
  const { beat, link, state } = dialogue;
  label(plain("state"), JSON.parse(labels)[link.trouble ? "unconnected" : state]);
  reader.checked = voice.screenReader;
  plain("subject").hidden = !dialogue.photo;
  if (!beat) return;
  button.talks = Boolean(beat.microphone);
  for (const each of having("mode")) {
    const chosen = each.dataset.mode === modeOf(beat);
    each.setAttribute("aria-pressed", String(chosen));
    if (chosen) label(plain("mode"), each.textContent ?? "");
  }
  const recording = plain("recording"), entries = Object.entries(JSON.parse(recording.dataset.entries ?? ""));
  const [setting, offered] = entries.find(([, words]) => beat.menu.includes(words)) ?? [];
  plain("trial").hidden = !offered;
  if (offered) label(recording, offered);
  recording.dataset.setting = setting;
}

/** As much of them as fits with the control that has the focus, which at a high zoom may be none. */
function showWords() {
  plain("words").scrollIntoView({ block: "nearest" });
  if (document.activeElement !== document.body) document.activeElement?.scrollIntoView({ block: "nearest" });
}

/** @param {(text: string) => Promise<string>} way */
async function keep(way) {
  const { text } = voice.conversation, notice = text ? await way(text) : "nothing_to_keep";
  if (dialogue.state !== "idle") return voice.aside(notice);
  voice.hush();
  voice.tell(notice);
}

/** @param {HTMLElement} target @param {string} text */
function label(target, text) {
  if (target.textContent !== text) target.textContent = text;
}

/** The secret leaves the address bar and the history at once. */
function connect() {
  const secret = location.hash.slice(1);
  history.replaceState(history.state, "", location.pathname + location.search);
  dialogue.link.connect(secret);
}

for (const each of having("action")) each.onclick = () => dialogue.control(each.dataset.action ?? "");
for (const each of having("entry")) each.onclick = () => dialogue.choose(each.dataset.entry ?? "");
for (const each of having("setting")) each.onclick = () => dialogue.set(each.dataset.setting ?? "", false);
for (const each of having("mode")) each.onclick = () => dialogue.set(each.dataset.mode ?? "", true);
plain("copy").onclick = () => keep(copy);
plain("save").onclick = () => keep(save);
plain("use-camera").onclick = () => (dialogue.useCamera(), question.focus());
plain("talk").onclick = () => dialogue.talk(false);
plain("stop").onclick = () => dialogue.stop();
plain("choose").onclick = () => photo.click();
photo.onchange = () => {
  if (photo.files?.[0]) dialogue.lookAt(photo.files[0]);
  photo.value = "";
  showWords();
};
reader.onchange = () => {
  voice.screenReader = reader.checked;
  dialogue.link.keepSpeaker(voice.screenReader);
};
plain("asking").onsubmit = async (event) => {
  event.preventDefault();
  const words = question.value.trim(), wanted = event.submitter?.getAttribute("value") ?? "ask";
  showWords();
  if (!words) return dialogue.fail("no_words");
  // A thing stays, since Guide me to it may follow Find it.
  if ((await dialogue.type(words, wanted)) && ["ask", "last"].includes(wanted) && question.value.trim() === words) question.value = "";
};
addEventListener("keydown", ({ key }) => key === "Escape" && dialogue.cancel());
for (const kind of ["pointerup", "click", "keydown"]) {
  addEventListener(kind, () => (voice.speaker.wake(), dialogue.link.trouble || dialogue.awake.keep()), true);
}
document.addEventListener("visibilitychange", () => (document.hidden ? dialogue.hidden() : dialogue.shown()));
addEventListener("hashchange", connect);
connect();
