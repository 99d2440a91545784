export function median(values) {
  const sorted = values.toSorted((a, b) => a - b);
  return (sorted[(sorted.length - 1) >> 1] + sorted[sorted.length >> 1]) / 2;
}

export function heading(text) {
  console.log(`\n${text}`);
}

export function row(name, figure, remark = "") {
  console.log(`  ${name.padEnd(46)}${figure.padStart(11)}  ${remark}`.trimEnd());
}

export function target(ratio, isMet, text) {
  return `${ratio}; target ${text}: ${isMet ? "met" : "MISSED"}`;
}
