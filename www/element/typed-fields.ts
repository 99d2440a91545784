const PRESSABLE = "button, summary, a[href]";

/**
 * A field's text counts once the field is left. If a press on a button did that, the page would move before the release
 * and lose the click, and a tap would act before the text had counted. So the click leaves the field, and then waits.
 */
export class TypedFields {
  /** Resolves once the click that waits has been made. */
  pressed: Promise<void> | undefined;
  /** The field whose text has not counted yet. */
  #edited: HTMLInputElement | undefined;

  /** `entered` resolves once a field's text has taken effect. */
  constructor(root: HTMLElement | DocumentFragment, entered: () => Promise<unknown>) {
    const onEvent = (event: Event): void => {
      const [{ type, target }, field] = [event, this.#edited];
      if (type === "input" || type === "change" || type === "focusout") {
        const isTyped = type === "input" && (target as Element).matches("input:not([type=range])");
        this.#edited = isTyped ? (target as HTMLInputElement) : undefined;
        return;
      }
      const button = field?.isConnected && (target as Element).closest<HTMLElement>(PRESSABLE);
      if (!button) return;
      event.preventDefault();
      if (type !== "click") return;
      event.stopPropagation();
      const { textContent } = button;
      this.#edited = undefined;
      field.blur();
      button.focus({ preventScroll: true });
      this.pressed = entered().then(() => {
        // The button may have been drawn anew.
        const others = textContent?.trim() ? root.querySelectorAll<HTMLElement>(PRESSABLE) : [];
        const shown = [button, ...others].filter(({ isConnected }) => isConnected);
        const same = shown.find((each) => each.textContent === textContent) ?? button;
        if (same.isConnected) same.click();
      });
    };
    for (const type of ["input", "change", "focusout", "mousedown", "click"])
      root.addEventListener(type, onEvent, true);
  }
}
