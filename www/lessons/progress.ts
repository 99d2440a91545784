// What the reader has done so far: the lessons that they finished, their predictions and their replies.
import { recall, recallJson, remember } from "../model/storage.js";

export interface Attempt {
  reply: string;
  /** A reply that is still being typed has no mark. */
  isChecked: boolean;
  /** Whether the working is shown. */
  isOpen: boolean;
}

export class Progress {
  /** A preview shows what others will see, so it neither reads nor leaves anything. */
  isStored = true;
  readonly #unstored = new Map<string, unknown>();

  isFinished(lesson: string): boolean {
    return this.isStored && recall("localStorage", `finished:${lesson}`) !== undefined;
  }

  noteFinished(lesson: string): void {
    this.#write(`finished:${lesson}`, Date.now());
  }

  /** The choice at each of a lesson's predictions so far. */
  choicesIn(lesson: string): number[] {
    const choices = this.#read(`predictions:${lesson}`);
    return Array.isArray(choices) ? choices : [];
  }

  noteChoices(lesson: string, choices: number[]): void {
    this.#write(`predictions:${lesson}`, choices);
  }

  attemptAt(exercise: string, student: string): Attempt {
    return {
      reply: "",
      isChecked: false,
      isOpen: false,
      ...(this.#read(`reply:${exercise}:${student}`) as object),
    };
  }

  noteAttempt(exercise: string, student: string, attempt: Attempt): void {
    this.#write(`reply:${exercise}:${student}`, attempt);
  }

  #read(name: string): unknown {
    return this.isStored ? recallJson("localStorage", name) : this.#unstored.get(name);
  }

  #write(name: string, value: unknown): void {
    if (this.isStored) remember("localStorage", name, JSON.stringify(value));
    else this.#unstored.set(name, value);
  }
}
