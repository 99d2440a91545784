import { toError } from "../core/errors.js";
import type { CallOptions } from "../workers/analyse.js";
import type { AsyncTask } from "./async-tasks.js";

/** Work that the user starts with a button. It shows its progress and is cancelled as an async task is. */
export function startUserTask<Result>(
  work: (options: CallOptions) => Promise<Result>,
  onChange: () => void,
  retry: () => void,
): AsyncTask<Result> {
  const stop = new AbortController();
  const userTask: AsyncTask<Result> = { share: 0, cancel: () => stop.abort(), retry };
  const update = (news: Partial<AsyncTask<Result>>): void => {
    Object.assign(userTask, news);
    onChange();
  };
  work({ signal: stop.signal, onProgress: (share) => update({ share }) }).then(
    (result) => update({ result }),
    (thrown) => update({ error: toError(thrown) }),
  );
  return userTask;
}
