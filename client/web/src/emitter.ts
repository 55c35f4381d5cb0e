/** Typed events. `Events` maps each name to what its listeners are given. */
export class Emitter<Events> {
  readonly #listeners: { [Name in keyof Events]?: Set<(event: Events[Name]) => void> } = {};

  /** Returns a function that stops listening, as the abort of `signal` also does. */
  on<Name extends keyof Events>(
    name: Name,
    listener: (event: Events[Name]) => void,
    signal?: AbortSignal,
  ): () => void {
    const listeners = (this.#listeners[name] ??= new Set());
    const stop = () => {
      listeners.delete(listener);
      signal?.removeEventListener("abort", stop);
    };
    if (!signal?.aborted) listeners.add(listener);
    signal?.addEventListener("abort", stop);
    return stop;
  }

  /** The next such event. */
  next<Name extends keyof Events>(name: Name): Promise<Events[Name]> {
    return new Promise((resolve) => {
      const stop = this.on(name, (event) => {
        stop();
        resolve(event);
      });
    });
  }

  protected emit<Name extends keyof Events>(name: Name, event: Events[Name]): void {
    for (const listener of [...(this.#listeners[name] ?? [])]) {
      try {
        listener(event);
      } catch (error) {
        // Thrown from here, it would leave the rest of a packet unread.
        queueMicrotask(() => {
          throw error;
        });
      }
    }
  }
}
