// The keys that the run beside the editor takes from the check, so that the two say the same.
import { DEFAULT_BYTES } from "../core/types.js";
import type { Settings } from "../model/settings.js";
import { ranksIn } from "../model/written.js";
import type { Challenge } from "../tools/challenge.js";

/** What a check scores without `bytes`. A run would take the size of its `count` or `shape` instead. */
const SCORED_SIZE = `${DEFAULT_BYTES / 2 ** 20}MiB`;

/** `drawnRanks` stands in where another key than `ranks` says how many there are. */
export function impliedBy(challenge: Challenge | undefined, settings: Settings, drawnRanks = 0): Settings {
  if (settings.inputs?.trim() && ranksIn(settings).hasRows) return {};
  const hasLength = Boolean(settings.count?.trim() || settings.shape?.trim());
  const [first] = (settings.python !== undefined && !hasLength && challenge?.rules.counts) || [];
  const count = first && first[0] * (Math.floor(Number(settings.ranks)) || drawnRanks) + first[1];
  return {
    ...(count && count > 0 && { count: String(count) }),
    ...((count || hasLength) && !settings.bytes?.trim() && { bytes: SCORED_SIZE }),
  };
}
