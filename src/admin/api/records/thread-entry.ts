import { parentPort, workerData } from "node:worker_threads";
import { openRecords } from "../../../features/records/open.js";
import { connect } from "./connection.js";
import { type Requester, type Tasks, tasksOn } from "./tasks.js";

// The entry point of each store thread.
if (parentPort) {
  const tasks = tasksOn(openRecords(workerData), () => requester);
  const requester: Requester = connect<Requester, Tasks>(parentPort, tasks);
}
