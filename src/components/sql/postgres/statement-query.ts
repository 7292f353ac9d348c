import pg from "pg";
import type { Cell } from "../connection.js";

type Done = (error: Error | undefined, result: pg.QueryResult) => void;

/**
 * One statement, whatever its text holds, since the extended protocol takes no more. It can first commit the open
 * transaction without the server reporting that it is idle, which is a pooler's cue to take the session back.
 */
export class StatementQuery extends pg.Query<Cell[]> {
  constructor(text: string, values: Cell[], commitsFirst: boolean, done: Done) {
    // The result of the statement is the last.
    const callback: Done = (error, results) => done(error, Array.isArray(results) ? results.at(-1) : results);
    const config = { text, values, rowMode: "array", queryMode: "extended", callback };
    super(config);
    if (!commitsFirst) return;
    const submit = this.submit.bind(this);
    this.submit = (connection) => {
      connection.parse({ name: "", text: "COMMIT", types: [] }, true);
      connection.bind({}, true);
      connection.execute({}, true);
      return submit(connection);
    };
  }
}
