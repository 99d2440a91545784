import type { Words } from "../core/msg.js";
import { html, type TemplateResult } from "../text/templates.js";

/** A button that opens the browser's file picker. */
export function fileButton(
  label: Words,
  onFiles: (files: File[]) => void,
  isMultiple = false,
): TemplateResult {
  const onChange = ({ target }: Event): void => {
    const input = target as HTMLInputElement;
    onFiles([...(input.files ?? [])]);
    // So that picking the same file again is a change too.
    input.value = "";
  };
  const open = ({ currentTarget }: Event): void =>
    ((currentTarget as Element).nextElementSibling as HTMLElement).click();
  return html`<button @click=${open}>${label}</button><input type="file" hidden ?multiple=${isMultiple} @change=${onChange} />`;
}
