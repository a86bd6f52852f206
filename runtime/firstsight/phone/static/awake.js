// Keeps the screen on, since a phone that locks takes the camera away.

export class Awake {
  /** @type {WakeLockSentinel | null} */
  #lock = null;
  #told = false;

  /** Safari grants its first lock only just after a touch has ended, so call this then too. */
  async keep() {
    if (this.#lock?.released !== false) this.#lock = (await navigator.wakeLock?.request("screen").catch(() => null)) ?? this.#lock;
    return this.#lock?.released === false;
  }

  /** True once each time that the screen is found to be free to lock. */
  async isNewlyLost() {
    const lost = !(await this.keep()), told = this.#told;
    this.#told = lost;
    return lost && !told;
  }

  release() {
    this.#lock?.release();
  }
}
