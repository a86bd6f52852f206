// What an iPhone does and Chromium does not, as WebKit's source has it. `iphone` works the stand-in.
window.iphone = { voiceOver: [], asks: false, prompts: 0, call: false };
if (location.protocol === "https:") {
  // VoiceOver is told only that a live region has changed, and reads all of it.
  addEventListener("DOMContentLoaded", () => {
    for (const region of document.querySelectorAll("[aria-live]")) {
      const read = () => region.textContent && iphone.voiceOver.push(region.textContent);
      new MutationObserver(read).observe(region, { childList: true, characterData: true, subtree: true });
    }
  });

  // A call interrupts every context. One that was interrupted may then say "running" while its clock stands still.
  const contexts = [], { resume, suspend } = AudioContext.prototype;
  window.AudioContext = class extends AudioContext {
    constructor(...options) {
      super(...options);
      contexts.push(this);
      if (iphone.call) suspend.call(this);
    }
    get state() {
      return iphone.call ? "interrupted" : this.stuck ? "running" : super.state;
    }
    resume() {
      return iphone.call ? Promise.reject(new DOMException("", "InvalidStateError")) : this.stuck ? Promise.resolve() : super.resume();
    }
  };
  iphone.ring = () => ((iphone.call = true), contexts.forEach((each) => suspend.call(each).catch(() => {})));
  iphone.hangUp = (stuck) => {
    iphone.call = false;
    for (const each of contexts) if (!(each.stuck = stuck && each === contexts[0])) resume.call(each).catch(() => {});
  };

  // WakeLock.cpp: the first lock needs a touch that has ended, and later ones need none.
  let touching = false, allowed = false;
  for (const kind of ["pointerup", "click"]) addEventListener(kind, () => ((touching = true), setTimeout(() => (touching = false))), true);
  WakeLock.prototype.request = async () => {
    if (!(allowed ||= touching) || iphone.lowPower) throw new DOMException("", "NotAllowedError");
    return (iphone.lock = { released: false, release() {} });
  };

  // UserMediaPermissionRequestManagerProxy.cpp: after a minute unused it asks again, and the request waits.
  const { getUserMedia } = MediaDevices.prototype;
  Permissions.prototype.query = async () => ({ state: iphone.asks ? "prompt" : "granted" });
  MediaDevices.prototype.getUserMedia = async function (wanted) {
    if (iphone.asks) await new Promise((allow) => (iphone.prompts++, (iphone.allow = allow)));
    return getUserMedia.call(this, wanted);
  };

  // FetchBodySource.cpp, 26.4 to 26.6: bytes that come while nobody is reading stay there until more come.
  // At its worst, that is each piece until the next.
  const { fetch } = window;
  window.fetch = async (path, options) => {
    const response = await fetch(path, options);
    if (path !== "down" || !response.ok) return response;
    let held;
    const transform = (bytes, stream) => {
      if (held) stream.enqueue(held.bytes), (iphone.released ??= []).push([held.text, new TextDecoder().decode(bytes)]);
      held = { bytes, text: new TextDecoder().decode(bytes) };
    };
    return new Response(response.body.pipeThrough(new TransformStream({ transform, flush: (stream) => stream.enqueue(held.bytes) })));
  };
}
