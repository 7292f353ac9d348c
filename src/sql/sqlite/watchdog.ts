// A thread of the SQLite process, which stays awake while a query holds the main thread. Nothing is ever written to
// standard input: it closes when the render thread or the server ends, however that happens.
import { Socket } from "node:net";

const end = (): boolean => process.kill(process.pid, "SIGKILL");

new Socket({ fd: 0, writable: false }).on("error", end).on("close", end).resume();
