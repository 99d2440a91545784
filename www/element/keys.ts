import type { Transport } from "../views/context.js";

/** Page Up, Page Down and the full stop are what a presenter's remote sends. */
const BINDINGS: Record<string, (transport: Transport) => void> = {
  " ": (transport) => transport.toggle(),
  ".": (transport) => transport.pause(),
  ArrowRight: (transport) => transport.next(),
  PageDown: (transport) => transport.next(),
  ArrowLeft: (transport) => transport.previous(),
  PageUp: (transport) => transport.previous(),
  Home: (transport) => transport.seek(0),
  End: (transport) => transport.seek(Number.POSITIVE_INFINITY),
};

/** Acts on a key, unless the focused control has its own use for it. */
export function handleKey(event: KeyboardEvent, transport: Transport): void {
  const target = event.composedPath()[0];
  if (!(target instanceof Element) || event.altKey || event.ctrlKey || event.metaKey) return;
  const isTaken =
    target.closest("input:not(.scrubber), textarea, select, dialog, .scrolls, .takes-keys") !== null;
  const presses = event.key === " " && target.matches("button, summary, a, [role=button]");
  const binding = BINDINGS[event.key];
  // A slide deck listens for the same keys, and sees only our host element as their target.
  if (isTaken || presses || binding) event.stopPropagation();
  if (isTaken || presses || !binding) return;
  event.preventDefault();
  binding(transport);
}
