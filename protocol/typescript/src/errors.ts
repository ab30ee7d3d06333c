// What a validator throws about a world.

/** A world did not do what a validator expected. */
export class ExpectationError extends Error {
  override readonly name = "ExpectationError";
}

/** A command, a join or a leave could not apply, and the test did not expect that. */
export class CommandFailedError extends Error {
  override readonly name = "CommandFailedError";
}
