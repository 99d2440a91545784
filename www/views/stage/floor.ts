// What the cards stand on: the network, or the algorithm's own shape.

import type { Flight, Loads } from "../../core/types.js";
import type { Size, Transient } from "../context.js";
import type { Patch, Point } from "../wires.js";

/** The least room between a card and the edge of the stage. */
export const MARGIN = 3;

/** Whose card it is. */
export interface Occupant {
  participant: number;
  /** Its node id, where the scenario gives ids. */
  id: string | null;
  /** The cells on its card, where those are not all that it has. */
  cells?: number[];
}

export interface Seat extends Occupant {
  centre: Point;
}

export interface Floor {
  seats: Seat[];
  /** The room that the cards, the switches and all words take. Capsules and badges keep clear of it. */
  taken: Patch[];
  /** The lines that messages follow, from card edge to card edge. On a two-way line each keeps `offset` to its right. */
  routesOf(flights: Flight[], offset: number): Point[][];
  /** The share of its way at which each capsule likes to rest, if not the middle of its first hop. */
  restsOf?(flights: Flight[]): number[];
  /** What is drawn under the messages' arrows, between those and the cards, and over the cards. */
  beneath(): unknown;
  between(): unknown;
  above(): unknown;
  /** The links on which messages slow each other, and badges that keep clear of `taken`. */
  sharing(loads: Loads, offset: number, taken: Patch[]): [lanes: unknown, badges: unknown];
  linkAt(point: Point): Transient["selected"];
}

/** A floor before the size of its cards is known. */
export interface FloorPlan {
  occupants: Occupant[];
  /** Whether cards of a size have at least `gap` between them in the room. */
  fits(room: Size, card: Size, gap: Point): boolean;
  /** `font` is that of the cards' values. */
  lay(room: Size, card: Size, font: number, gap: Point): Floor;
}
