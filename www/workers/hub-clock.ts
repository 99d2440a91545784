/** The hub's time, in seconds, and what is to happen at which. */
export class HubClock {
  readonly #pulse: number;
  readonly #onPulse: () => void;
  /** Latest first, so that the next is popped. */
  readonly #due: { at: number; act: () => void }[] = [];
  #time = 0;
  #readAt = performance.now();
  #pulsedAt = 0;
  #timer: ReturnType<typeof setTimeout> | undefined;
  #wakesAt = 0;
  #isRunning = false;

  /** `onPulse` is called every `pulse` seconds while the clock runs. */
  constructor(pulse: number, onPulse: () => void) {
    this.#pulse = pulse;
    this.#onPulse = onPulse;
  }

  /** While this thread is busy or its tab is hidden it hears nobody, so such a gap counts for little. */
  now(): number {
    const real = performance.now();
    if (this.#isRunning)
      this.#time = Math.min(this.#time + (real - this.#readAt) / 1000, this.#pulsedAt + 2 * this.#pulse);
    this.#readAt = real;
    return this.#time;
  }

  /** Things that are due at one time happen in the order in which they were put off. */
  at(at: number, act: () => void): void {
    let [low, high] = [0, this.#due.length];
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((this.#due[middle]?.at ?? 0) > at) low = middle + 1;
      else high = middle;
    }
    this.#due.splice(low, 0, { at, act });
    if (at < this.#wakesAt) this.#wait();
  }

  set isRunning(isRunning: boolean) {
    this.now();
    this.#isRunning = isRunning;
    this.#wait();
  }

  #wait(): void {
    clearTimeout(this.#timer);
    this.#wakesAt = Math.min(this.#due.at(-1)?.at ?? Number.POSITIVE_INFINITY, this.#pulsedAt + this.#pulse);
    if (this.#isRunning) this.#timer = setTimeout(this.#wake, Math.ceil((this.#wakesAt - this.now()) * 1000));
  }

  readonly #wake = (): void => {
    const now = this.now();
    while (this.#isRunning && (this.#due.at(-1)?.at ?? Number.POSITIVE_INFINITY) <= now)
      this.#due.pop()?.act();
    if (this.#isRunning && now >= this.#pulsedAt + this.#pulse) {
      this.#pulsedAt = now;
      this.#onPulse();
    }
    this.#wait();
  };
}
