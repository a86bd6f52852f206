// A browser may put its own question in front of the page, with no sound. An iPhone does so again after a minute unused.

const ASKING_MS = 1500;

/** @param {"camera" | "microphone"} device */
export async function isGranted(device) {
  const name = /** @type {PermissionName} */ (device);
  return (await navigator.permissions?.query({ name }).catch(() => null))?.state === "granted";
}

/** @param {"camera" | "microphone"} device @param {MediaStreamConstraints} wanted @param {() => void} mayBeAsking */
export async function openDevice(device, wanted, mayBeAsking) {
  let waiting = true;
  setTimeout(async () => waiting && !(await isGranted(device)) && waiting && mayBeAsking(), ASKING_MS);
  return navigator.mediaDevices.getUserMedia(wanted).finally(() => (waiting = false));
}

/** The notice for a device that would not open. @param {"camera" | "microphone"} device @param {unknown} error */
export const faultOf = (device, error) => (error instanceof DOMException && error.name === "NotAllowedError" ? `${device}_refused` : device);
