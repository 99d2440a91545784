import { html, type TemplateResult } from "../text/templates.js";

const PATHS = {
  play: "M8 4.5v15l12-7.5z",
  pause: "M6 5h4v14H6zM14 5h4v14h-4z",
  next: "M5 5v14l10-7zM16.5 5H19v14h-2.5z",
  previous: "M19 5v14L9 12zM5 5h2.5v14H5z",
  theme: "M12 3a9 9 0 1 0 0 18a9 9 0 0 0 0-18zm0 2a7 7 0 0 1 0 14z",
  projector: "M3 4h18v13h-8v2h3v2H8v-2h3v-2H3zm2 2v9h14V6z",
  close: "M6.4 5L5 6.4l5.6 5.6L5 17.6L6.4 19l5.6-5.6l5.6 5.6l1.4-1.4l-5.6-5.6L19 6.4L17.6 5L12 10.6z",
  plus: "M10 3a7 7 0 1 0 4.2 12.6l5.4 5.4l1.4-1.4l-5.4-5.4A7 7 0 0 0 10 3zm0 1.6a5.4 5.4 0 1 1 0 10.8a5.4 5.4 0 0 1 0-10.8zM9.2 7h1.6v2.2H13v1.6h-2.2V13H9.2v-2.2H7V9.2h2.2z",
  minus:
    "M10 3a7 7 0 1 0 4.2 12.6l5.4 5.4l1.4-1.4l-5.4-5.4A7 7 0 0 0 10 3zm0 1.6a5.4 5.4 0 1 1 0 10.8a5.4 5.4 0 0 1 0-10.8zM7 9.2h6v1.6H7z",
  fit: "M4 4h6v2H6v4H4zM14 4h6v6h-2V6h-4zM4 14h2v4h4v2H4zM18 14h2v6h-6v-2h4z",
  healthy: "M12 2a10 10 0 1 0 0 20a10 10 0 0 0 0-20zm-1.6 14.6L6 12.2l1.5-1.5l2.9 2.9l6.1-6.1L18 9z",
  slow: "M12 2.5L23 21H1zM11 9v6h2V9zm0 7.6v2h2v-2z",
  unknown:
    "M12 2a10 10 0 1 0 0 20a10 10 0 0 0 0-20zm-1 14h2v2h-2zm0-1.3c0-3 3-2.8 3-4.7a2 2 0 0 0-4 0H8a4 4 0 0 1 8 0c0 2.5-3 2.7-3 4.7z",
  down: "M5.6 8L12 14.4L18.4 8l1.4 1.4l-7.8 7.8l-7.8-7.8z",
};

export function icon(name: keyof typeof PATHS): TemplateResult {
  return html`<svg class="icon" viewBox="0 0 24 24" aria-hidden="true"><path fill-rule="evenodd" d=${PATHS[name]} /></svg>`;
}
