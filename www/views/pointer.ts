import type { Point } from "./wires.js";

/**
 * Where a pointer is in the element that listens, in the pixels in which that is `ownWidth` wide. The projector's
 * theme zooms the page, and a deck scales it.
 */
export function pointOf({ clientX, clientY, currentTarget }: MouseEvent, ownWidth?: number): Point {
  const frame = currentTarget as Element;
  const { left, top, width } = frame.getBoundingClientRect();
  const scale = width / (ownWidth ?? frame.clientWidth) || 1;
  // Browsers without currentCSSZoom leave the zoom out of an element's box, but not out of a pointer's place.
  const zoom =
    "currentCSSZoom" in document.body ? 1 : Number(getComputedStyle(frame).getPropertyValue("--zoom")) || 1;
  return [(clientX / zoom - left) / scale, (clientY / zoom - top) / scale];
}
