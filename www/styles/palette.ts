// The colours, as data, because exported pictures cannot use CSS custom properties.

/** Each colour's public custom property, and its light and dark defaults. */
const BASE = {
  ground: ["background", "#f4f6f9", "#121417"],
  card: ["surface", "#ffffff", "#1c1f24"],
  ink: ["text", "#1a1d26", "#f2f4f7"],
  faint: ["muted", "#586174", "#a3acba"],
  line: ["border", "#d9dfe8", "#363c46"],
  accent: ["accent", "#0069a5", "#56b4e9"],
  problem: ["error", "#b04600", "#f0ad2b"],
  third: ["rival", "#00785a", "#4fcfa5"],
} as const;

/** A share of one colour in another, so that a host's few colours theme everything. */
const MIXED = {
  cool: ["faint", 0.65, "accent"],
  wire: ["cool", 0.48, "card"],
  tint: ["cool", 0.15, "card"],
  wash: ["cool", 0.09, "card"],
  dimmed: ["accent", 0.52, "card"],
} as const;

export type BaseColour = keyof typeof BASE;
export type Rgb = number[];

const baseColours = (scheme: 1 | 2): string =>
  Object.entries(BASE)
    .map(([name, entry]) => `--${name}:var(--allreduce-${entry[0]},${entry[scheme]});`)
    .join("");

const mixedColours = Object.entries(MIXED)
  .map(
    ([name, [one, share, other]]) =>
      `--${name}:color-mix(in srgb,var(--${one}) ${share * 100}%,var(--${other}));`,
  )
  .join("");

const dark = `{${baseColours(2)}}`;

export const PALETTE_CSS = `.app{${baseColours(1)}${mixedColours}}.app[data-theme=dark]${dark}@media (prefers-color-scheme:dark){.app:not([data-theme=light],[data-theme=projector])${dark}}`;

export function defaultColour(name: BaseColour, isDark: boolean): Rgb {
  return [1, 3, 5].map((at) => Number.parseInt(BASE[name][isDark ? 2 : 1].slice(at, at + 2), 16));
}

/** Every colour by name, as `#rrggbb`. */
export function resolvePalette(base: (name: BaseColour) => Rgb): Record<string, string> {
  const colours = new Map(Object.keys(BASE).map((name) => [name, base(name as BaseColour)]));
  for (const [name, [one, share, other]] of Object.entries(MIXED)) {
    colours.set(
      name,
      [0, 1, 2].map(
        (channel) =>
          share * (colours.get(one)?.[channel] ?? 0) + (1 - share) * (colours.get(other)?.[channel] ?? 0),
      ),
    );
  }
  const hex = (channel: number): string => Math.round(channel).toString(16).padStart(2, "0");
  return Object.fromEntries([...colours].map(([name, rgb]) => [name, `#${rgb.map(hex).join("")}`]));
}
