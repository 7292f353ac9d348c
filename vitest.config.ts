import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    // More than the cores, since tests often wait for a server or a deadline.
    maxWorkers: availableParallelism() + 1,
    // Tests start threads and servers, and share the machine with each other.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    expect: { poll: { timeout: 60_000 } },
    // Node would read these certificates at each of thousands of starts, and no test leaves loopback.
    env: { NODE_EXTRA_CA_CERTS: "" },
    // Render threads load the built files, so the package under test is loaded by Node too.
    server: { deps: { external: [/\/dist\//] } },
  },
});
