/** A bad spec or setting. The message is the command line's, and may have several lines. */
export class SpecError extends Error {
  override name = "SpecError";
}

/** A worker ended before it could answer. */
export class Ended extends Error {
  override name = "Ended";
}

/** The page ended a worker. */
export class Stopped extends Ended {
  override name = "Stopped";

  constructor() {
    super("it was stopped");
  }
}

const repair = "pick smaller parameters, or check it with the mc command";

/** A worker's calls were nested too deeply for the browser. */
export class OutOfStack extends Ended {
  override name = "OutOfStack";

  constructor() {
    super(`the browser's stack ran out; ${repair}`);
  }
}

/** Words what a browser or Go's runtime said as a worker failed. Each browser has its own terms. */
export function failure(cause: string): Ended {
  if (/call stack|too much recursion|stack overflow/i.test(cause)) {
    return new OutOfStack();
  }
  if (/out of memory|allocat/i.test(cause)) {
    return new Ended(`memory ran out in the browser; ${repair}`);
  }
  if (/CompileError/.test(cause)) {
    return new Ended(`the browser could not compile the spec (${cause}); ${repair}`);
  }
  return new Ended(`mc failed in the browser (${cause})`);
}
