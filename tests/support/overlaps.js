/**
 * Measures the words in the pictures that a locator finds, as the browser has drawn them.
 *
 * `count` is the number of labels. `problems` names each label or badge that covers another, lies on a rank's card
 * that it does not belong to, or sticks out of its picture.
 */
export function overlapsIn(pictures) {
  return pictures.evaluateAll((all) => {
    const [problems, slack] = [[], 0.5];
    const meet = (one, other) =>
      Math.min(one.right, other.right) - Math.max(one.left, other.left) > slack &&
      Math.min(one.bottom, other.bottom) - Math.max(one.top, other.top) > slack;
    const labelOf = (text) => {
      const outline = text.previousElementSibling?.matches(".pill") && text.previousElementSibling;
      const { left, right, top, bottom, height } = (outline || text).getBoundingClientRect();
      // A line of text has room above its capitals and below its descenders.
      const blank = outline ? 0 : height * 0.12;
      return {
        text,
        name: `"${text.textContent.trim()}"`,
        left,
        right,
        top: top + blank,
        bottom: bottom - blank,
      };
    };
    let count = 0;
    for (const picture of all) {
      const labels = [...picture.querySelectorAll("text")]
        .filter((text) => text.textContent.trim())
        .map(labelOf);
      const cards = [...picture.querySelectorAll(".rank-card")].map((card) => card.getBoundingClientRect());
      const frame = picture.getBoundingClientRect();
      const isClipped = picture.closest("[data-zoomed]");
      count += labels.length;
      labels.forEach((label, at) => {
        for (const other of labels.slice(0, at))
          if (meet(label, other)) problems.push(`${label.name} covers ${other.name}`);
        if (!label.text.closest(".rank") && cards.some((card) => meet(label, card)))
          problems.push(`${label.name} is on a card`);
        const beyond = Math.max(
          frame.left - label.left,
          label.right - frame.right,
          frame.top - label.top,
          label.bottom - frame.bottom,
        );
        if (beyond > slack && !isClipped) problems.push(`${label.name} sticks out`);
      });
    }
    return { count, problems };
  });
}
