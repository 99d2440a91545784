/** Moves labels along one axis, in their order, until none covers the next and all lie between `least` and `most`. */
export function pushApart(labels: { start: number; length: number }[], least: number, most: number): void {
  let edge = least;
  for (const label of labels) {
    label.start = Math.max(label.start, edge);
    edge = label.start + label.length;
  }
  edge = most;
  for (const label of labels.toReversed()) {
    label.start = Math.min(label.start, edge - label.length);
    edge = label.start;
  }
}
