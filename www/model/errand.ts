import { toError } from "../core/errors.js";
import type { CallOptions } from "../workers/analyse.js";
import type { Study } from "./studies.js";

/** Work that the user starts with a button. It shows its progress and is cancelled as a study is. */
export function startErrand<Result>(
  work: (options: CallOptions) => Promise<Result>,
  onChange: () => void,
  retry: () => void,
): Study<Result> {
  const stop = new AbortController();
  const errand: Study<Result> = { share: 0, cancel: () => stop.abort(), retry };
  const update = (news: Partial<Study<Result>>): void => {
    Object.assign(errand, news);
    onChange();
  };
  work({ signal: stop.signal, onProgress: (share) => update({ share }) }).then(
    (result) => update({ result }),
    (thrown) => update({ error: toError(thrown) }),
  );
  return errand;
}
