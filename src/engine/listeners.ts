export class Listeners<T> {
  readonly #listeners: Set<(value: T) => void> = new Set();

  get any(): boolean {
    return this.#listeners.size > 0;
  }

  /** Returns the function that removes it. */
  add(listener: (value: T) => void): () => void {
    this.#listeners.add(listener);
    return () => void this.#listeners.delete(listener);
  }

  emit(value: T): void {
    for (const listener of this.#listeners) {
      try {
        listener(value);
      } catch {
        // An observer's fault must not cost a verdict.
      }
    }
  }
}
