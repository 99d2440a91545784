/** Tells when changes belong together: typing in one box, dragging one slider, or arrowing through one picker. */
export class Gestures {
  /** The same object for as long as one gesture lasts. */
  current: { control: Element } | undefined;

  constructor(root: EventTarget) {
    for (const type of ["keydown", "input", "pointerdown", "click", "focusout"])
      root.addEventListener(type, this.#onEvent, true);
  }

  readonly #onEvent = ({ type, target }: Event): void => {
    const control = target as Element;
    const isSame = this.current?.control === control;
    if (
      type === "keydown"
        ? control.matches("select")
        : type === "input" && control.matches("textarea, [type=range]")
    )
      this.current = isSame ? this.current : { control };
    else if (!isSame || !["input", "keydown"].includes(type)) this.current = undefined;
  };
}
