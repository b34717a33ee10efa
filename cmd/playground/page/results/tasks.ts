// Checks and steps share one worker and one Stop button, so only the latest of them runs.
import type { Engine } from "../../engine/client";
import { byId, setAvailable } from "../dom";

export interface Task {
  /** Whether its answer is no longer wanted, and must not be shown. */
  readonly abandoned: boolean;
  /** Waits for mc to load, and puts the request to it. */
  run<Answer>(request: (engine: Engine) => Promise<Answer>): Promise<Answer>;
  abandon(): void;
}

export class Tasks {
  private readonly stopButton = byId("stop", HTMLButtonElement);
  private running: AbortController | undefined;

  constructor(private readonly engine: Promise<Engine>) {
    this.stopButton.onclick = () => this.running?.abort();
  }

  get busy(): boolean {
    return this.running !== undefined;
  }

  /** Stops the task that is running, and returns a new one. */
  start(): Task {
    this.running?.abort();
    const control = new AbortController();
    this.setRunning(control);
    const task = {
      abandoned: false,
      run: <Answer>(request: (engine: Engine) => Promise<Answer>) => this.run(control, request),
      abandon: () => {
        task.abandoned = true;
        if (this.running === control) control.abort();
      },
    };
    return task;
  }

  private async run<Answer>(control: AbortController, request: (engine: Engine) => Promise<Answer>): Promise<Answer> {
    const { signal } = control;
    try {
      const engine = await new Promise<Engine>((resolve, reject) => {
        signal.onabort = () => reject(new Error("It was stopped while mc was still loading."));
        this.engine.then(resolve, reject);
      });
      signal.throwIfAborted();
      signal.onabort = () => engine.stop();
      return await request(engine);
    } finally {
      if (this.running === control) this.setRunning(undefined);
    }
  }

  private setRunning(control: AbortController | undefined): void {
    this.running = control;
    setAvailable(this.stopButton, this.busy);
  }
}
